// The life of a thread: started from Java or attached from C, and ended.
#include "vm/threads/thread.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

#include "support/cpu.h"
#include "vm/code/code.h"
#include "vm/concurrency/monitor.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/threads/census.h"
#include "vm/threads/safepoint.h"
#include "vm/upcalls.h"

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

enum { INITIAL_MONITORS = 16, NORMAL_PRIORITY = 5 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t non_daemon_ended;
    Thread *unused;
    size_t non_daemons;
    uint32_t created;
} records = {.lock = PTHREAD_MUTEX_INITIALIZER, .non_daemon_ended = PTHREAD_COND_INITIALIZER};

static size_t usable_stack_size(size_t requested) {
    size_t size = requested > 0 ? requested : options.thread_stack_size;
    return align_up(MIN(MAX(size, SMALLEST_STACK), LARGEST_STACK), CPU_PAGE_SIZE);
}

// Returns NULL if there is no memory for the stacks.
static Thread *record_new(size_t stack_size, bool daemon) {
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
        pthread_mutex_init(&thread->task_lock, NULL);
    }
    thread->hash_state = ++records.created * 0x9E3779B9U;
    records.non_daemons += !daemon;
    pthread_mutex_unlock(&records.lock);

    parker_park(&thread->permit, 0); // The record's last owner may have left a permit.
    thread->mutator = (Mutator){0};
    thread->frame_floor = (uintptr_t)memory + stack_size / 2;
    thread_set_poll(thread, 0);
    thread->safe = true;
    thread->daemon = daemon;
    thread->status = THREAD_NEW;
    thread->blocked_count = thread->waited_count = 0;
    thread->cpu_clock = 0;
    thread->exception = thread->object = thread->scoped_value_cache = NULL;
    thread->stack_memory = memory;
    thread->frame = thread->stack_base = (Frame *)(memory + stack_size);
    thread->handles = thread->handles_top = (Object **)(memory + below_handles);
    thread->handles_end = (Object **)(memory + below_handles + HANDLE_STACK_STEP);
    strcpy(thread->name, "main");
    thread->monitors = allocate_zeroed(INITIAL_MONITORS, sizeof(HeldMonitor));
    thread->monitors_top = thread->monitors + 1;
    thread->monitors_end = thread->monitors + INITIAL_MONITORS;
    thread->jni_functions = vm_natives->jni_functions;
    thread->jni_state = NULL;
    return thread;
}

static void record_delete(Thread *thread) {
    munmap(thread->stack_memory, (size_t)((char *)thread->handles - thread->stack_memory) + HANDLE_STACK_SIZE);
    free(thread->monitors);
    pthread_mutex_lock(&records.lock);
    if (!thread->daemon && --records.non_daemons == 0) pthread_cond_broadcast(&records.non_daemon_ended);
    thread->next = records.unused;
    records.unused = thread;
    pthread_mutex_unlock(&records.lock);
}

void thread_grow_handles(Thread *thread) {
    if (thread->handles_end == thread->handles + MOST_HANDLES)
        fail("a thread holds more than %d local JNI references", MOST_HANDLES);
    if (mprotect(thread->handles_end, HANDLE_STACK_STEP, PROT_READ | PROT_WRITE) != 0)
        fail("Could not commit memory for local JNI references: %s", strerror(errno));
    thread->handles_end += HANDLE_STACK_STEP / sizeof(Object *);
}

void thread_update_name(Thread *thread) {
    AUTO_FREE char *name = thread_object_name(thread->object);
    if (name) snprintf(thread->name, sizeof thread->name, "%s", name);
}

void threads_await_non_daemons(void) {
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

static void become_current(Thread *thread) {
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    int error = pthread_getattr_np(pthread_self(), &attributes);
    if (error) fail("cannot find the stack of a new thread: %s", strerror(error));
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    thread->c_stack_limit = (char *)lowest + MIN(C_STACK_RESERVE, size / 2);
    lend_signal_stack(thread);
    current_thread = thread;
    safepoint_leave(thread);
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
}

static Thread **record_slot(Object *object) { return &FIELD_AT(Thread *, object, known_field.Thread_eetop); }

Thread *thread_of(Object *object) { return LOAD_ACQUIRE(record_slot(object)); }

static void bind_object(Thread *thread, Object *object) {
    safepoint_catch_up(thread);
    thread->object = object;
    STORE_RELEASE(record_slot(object), thread);
}

// ---- Ending. ----

static void report_uncaught_exception(Thread *thread, Handle object) {
    Handle uncaught = exception_take(thread);
    call_special(thread, object, known_class.Thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", uncaught);
    Handle second = exception_take(thread);
    if (!second) return;
    AUTO_FREE char *name = string_to_text(field_get_ref(thread, object, "name"));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_java_name(handle_class(second)), name);
}

// Thread.join waits on the Thread's own monitor until it is no longer alive.
static void end_in_java(Thread *thread, Handle object) {
    if (thread_failed(thread)) report_uncaught_exception(thread, object);
    call_special(thread, object, known_class.Thread, "exit", "()V");
    exception_take(thread);
    while (thread->monitors_top > thread->monitors + 1)
        monitor_exit(thread, handle_new(thread, thread->monitors_top[-1].object));

    monitor_enter(thread, object);
    census_remove(thread);
    thread_set_status(thread, THREAD_TERMINATED);
    STORE_RELEASE(record_slot(handle_get(object)), NULL);
    monitor_notify(thread, object, true);
    monitor_exit(thread, object);
}

static void end_current(Thread *thread) {
    if (thread->object) end_in_java(thread, handle_new(thread, thread->object));
    gc_detach(&thread->mutator);
    safepoint_remove_thread(thread);
    current_thread = NULL;
    take_signal_stack_back(thread);
    record_delete(thread);
}

void thread_detach(Thread *thread) {
    safepoint_leave(thread);
    end_current(thread);
}

// ---- Starting from Java. ----

static void *run_started_thread(void *record) {
    Thread *thread = record;
    become_current(thread);
    thread_update_name(thread);
    call_virtual(thread, handle_new(thread, thread->object), "run", "()V");
    end_current(thread);
    return NULL;
}

static bool start_os_thread(Thread *started, size_t stack_size) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_size + 2 * C_STACK_RESERVE);
    pthread_t id;
    int error = pthread_create(&id, &attributes, run_started_thread, started);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

static bool launch(Thread *thread, Thread *started, Handle object, size_t stack_size) {
    safepoint_enter(thread);
    safepoint_add_thread(started);
    safepoint_leave(thread);
    bind_object(started, handle_get(object));
    thread_set_status(started, THREAD_RUNNABLE);
    census_add(started);
    if (start_os_thread(started, stack_size)) return true;

    census_remove(started);
    thread_set_status(started, THREAD_NEW);
    STORE_RELEASE(record_slot(handle_get(object)), NULL);
    safepoint_enter(thread);
    safepoint_leave(started);
    safepoint_remove_thread(started);
    safepoint_leave(thread);
    record_delete(started);
    return false;
}

void thread_start(Thread *thread, Handle object) {
    if (thread_of(handle_get(object))) return throw_plain(thread, "java/lang/IllegalThreadStateException");
    Handle attributes = thread_attributes(thread, object);
    int64_t requested = field_get_int(attributes, "stackSize");
    size_t stack_size = usable_stack_size((size_t)MAX(requested, 0));
    Thread *started = record_new(stack_size, field_get_int(attributes, "daemon"));
    if (!started || !launch(thread, started, object, stack_size))
        throw_new(thread, "java/lang/OutOfMemoryError",
                  "unable to create native thread: possibly out of memory or process/resource limits reached");
}

// ---- Attaching from C. ----

Thread *thread_adopt_os_thread(bool daemon) {
    Thread *thread = record_new(usable_stack_size(0), daemon);
    if (!thread) return NULL;
    safepoint_add_thread(thread);
    become_current(thread);
    return thread;
}

// Thread's constructor asks for the current thread, so the object is bound before it is constructed.
bool thread_create_object(Thread *thread, const char *name, Handle group) {
    static Handle main_group;
    bool is_main = !main_group;
    if (is_main) main_group = global_new(handle_get(group), HANDLE_GLOBAL);
    if (!group) group = main_group;

    HANDLE_SCOPE(thread);
    Handle object = object_new(thread, known_class.Thread);
    if (!object) return false;
    bind_object(thread, handle_get(object));
    if (!jdk->thread_has_holder) field_set_int(object, "priority", NORMAL_PRIORITY);
    const char *descriptor =
        name ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V" : "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V";
    call_special(thread, object, known_class.Thread, "<init>", descriptor, group, string_new(thread, name));
    // Where a Thread has no holder, its group keeps a list of its members. The JDK adds the main thread itself.
    if (!jdk->thread_has_holder && !is_main) call_virtual(thread, group, "add", "(Ljava/lang/Thread;)V", object);
    if (thread_failed(thread)) return false;
    field_set_int(thread_attributes(thread, object), "daemon", thread->daemon);
    thread_update_name(thread);
    thread_set_status(thread, THREAD_RUNNABLE);
    census_add(thread);
    return true;
}

Thread *thread_attach(const char *name, Handle group, bool daemon) {
    Thread *thread = thread_adopt_os_thread(daemon);
    if (!thread) return NULL;
    if (!thread_create_object(thread, name, group)) {
        thread->object = NULL;
        end_current(thread);
        return NULL;
    }
    safepoint_enter(thread);
    return thread;
}

Handle threads_snapshot(Thread *thread) {
    VECTOR(Handle) live = {0};
    safepoint_stop_world(thread, "GetAllThreads");
    for (Thread *other = safepoint_threads(); other; other = other->next) {
        if (other->object && thread_of(other->object)) VECTOR_PUSH(&live, handle_new(thread, other->object));
    }
    safepoint_resume_world();
    Handle array = array_new_of(thread, known_class.Thread, (int32_t)live.count);
    for (size_t i = 0; array && i < live.count; i++) array_set(array, (int32_t)i, live.items[live.count - 1 - i]);
    free(live.items);
    return array;
}
