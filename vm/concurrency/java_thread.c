// The life of a Java thread: started from Java or attached from C, and ended.
#include "vm/concurrency/java_thread.h"

#include <stdio.h>

#include "vm/concurrency/monitor.h"
#include "vm/events.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/handshake.h"
#include "vm/threads/safepoint.h"

enum { NORMAL_PRIORITY = 5 };

void thread_update_name(Thread *thread) {
    AUTO_FREE char *name = thread_object_name(thread->object);
    if (name) snprintf(thread->name, sizeof thread->name, "%s", name);
}

static Thread **record_slot(Object *object) { return &FIELD_AT(Thread *, object, known_field.Thread_eetop); }

Thread *thread_of(Object *object) { return LOAD_ACQUIRE(record_slot(object)); }

static void bind_object(Thread *thread, Object *object) {
    assert(!thread->object && !thread_of(object));
    handshake_give_object(thread, object);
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
    VM_EVENT(VM_THREAD_LEAVES, thread);

    monitor_enter(thread, object);
    VM_EVENT(VM_THREAD_ENDED, thread);
    thread_set_status(thread, THREAD_TERMINATED);
    STORE_RELEASE(record_slot(handle_get(object)), NULL);
    monitor_notify(thread, object, true);
    monitor_exit(thread, object);
}

static void end_current(Thread *thread) {
    if (thread->object) end_in_java(thread, handle_new(thread, thread->object));
    thread_release_current(thread);
}

void thread_detach(Thread *thread) {
    safepoint_leave(thread);
    end_current(thread);
}

// ---- Starting from Java. ----

static void *run_started_thread(void *record) {
    Thread *thread = record;
    thread_become_current(thread);
    thread_update_name(thread);
    VM_EVENT(VM_THREAD_RUNS, thread);
    call_virtual(thread, handle_new(thread, thread->object), "run", "()V");
    end_current(thread);
    return NULL;
}

static bool launch(Thread *thread, Thread *started, Handle object, size_t stack_size) {
    safepoint_enter(thread);
    safepoint_add_thread(started);
    safepoint_leave(thread);
    bind_object(started, handle_get(object));
    thread_set_status(started, THREAD_RUNNABLE);
    VM_EVENT(VM_THREAD_STARTED, started);
    if (thread_spawn(started, stack_size, run_started_thread)) return true;

    VM_EVENT(VM_THREAD_ENDED, started);
    thread_set_status(started, THREAD_NEW);
    STORE_RELEASE(record_slot(handle_get(object)), NULL);
    safepoint_enter(thread);
    safepoint_remove_thread(started);
    safepoint_leave(thread);
    thread_delete(started);
    return false;
}

void thread_start(Thread *thread, Handle object) {
    assert(thread_is_running(thread));
    if (thread_of(handle_get(object))) {
        throw_plain(thread, "java/lang/IllegalThreadStateException");
        return;
    }
    Handle attributes = thread_attributes(thread, object);
    int64_t requested = field_get_int(attributes, "stackSize");
    size_t stack_size = thread_stack_size((size_t)MAX(requested, 0));
    Thread *started = thread_new(stack_size, field_get_int(attributes, "daemon"));
    if (!started || !launch(thread, started, object, stack_size))
        throw_new(thread, "java/lang/OutOfMemoryError",
                  "unable to create native thread: possibly out of memory or process/resource limits reached");
}

// ---- Attaching from C. ----

static Handle main_group;

Handle thread_system_group(Thread *thread) { return field_get_ref(thread, main_group, "parent"); }

// Thread's constructor asks for the current thread, so the object is bound before it is constructed.
bool thread_create_object(Thread *thread, const char *name, Handle group) {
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
    VM_EVENT(VM_THREAD_STARTED, thread);
    VM_EVENT(VM_THREAD_RUNS, thread);
    return true;
}

Thread *thread_attach(const char *name, Handle group, bool daemon) {
    Thread *thread = thread_adopt_os_thread(daemon);
    if (!thread) return NULL;
    if (!thread_create_object(thread, name, group)) {
        thread->object = thread->current = NULL;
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
    Handle array = ARRAY_OF(thread, known_class.Thread, live.count, i, live.items[live.count - 1 - i]);
    free(live.items);
    return array;
}
