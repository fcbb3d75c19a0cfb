// Locking is frequent and asking about it is rare. So a monitor records neither its owner nor the frame that took it,
// and both are searched for here.
#include "vm/threads/inspection.h"

#include "classfile/bytecode.h"
#include "support/clock.h"
#include "vm/classes/loader.h"
#include "vm/interpreter/code.h"
#include "vm/objects/objects.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

// ---- Who waits for whom. ----

// During Object.wait a monitor is free, although it stays in the thread's stack of monitors.
static bool holds(const Thread *target, const Object *object) {
    return monitor_is_held(target, object) && handle_get(target->wanted_monitor) != object;
}

Handle inspect_awaited_lock(const Thread *target) {
    if (target->wanted_monitor) return handle_new(current_thread, handle_get(target->wanted_monitor));
    if (target->status != THREAD_PARKED && target->status != THREAD_PARKED_TIMED) return NULL;
    return field_get_ref(current_thread, handle_new(current_thread, target->object), "parkBlocker");
}

Handle inspect_synchronizer_owner(Object *object) {
    for (const Class *class = object_class(object); class; class = class->super) {
        if (class->name != SYMBOL("java/util/concurrent/locks/AbstractOwnableSynchronizer")) continue;
        const Field *owner = class_declared_field(class, SYMBOL("exclusiveOwnerThread"), NULL);
        return handle_new(current_thread, object_load(object, owner->offset));
    }
    return NULL;
}

Handle inspect_lock_owner(const Thread *target) {
    Object *lock = handle_get(inspect_awaited_lock(target));
    if (!lock) return NULL;
    if (!target->wanted_monitor) return inspect_synchronizer_owner(lock);
    for (const Thread *other = safepoint_threads(); other; other = other->next) {
        if (holds(other, lock)) return handle_new(current_thread, other->object);
    }
    return NULL;
}

const Thread *inspect_obstacle(const Thread *target, bool with_synchronizers) {
    if (target->wanted_monitor ? target->status != THREAD_BLOCKED : !with_synchronizers) return NULL;
    HANDLE_SCOPE(current_thread);
    Handle owner = inspect_lock_owner(target);
    return owner ? thread_of(handle_get(owner)) : NULL;
}

// A thread has at most one obstacle. So a cycle through it is met in no more steps than there are threads.
bool inspect_is_deadlocked(const Thread *target, bool with_synchronizers) {
    const Thread *reached = target;
    for (const Thread *step = safepoint_threads(); step && reached; step = step->next) {
        reached = inspect_obstacle(reached, with_synchronizers);
        if (reached == target) return true;
    }
    return false;
}

// ---- Which frame holds which monitor. ----

// A compiler covers each synchronized block with a handler that unlocks it (JVMS 3.14). That handler may first store
// the exception, and then loads the monitor from a local. Returns NULL for a handler of any other kind.
static Object *monitor_of_handler(const Frame *frame, const ExceptionHandler *handler) {
    const MethodCode *code = frame_method(frame)->bytecode;
    uint32_t bci = frame_bci(frame);
    if (handler->catch_type || bci < handler->start || bci >= handler->end) return NULL;
    Bytecode load, unlock;
    if (!bytecode_decode(code, handler->handler, &load)) return NULL;
    if (load.opcode == OP_ASTORE && !bytecode_decode(code, load.next, &load)) return NULL;
    bool unlocks =
        load.opcode == OP_ALOAD && bytecode_decode(code, load.next, &unlock) && unlock.opcode == OP_MONITOREXIT;
    return unlocks ? frame_reference(frame, load.index) : NULL;
}

static void add_if_held(LockedMonitors *locked, const Thread *target, Object *object, int32_t depth) {
    if (object && holds(target, object))
        VECTOR_PUSH(locked, (LockedMonitor){handle_new(current_thread, object), depth});
}

static bool is_listed(const LockedMonitors *locked, const Object *object) {
    for (size_t i = 0; i < locked->count; i++) {
        if (handle_get(locked->items[i].object) == object) return true;
    }
    return false;
}

LockedMonitors inspect_locked_monitors(const Thread *target) {
    LockedMonitors locked = {0};
    int32_t depth = 0;
    FOR_EACH_FRAME(frame, target) {
        const Method *method = frame_method(frame);
        if (method->hidden) continue;
        for (uint32_t i = 0; method->bytecode && i < method->bytecode->handler_count; i++)
            add_if_held(&locked, target, monitor_of_handler(frame, &method->bytecode->handlers[i]), depth);
        if (method->flags & ACC_SYNCHRONIZED)
            add_if_held(&locked, target, frame_reference(frame, frame->code->stack_start - 1), depth);
        depth++;
    }
    // What is left was locked through JNI, or by a frame that stack traces hide.
    for (const HeldMonitor *held = target->monitors_top - 1; held > target->monitors; held--) {
        if (!is_listed(&locked, held->object)) add_if_held(&locked, target, held->object, -1);
    }
    return locked;
}

// ---- Processor time. ----

int64_t inspect_cpu_time(const Thread *target) { return target->cpu_clock ? clock_read(target->cpu_clock) : 0; }

// In Linux, the lowest bits of a thread's clock say what it counts. User time is sampled by ticks, so it can run ahead.
int64_t inspect_user_time(const Thread *target) {
    enum { CLOCK_KIND_BITS = 3, CLOCK_KIND_USER = 1 };
    if (!target->cpu_clock) return 0;
    int64_t user = clock_read((target->cpu_clock & ~CLOCK_KIND_BITS) | CLOCK_KIND_USER);
    int64_t total = inspect_cpu_time(target);
    return MIN(user, total);
}
