// jdk.internal.misc.Signal. A signal handler may do almost nothing, so ours counts the signal and wakes a dispatcher
// thread, which calls Java. That thread becomes a Java thread only when the first signal arrives: most runs see none.
#include "native/jvm/signals.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>

#include "native/jni/jni_env.h"
#include "support/ignored_signal.h"
#include "vm/concurrency/java_thread.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"
#include "vm/tools_door.h"
#include "vm/upcalls.h"

// What Java passes for a handler, beside SIG_DFL, SIG_IGN and the address of a C function.
#define JAVA_HANDLER ((sighandler_t)2)

static unsigned arrivals[NSIG];
static sem_t arrived;

static void count_arrival(int number) {
    int interrupted_errno = errno; // NOLINT(bugprone-signal-handler,cert-sig30-c): errno is safe, though it is a call.
    __atomic_fetch_add(&arrivals[number], 1, __ATOMIC_SEQ_CST);
    sem_post(&arrived);
    errno = interrupted_errno;
}

// The dump needs no java.lang.Thread, for which the heap may have no room.
static void print_thread_dump(void) {
    Thread *thread = current_thread;
    bool is_attached = thread != NULL;
    if (is_attached)
        safepoint_leave(thread);
    else if (!(thread = thread_adopt_os_thread(true)))
        return (void)fputs("Warning: there is no memory for a thread dump\n", stderr);
    AUTO_FREE char *text = thread_dump(thread, false);
    // Stdout may be a full pipe, and collections must not wait for its reader.
    safepoint_enter(thread);
    if (!is_attached) thread_detach(thread);
    fputs(text, stdout);
    fflush(stdout);
}

static bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

// Rather than be lost, the signal does what it would without a handler.
static void take_default_action(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void dispatch(int number) {
    if (number == SIGQUIT && vm_tools && vm_tools->take_quit_signal()) return;
    if (number == SIGQUIT) return print_thread_dump();
    if (!current_thread && !thread_attach("Signal Dispatcher", NULL, true)) {
        fprintf(stderr, "Warning: there is no memory for the thread that handles signal %d\n", number);
        return take_default_action(number);
    }
    ENTER_VM(jni_env(current_thread));
    HANDLE_SCOPE(thread);
    call_static(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V", number);
    if (thread_failed(thread)) {
        const char *cause = class_java_name(handle_class(exception_take(thread)));
        fprintf(stderr, "Warning: %s prevented the handling of signal %d\n", cause, number);
        if (is_shutdown_signal(number)) take_default_action(number);
    }
}

// A process inherits its parent's mask, and HotSpot's children get one that blocks SIGQUIT. One taker is enough.
static void unblock_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaddset(&set, numbers[i]);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void *run_dispatcher(UNUSED void *argument) {
    if (!options.reduce_signal_usage) unblock_signals();
    for (;;) {
        sem_wait(&arrived);
        for (int number = 1; number < NSIG; number++) {
            unsigned count = __atomic_exchange_n(&arrivals[number], 0, __ATOMIC_SEQ_CST);
            for (unsigned i = 0; i < count; i++) dispatch(number);
        }
    }
    return NULL;
}

static void start_dispatcher(void) {
    sem_init(&arrived, 0, 0);
    pthread_t dispatcher;
    int error = pthread_create(&dispatcher, NULL, run_dispatcher, NULL);
    if (error) fail("cannot start the thread that dispatches signals: %s", strerror(error));
    pthread_detach(dispatcher);
}

static sighandler_t send_to_dispatcher(int number) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_dispatcher);
    return signal(number, count_arrival);
}

void signals_initialize(void) {
    ignore_signal(SIGPIPE);
    ignore_signal(SIGXFSZ);
}

void signals_enable_thread_dumps(void) {
    if (!options.reduce_signal_usage) send_to_dispatcher(SIGQUIT);
}

// Whoever started the process with such a signal ignored, as nohup does, wants it to stay so.
static bool is_ignored_shutdown_signal(int number) {
    struct sigaction action;
    return is_shutdown_signal(number) && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

// Returns the earlier handler, or SIG_ERR to refuse.
JNIEXPORT sighandler_t JVM_RegisterSignal(jint number, sighandler_t handler) {
    if (number == SIGFPE || number == SIGILL || number == SIGSEGV || number == SIGQUIT) return SIG_ERR;
    if (options.reduce_signal_usage && is_shutdown_signal(number)) return SIG_ERR;
    if (is_ignored_shutdown_signal(number)) return SIG_IGN;
    sighandler_t earlier = handler == JAVA_HANDLER ? send_to_dispatcher(number) : signal(number, handler);
    return earlier == count_arrival ? JAVA_HANDLER : earlier;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number) { return !is_ignored_shutdown_signal(number) && raise(number) == 0; }

// `name` has no "SIG" in front.
JNIEXPORT jint JVM_FindSignal(const char *name) {
    for (int number = 1; number < NSIG; number++) {
        const char *known = sigabbrev_np(number);
        if (known && text_equals(known, name)) return number;
    }
    // The C library knows these by their other names.
    if (text_equals(name, "IO")) return SIGIO;
    if (text_equals(name, "IOT")) return SIGIOT;
    if (text_equals(name, "CLD")) return SIGCLD;
    return -1;
}
