// Java code cannot fault, but a native library can, and so can Unsafe. The process then says which of these it was, and
// dies of the signal as it would have without a handler. Only Java's use of a truncated file's page can be survived.
//
// The crash may have come inside malloc, with its lock held. So the report allocates nothing, as dprintf would.
#include "native/crash_report.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "classfile/module_image.h"
#include "native/mapped_fault.h"
#include "support/cpu.h"
#include "vm/compiler_door.h"
#include "vm/stack/backtrace.h"
#include "vm/stack/frames.h"

enum { MOST_FRAMES = 64 };

PRINTF_LIKE(1) static void say(const char *format, ...) {
    char line[sizeof(FrameLine)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    UNUSED ssize_t written = write(STDERR_FILENO, line, strlen(line));
}

// A thread's record of its top frame is exact only while it is in a native method.
static void print_java_stack(const Thread *thread) {
    int count = 0;
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        if (frame->method->hidden) continue;
        if (count++ == MOST_FRAMES) return say("\t...\n");
        say("%s", backtrace_describe(backtrace_entry(frame->method, frame_bci(frame))).text);
    }
}

// This comes last, because dladdr takes the dynamic linker's lock. The offset is what addr2line wants.
static void print_place(char *instruction) {
    Dl_info place;
    if (!dladdr(instruction, &place)) return;
    say("The instruction is at 0x%tx in %s%s%s\n", instruction - (char *)place.dli_fbase, place.dli_fname,
        place.dli_sname ? ", function " : "", place.dli_sname ? place.dli_sname : "");
}

static void report(int number, siginfo_t *info, void *context) {
    bool is_lost_page = number == SIGBUS && info->si_code == BUS_ADRERR;
    if (is_lost_page && vm_compiler && vm_compiler->recover(context)) return;
    if (is_lost_page) mapped_fault_escape();
    if (module_image_ran_out_of_memory()) fail("out of native memory: cannot read the JDK's module image");
    bool was_short = errno == ENOMEM;
    signal(number, SIG_DFL);
    const Thread *thread = current_thread;
    bool in_native_code = !thread || thread->safe, is_fault = info->si_code > 0;
    const char *cause =
        is_lost_page     ? "a mapped file no longer has the page that was used; it was truncated, or its disk is full"
        : in_native_code ? "native code crashed"
                         : "Unsafe or JNI was misused, or gari has a bug";
    if (is_fault)
        say("Fatal error: SIG%s at address %p: %s\n", sigabbrev_np(number), info->si_addr, cause);
    else
        say("Fatal error: SIG%s, %s\n", sigabbrev_np(number),
            info->si_pid == getpid() ? "raised by the process itself" : "sent by another process");
    if (was_short) say("The thread's latest error was a lack of memory, which may be the cause\n");
    if (thread && (in_native_code || thread->frame == thread->native_frame)) print_java_stack(thread);
    if (is_fault) print_place(cpu_interrupted_instruction(context));
    raise(number);
}

void crash_report_install(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    const struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        // A sanitizer's own handler tells more, but cannot take the place of ours for mapped files.
        struct sigaction present;
        if (faults[i] == SIGBUS || (sigaction(faults[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL))
            sigaction(faults[i], &action, NULL);
    }
}
