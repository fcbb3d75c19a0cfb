// Java code cannot fault, but a native library can, and so can Unsafe. The process then says which of these it was, and
// dies of the signal as it would have without a handler. Only Java's use of a truncated file's page can be survived.
#include "native/crash_report.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "native/mapped_fault.h"
#include "vm/interpreter/code.h"

enum { MOST_FRAMES = 20 };

// A thread's record of its top frame is exact only while it is in native code.
static void print_java_stack(const Thread *thread) {
    int count = 0;
    FOR_EACH_FRAME(frame, thread) {
        if (count++ == MOST_FRAMES) break;
        dprintf(STDERR_FILENO, "\tat %s.%s\n", frame_method(frame)->owner->name, frame_method(frame)->name);
    }
}

static void report(int number, siginfo_t *info, UNUSED void *context) {
    bool is_lost_page = number == SIGBUS && info->si_code == BUS_ADRERR;
    if (is_lost_page) mapped_fault_escape();
    signal(number, SIG_DFL);
    const Thread *thread = current_thread;
    bool in_native_code = !thread || thread->safe;
    const char *cause =
        is_lost_page ? "a mapped file no longer has the page that was used; it was truncated, or its disk is full"
        : info->si_code <= 0 ? "the signal was sent by a process"
        : in_native_code     ? "native code crashed"
                             : "Unsafe or JNI was misused, or gari has a bug";
    dprintf(STDERR_FILENO, "Fatal error: SIG%s at address %p: %s\n", sigabbrev_np(number), info->si_addr, cause);
    if (thread && in_native_code) print_java_stack(thread);
    raise(number);
}

void crash_report_install(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    const struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        // A sanitizer's own handler tells more, but cannot take the place of ours for mapped files.
        struct sigaction present;
        if (faults[i] == SIGBUS || (sigaction(faults[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL))
            sigaction(faults[i], &action, NULL);
    }
}
