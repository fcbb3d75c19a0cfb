// jdk.internal.vm.ThreadSnapshot, from which JDK 25 writes its thread dumps in plain text and in JSON.
#include "native/jni/jni_env.h"
#include "native/jvm/stack_trace.h"
#include "native/management/thread_info.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/objects/objects.h"
#include "vm/upcalls.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"

// The ordinals of its BlockerLockType.
typedef enum { PARK_BLOCKER, WAITING_TO_LOCK, WAITING_ON } BlockerKind;

typedef struct {
    Thread *asker;
    Handle object, carrier, blocker;
    BlockerKind blocker_kind;
    ThreadStatus status;
    Backtrace stack;
    LockedMonitors monitors;
} Question;

static void capture(const Thread *target, void *context) {
    Question *question = context;
    question->carrier = target->mount ? handle_new(question->asker, target->object) : NULL;
    question->status = target->status;
    question->blocker = inspect_awaited_lock(question->asker, target);
    question->blocker_kind = !target->wanted_monitor            ? PARK_BLOCKER
                             : target->status == THREAD_BLOCKED ? WAITING_TO_LOCK
                                                                : WAITING_ON;
    question->stack = backtrace_record(question->asker, target, backtrace_limit());
    question->monitors = inspect_locked_monitors(question->asker, target);
}

static Handle lock_new(Thread *thread, Class *class, LockedMonitor monitor) {
    Handle lock = object_new(thread, class);
    if (!lock) return NULL;
    field_set_int(lock, "depth", monitor.depth);
    field_set_ref(lock, "obj", monitor.object);
    return lock;
}

static Handle snapshot_new(Thread *thread, const Question *question) {
    Handle trace = stack_trace_new(thread, question->stack);
    Class *class = trace ? class_load_boot(thread, SNAPSHOT "$ThreadLock") : NULL;
    const LockedMonitors *monitors = &question->monitors;
    Handle locks = ARRAY_OF(thread, class, monitors->count, i, lock_new(thread, class, monitors->items[i]));
    Handle snapshot = locks ? object_new_named(thread, SNAPSHOT) : NULL;
    if (!snapshot) return NULL;
    field_set_ref(snapshot, "name", field_get_ref(thread, question->object, "name"));
    field_set_int(snapshot, "threadStatus", question->status);
    field_set_ref(snapshot, "carrierThread", question->carrier);
    field_set_ref(snapshot, "stackTrace", trace);
    field_set_ref(snapshot, "locks", locks);
    field_set_int(snapshot, "blockerTypeOrdinal", question->blocker_kind);
    field_set_ref(snapshot, "blockerObject", question->blocker);
    return snapshot;
}

// Null for a thread that has ended.
JNIEXPORT jobject JVM_CreateThreadSnapshot(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    Question question = {thread, .object = object};
    // A virtual thread that has no frames yet, or is between two places, is shown as about to run.
    if (!inspect_thread(thread, object, capture, &question) && object_is_virtual_thread(handle_get(object)) &&
        call_virtual(thread, object, "alive", "()Z").value.i && !inspect_thread(thread, object, capture, &question))
        capture(&(Thread){.status = THREAD_RUNNABLE}, &question);
    Handle snapshot = question.stack.entries ? snapshot_new(thread, &question) : NULL;
    free(question.stack.entries);
    free(question.monitors.items);
    return snapshot;
}
