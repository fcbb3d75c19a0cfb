// Samples of where the running threads are, and of what they allocate.
//
// A handshake finds a thread only at a poll. Compiled code polls so seldom that a small hot method, above all an
// inlined one, would never be seen, and its time would go to whichever loop polls next: this is known as safepoint
// bias. So the sampler first interrupts each thread with a signal. In compiled code the handler can tell the stack from
// the processor's state. Anywhere else it declines, and a handshake takes the sample: the interpreter polls at every
// jump and call.
#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "support/clock.h"
#include "vm/compiler_door.h"
#include "vm/events.h"
#include "vm/threads/handshake.h"
#include "vm/tools/flight/chunk.h"
#include "vm/tools/flight/flight.h"

// HotSpot keeps this signal for itself, so no Java program uses it.
enum { SAMPLE_SIGNAL = SIGUSR2, MOST_TARGETS = 16 };
#define PATIENCE (20 * NANOS_PER_MILLI)

// Whoever takes `claim` from the target's record to NULL decides: the handler to answer, or the sampler to give up.
typedef struct {
    Thread *target, *claim;
    pid_t os_id;
    bool has_trace;
    int64_t time;
    Trace trace;
    Object *running; // The Java thread that the trace is of.
    Frame *barrier;  // Where its frozen frames start, or NULL.
} Request;

static Request requests[MOST_TARGETS];
static sem_t answered;

// `running` is no root, so it is good only until the collector's round ends (vm/threads/handshake.h). The sampler holds
// up any later round, but may have answered the open one. So a thread that still owes its answer declines.
static void answer(UNUSED int number, UNUSED siginfo_t *info, void *context) {
    int interrupted_errno = errno;
    for (Request *request = requests; current_thread && request < requests + MOST_TARGETS; request++) {
        Thread *thread = current_thread;
        if (!COMPARE_AND_SWAP(&request->claim, &thread, NULL)) continue;
        JavaFrame top;
        request->has_trace = !handshake_is_owed(thread) && vm_compiler->find_frame(thread, context, &top);
        request->barrier = request->has_trace ? trace_record(&request->trace, top) : NULL;
        request->running = running_on(thread);
        sem_post(&answered);
    }
    errno = interrupted_errno;
}

// The sampler is not safe meanwhile, so no class of a trace can be unloaded. The targets hold up a pause just as long.
static void interrupt_all(size_t count) {
    for (size_t i = 0; i < count; i++) {
        STORE_RELEASE(&requests[i].claim, requests[i].target);
        tgkill(getpid(), requests[i].os_id, SAMPLE_SIGNAL);
    }
    int64_t deadline = clock_monotonic() + PATIENCE;
    struct timespec until = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    size_t owed = count;
    while (owed > 0 && sem_clockwait(&answered, CLOCK_MONOTONIC, &until) == 0) owed--;
    for (size_t i = 0; i < count; i++) owed -= __atomic_exchange_n(&requests[i].claim, NULL, __ATOMIC_SEQ_CST) != NULL;
    while (owed > 0) owed -= sem_wait(&answered) == 0;
}

// The handler cannot thaw a virtual thread's older frames. They are added here, if they are still as they were.
static bool has_barrier_at(const Thread *target, const Frame *barrier) {
    JavaFrame frame = frames_between(target->frame, frames_end(target), true);
    while (frame.method) frame_to_caller(&frame);
    return frame.passed_barrier == barrier;
}

// A thread that has gone on into native code or to sleep has no sample, unless the handler has taken one.
static void write_sample(Thread *target, void *context) {
    Request *request = context;
    if (target->os_id != request->os_id || !target->object) return;
    if (!request->has_trace) {
        JavaFrame top = frames_of(target);
        if (!top.method || top.method->flags & ACC_NATIVE || target->status != THREAD_RUNNABLE) return;
        trace_record(&request->trace, top);
        request->running = running_on(target);
    } else if (request->barrier && request->running == running_on(target) && has_barrier_at(target, request->barrier)) {
        trace_append(&request->trace, frames_between(request->barrier, frames_end(target), false));
    }
    if (!event_begin(FLIGHT_EXECUTION_SAMPLE, request->time)) return;
    event_thread_as(target, request->running);
    event_trace(&request->trace);
    event_text("STATE_RUNNABLE");
    event_end();
}

// Where more threads run than one round takes, the next goes on behind the last of them.
static void sample_threads(Thread *thread) {
    static size_t next;
    Threads threads = safepoint_copy_threads();
    size_t count = 0;
    for (size_t left = threads.count; left > 0 && count < MOST_TARGETS; left--) {
        Thread *target = threads.items[next++ % threads.count];
        if (target == thread || thread_is_safe(target)) continue;
        Request *request = &requests[count++];
        request->target = target;
        request->os_id = LOAD_RELAXED(&target->os_id);
        request->has_trace = false;
        request->time = clock_monotonic();
    }
    free(threads.items);
    if (vm_compiler) interrupt_all(count);
    for (size_t i = 0; i < count; i++) handshake(thread, requests[i].target, write_sample, &requests[i]);
}

// ---- Allocation. The object that does not fit a thread's buffer is a fair sample: the larger, the likelier. Its
// weight is all that the thread has been given since its last sample. ----

enum { WINDOWS_IN_A_SECOND = 10, SMALLEST_INTERVAL = 64 * KB };

// The bytes between two samples. It is doubled or halved to keep near the rate that the settings allow.
static size_t interval = 256 * KB;
static int recent_samples;

// A burst is cut short at once. A lull shows only in time, so the sampler's thread looks for that.
static void count_allocation_sample(int rate) {
    if (__atomic_add_fetch(&recent_samples, 1, __ATOMIC_RELAXED) <= rate / WINDOWS_IN_A_SECOND) return;
    STORE_RELAXED(&recent_samples, 0);
    STORE_RELAXED(&interval, 2 * LOAD_RELAXED(&interval));
}

static void end_window_if_due(int rate) {
    static int64_t end;
    if (clock_monotonic() < end) return;
    end = clock_monotonic() + NANOS_PER_SECOND / WINDOWS_IN_A_SECOND;
    if (__atomic_exchange_n(&recent_samples, 0, __ATOMIC_RELAXED) < rate / WINDOWS_IN_A_SECOND / 3)
        STORE_RELAXED(&interval, MAX(LOAD_RELAXED(&interval) / 2, SMALLEST_INTERVAL));
}

static void note_allocation(const VmEvent *event) {
    static __thread struct {
        const char *buffer_end;
        size_t bytes, due;
    } own;
    const FlightSettings *settings = flight_is_on();
    if (!settings) return;
    Thread *thread = event->thread;
    const Mutator *mutator = &thread->mutator;
    bool is_in_buffer = (const char *)event->memory + event->size == mutator->top;
    if (is_in_buffer && mutator->end == own.buffer_end) return;
    own.bytes += event->size + (is_in_buffer ? (size_t)(mutator->end - mutator->top) : 0);
    own.buffer_end = mutator->end;
    // A varying share of the interval keeps the samples from falling into step with a loop.
    if (own.bytes < LOAD_RELAXED(&interval) / 16 * (8 + own.due % 17)) return;
    Trace trace;
    // Freezing a stack allocates too, and then nothing may be thawed. Its top frame is interpreted, and makes no
    // object.
    JavaFrame top = frames_between(thread->frame, frames_end(thread), true);
    OperationKind kind = top.method ? instruction_operation(top.code, top.ip).kind : DO_NOTHING;
    top.passes_frozen = !top.foreign && (kind < DO_NEW || kind > DO_NEW_MULTI_ARRAY);
    trace_record(&trace, top);
    int64_t now = clock_monotonic();
    if (!event_begin(FLIGHT_ALLOCATION_SAMPLE, now)) return;
    event_thread(thread);
    event_trace(&trace);
    event_class(event->class);
    event_number((int64_t)own.bytes);
    event_end();
    count_allocation_sample(settings->allocation_samples);
    own.bytes = 0;
    own.due = (size_t)now;
}

void sampler_sample(Thread *thread, const FlightSettings *settings) {
    sample_threads(thread);
    end_window_if_due(settings->allocation_samples);
}

void sampler_start(void) {
    sem_init(&answered, 0, 0);
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    if (vm_compiler) sigaction(SAMPLE_SIGNAL, &action, NULL);
    vm_listen(VM_SLOW_ALLOCATION, note_allocation);
}
