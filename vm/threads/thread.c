// A thread's record and its stacks, from the start of its OS thread to the end.
#include "vm/threads/thread.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#include "support/cpu.h"
#include "vm/natives.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"
#include <unistd.h>

__thread Thread *current_thread;

// A slot has 8 bytes where compiled code often uses 4 or a register. With twice the -Xss, a program can recurse about
// as deep as it can under HotSpot's compilers.
#define STACK_SCALE 2
#define SMALLEST_STACK (128 * KB)
#define LARGEST_STACK GB

// What a native method may use below the deepest call into Java.
#define C_STACK_RESERVE (192 * KB)

// Few threads need many handles, so only the first of these steps is committed at the start.
#define HANDLE_STACK_SIZE (MOST_HANDLES * sizeof(Object *))
#define HANDLE_STACK_STEP (128 * KB)

// Where the report of a crash runs, since the crash may be an overflow of the C stack. It lies below the handles.
#define SIGNAL_STACK_SIZE (64 * KB)

enum { INITIAL_MONITORS = 16 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t non_daemon_ended;
    Thread *unused;
    size_t non_daemons;
    uint32_t created;
} records = {.lock = PTHREAD_MUTEX_INITIALIZER, .non_daemon_ended = PTHREAD_COND_INITIALIZER};

size_t thread_stack_size(size_t requested) {
    size_t size = requested > 0 ? requested : options.thread_stack_size;
    return align_up(MIN(MAX(size, SMALLEST_STACK), LARGEST_STACK), CPU_PAGE_SIZE);
}

Thread *thread_new(size_t stack_size, bool daemon) {
    stack_size *= STACK_SCALE;
    size_t below_handles = stack_size + SIGNAL_STACK_SIZE, size = below_handles + HANDLE_STACK_SIZE;
    char *memory = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) return NULL;
    if (mprotect(memory, below_handles + HANDLE_STACK_STEP, PROT_READ | PROT_WRITE) != 0) {
        munmap(memory, size);
        return NULL;
    }

    pthread_mutex_lock(&records.lock);
    Thread *thread = records.unused;
    if (thread) {
        records.unused = thread->next;
    } else {
        thread = allocate_zeroed(1, sizeof(Thread));
        parker_initialize(&thread->wakeup);
        parker_initialize(&thread->permit);
        pthread_mutex_init(&thread->handshake_lock, NULL);
    }
    thread->hash_state = ++records.created * 0x9E3779B9U;
    records.non_daemons += !daemon;
    pthread_mutex_unlock(&records.lock);

    parker_park(&thread->permit, 0); // The record's last owner may have left a permit.
    thread->mutator = (Mutator){0};
    thread->reported_bytes = 0;
    thread->frame_floor = (uintptr_t)memory + stack_size / 2;
    thread_set_poll(thread, 0);
    thread->safe = true;
    thread->daemon = daemon;
    thread->status = THREAD_NEW;
    thread->blocked_count = thread->waited_count = thread->blocked_nanos = thread->waited_nanos = 0;
    STORE_RELAXED(&thread->cpu_clock, 0);
    thread->exception = thread->object = thread->current = thread->scoped_value_cache = NULL;
    thread->waiter.thread = thread;
    thread->stack_memory = memory;
    thread->frame = thread->stack_base = (Frame *)(memory + stack_size);
    thread->handles = thread->handles_top = (Object **)(memory + below_handles);
    thread->handles_end = (Object **)(memory + below_handles + HANDLE_STACK_STEP);
    strcpy(thread->name, "main");
    thread->monitors = allocate_zeroed(INITIAL_MONITORS, sizeof(HeldMonitor));
    thread->monitors_top = thread->monitors + 1;
    thread->monitors_end = thread->monitors + INITIAL_MONITORS;
    thread->jni_functions = vm_natives->jni_functions;
    thread->jni_state = thread->tool_state = NULL;
    thread->is_summoned = false;
    return thread;
}

void thread_delete(Thread *thread) {
    assert(thread->safe && !thread->is_listed);
    assert(thread->frame == thread->stack_base);
    munmap(thread->stack_memory, (size_t)((char *)thread->handles - thread->stack_memory) + HANDLE_STACK_SIZE);
    free(thread->monitors);
    pthread_mutex_lock(&records.lock);
    if (!thread->daemon && --records.non_daemons == 0) pthread_cond_broadcast(&records.non_daemon_ended);
    thread->next = records.unused;
    records.unused = thread;
    pthread_mutex_unlock(&records.lock);
}

void thread_push_monitor(Thread *thread, HeldMonitor held) {
    if (thread->monitors_top == thread->monitors_end) {
        size_t count = (size_t)(thread->monitors_top - thread->monitors);
        thread->monitors = reallocate(thread->monitors, 2 * count, sizeof(HeldMonitor));
        thread->monitors_top = thread->monitors + count;
        thread->monitors_end = thread->monitors + 2 * count;
    }
    *thread->monitors_top++ = held;
}

void thread_grow_handles(Thread *thread) {
    assert(thread->handles_top == thread->handles_end);
    if (thread->handles_end == thread->handles + MOST_HANDLES)
        fail("a thread holds more than %d local JNI references", MOST_HANDLES);
    if (mprotect(thread->handles_end, HANDLE_STACK_STEP, PROT_READ | PROT_WRITE) != 0)
        fail("Could not commit memory for local JNI references: %s", strerror(errno));
    thread->handles_end += HANDLE_STACK_STEP / sizeof(Object *);
}

void threads_await_non_daemons(void) {
    assert(!current_thread);
    pthread_mutex_lock(&records.lock);
    while (records.non_daemons > 0) pthread_cond_wait(&records.non_daemon_ended, &records.lock);
    pthread_mutex_unlock(&records.lock);
}

// A thread that another runtime has started may have a signal stack already, and keeps it.
static void lend_signal_stack(const Thread *thread) {
    stack_t own = {.ss_sp = thread->stack_base, .ss_size = SIGNAL_STACK_SIZE}, earlier;
    if (sigaltstack(&own, &earlier) == 0 && !(earlier.ss_flags & SS_DISABLE)) sigaltstack(&earlier, NULL);
}

static void take_signal_stack_back(const Thread *thread) {
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == thread->stack_base)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void thread_become_current(Thread *thread) {
    assert(!current_thread && thread->is_listed);
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    int error = pthread_getattr_np(pthread_self(), &attributes);
    if (error) fail("cannot find the stack of a new thread: %s", strerror(error));
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thread->c_stack_limit = (char *)lowest + MIN(C_STACK_RESERVE, size / 2);
    lend_signal_stack(thread);
    STORE_RELAXED(&thread->os_id, gettid());
    current_thread = thread;
    safepoint_leave(thread);
    clockid_t clock;
    if (pthread_getcpuclockid(pthread_self(), &clock) == 0) STORE_RELAXED(&thread->cpu_clock, clock);
}

bool thread_spawn(Thread *thread, size_t stack_size, void *(*run)(void *record)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_size + 2 * C_STACK_RESERVE);
    pthread_t id;
    int error = pthread_create(&id, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

bool thread_start_service(const char *name, void *(*run)(void *record)) {
    Thread *thread = thread_new(thread_stack_size(0), true);
    if (!thread) return false;
    snprintf(thread->name, sizeof thread->name, "%s", name);
    safepoint_add_thread(thread);
    if (thread_spawn(thread, thread_stack_size(0), run)) return true;
    safepoint_remove_thread(thread);
    thread_delete(thread);
    return false;
}

Thread *thread_adopt_os_thread(bool daemon) {
    Thread *thread = thread_new(thread_stack_size(0), daemon);
    if (!thread) return NULL;
    safepoint_add_thread(thread);
    thread_become_current(thread);
    return thread;
}

void thread_release_current(Thread *thread) {
    assert(thread_is_running(thread));
    gc_detach(&thread->mutator);
    safepoint_enter(thread);
    safepoint_remove_thread(thread);
    current_thread = NULL;
    take_signal_stack_back(thread);
    thread_delete(thread);
}
