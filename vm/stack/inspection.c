// Locking is frequent and asking about it is rare. So a monitor records neither its owner nor the frame that took it,
// and both are searched for here.
#include "vm/stack/inspection.h"

#include "classfile/bytecode.h"
#include "support/clock.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/stack/continuation.h"
#include "vm/stack/frames.h"
#include "vm/threads/handshake.h"

// ---- Any Java thread. ----

typedef struct {
    Handle object;
    Inspector *inspect;
    void *context;
    bool is_done;
} Visit;

static void inspect_if_there(Thread *target, void *context) {
    Visit *visit = context;
    Thread view;
    Object *object = handle_get(visit->object);
    visit->is_done = thread_of(object) == target || (target->mount && target->current == object);
    if (visit->is_done) visit->inspect(thread_of(object) ? view_of_carrier(target, &view) : target, visit->context);
}

bool inspect_thread(Thread *thread, Handle object, Inspector *inspect, void *context) {
    Visit visit = {object, inspect, context, false};
    bool is_virtual = object_is_virtual_thread(handle_get(object));
    Object *carrier =
        is_virtual ? object_load(handle_get(object), known_field.VirtualThread_carrierThread) : handle_get(object);
    Thread *target = carrier ? thread_of(carrier) : NULL;
    if (target) handshake(thread, target, inspect_if_there, &visit);
    AUTO_FREE Thread *view = is_virtual && !visit.is_done ? view_of_unmounted(thread, handle_get(object)) : NULL;
    if (view) inspect(view, context);
    return visit.is_done || view;
}

// ---- Who waits for whom. ----

// During Object.wait a monitor is free, although it stays in the thread's stack of monitors.
static void add_monitors_of(MonitorOwners *owners, const Thread *target) {
    assert(thread_stands_still(target));
    for (const HeldMonitor *held = target->monitors_top - 1; held > target->monitors; held--) {
        if (held->object != handle_get(target->wanted_monitor)) map_put(owners, held->object, (void *)target);
    }
}

MonitorOwners inspect_monitor_owners(void) {
    MonitorOwners owners = {0};
    for (const Thread *other = safepoint_threads(); other; other = other->next) add_monitors_of(&owners, other);
    return owners;
}

Handle inspect_awaited_lock(Thread *thread, const Thread *target) {
    assert(thread_stands_still(target));
    if (target->wanted_monitor) return handle_new(thread, handle_get(target->wanted_monitor));
    if (target->status != THREAD_PARKED && target->status != THREAD_PARKED_TIMED) return NULL;
    return field_get_ref(thread, handle_new(thread, target->current), "parkBlocker");
}

Handle inspect_synchronizer_owner(Thread *thread, Object *object) {
    for (const Class *class = object_class(object); class; class = class->super) {
        if (class->name != SYMBOL("java/util/concurrent/locks/AbstractOwnableSynchronizer")) continue;
        const Field *owner = class_declared_field(class, SYMBOL("exclusiveOwnerThread"), NULL);
        return handle_new(thread, object_load(object, owner->offset));
    }
    return NULL;
}

Handle inspect_lock_owner(Thread *thread, const MonitorOwners *owners, const Thread *target) {
    Object *lock = handle_get(inspect_awaited_lock(thread, target));
    if (!lock) return NULL;
    if (!target->wanted_monitor) return inspect_synchronizer_owner(thread, lock);
    const Thread *owner = map_get(owners, lock);
    return owner ? handle_new(thread, owner->current) : NULL;
}

// The thread that must go on before this one can, or NULL. A thread in Object.wait needs a notification, not the owner.
static Thread *obstacle_of(const MonitorOwners *owners, const Thread *target, bool with_synchronizers) {
    if (target->wanted_monitor ? target->status != THREAD_BLOCKED : !with_synchronizers) return NULL;
    HANDLE_SCOPE(current_thread);
    Handle owner = inspect_lock_owner(current_thread, owners, target);
    return owner ? thread_of(handle_get(owner)) : NULL;
}

// A thread has at most one obstacle, so one path leads on from it. Each walk along such a path marks the threads that
// it passes, and stops at the first that is marked. If the mark is its own, it has gone round a cycle.
Map inspect_deadlocks(bool with_synchronizers) {
    assert(world_is_stopped());
    MonitorOwners owners = inspect_monitor_owners();
    Map marks = {0}, deadlocked = {0};
    for (const Thread *start = safepoint_threads(); start; start = start->next) {
        const Thread *reached = start;
        for (; reached && !map_get(&marks, reached); reached = obstacle_of(&owners, reached, with_synchronizers))
            map_put(&marks, reached, (void *)start);
        if (!reached || map_get(&marks, reached) != start) continue;
        while (!map_get(&deadlocked, reached)) {
            Thread *obstacle = obstacle_of(&owners, reached, with_synchronizers);
            map_put(&deadlocked, reached, obstacle);
            reached = obstacle;
        }
    }
    map_release(&marks);
    map_release(&owners);
    return deadlocked;
}

// ---- Which frame holds which monitor. ----

// A compiler covers each synchronized block with a handler that unlocks it (JVMS 3.14). That handler may first store
// the exception, and then loads the monitor from a local. Returns NULL for a handler of any other kind.
static Object *monitor_of_handler(const JavaFrame *frame, const ExceptionHandler *handler) {
    const MethodCode *code = frame->method->bytecode;
    uint32_t bci = frame_bci(frame);
    if (handler->catch_type || bci < handler->start || bci >= handler->end) return NULL;
    Bytecode load, unlock;
    if (!bytecode_decode(code, handler->handler, &load)) return NULL;
    if (load.opcode == OP_ASTORE && !bytecode_decode(code, load.next, &load)) return NULL;
    bool unlocks =
        load.opcode == OP_ALOAD && bytecode_decode(code, load.next, &unlock) && unlock.opcode == OP_MONITOREXIT;
    return unlocks ? frame_reference(frame, load.index) : NULL;
}

typedef struct {
    Thread *asker;
    LockedMonitors locked;
    Map held, listed; // Sets of objects.
} MonitorSearch;

static void add_if_held(MonitorSearch *search, Object *object, int32_t depth) {
    if (!object || !map_get(&search->held, object)) return;
    VECTOR_PUSH(&search->locked, (LockedMonitor){handle_new(search->asker, object), depth});
    map_put(&search->listed, object, object);
}

LockedMonitors inspect_locked_monitors(Thread *thread, const Thread *target) {
    assert(thread_stands_still(target));
    MonitorSearch search = {.asker = thread};
    add_monitors_of(&search.held, target);
    int32_t depth = 0;
    FOR_EACH_FRAME(frame, target) {
        const Method *method = frame->method;
        if (method->hidden) continue;
        for (uint32_t i = 0; method->bytecode && i < method->bytecode->handler_count; i++)
            add_if_held(&search, monitor_of_handler(frame, &method->bytecode->handlers[i]), depth);
        if (method->flags & ACC_SYNCHRONIZED) add_if_held(&search, frame_method_lock(frame), depth);
        depth++;
    }
    // What is left was locked through JNI, or by a frame that stack traces hide.
    for (const HeldMonitor *held = target->monitors_top - 1; held > target->monitors; held--) {
        if (!map_get(&search.listed, held->object)) add_if_held(&search, held->object, -1);
    }
    map_release(&search.held);
    map_release(&search.listed);
    return search.locked;
}

// ---- Processor time. ----

int64_t inspect_cpu_time(const Thread *target) {
    clockid_t clock = LOAD_RELAXED(&target->cpu_clock);
    return clock ? clock_read(clock) : 0;
}

// In Linux, the lowest bits of a thread's clock say what it counts. User time is sampled by ticks, so it can run ahead.
int64_t inspect_user_time(const Thread *target) {
    enum { CLOCK_KIND_BITS = 3, CLOCK_KIND_USER = 1 };
    clockid_t clock = LOAD_RELAXED(&target->cpu_clock);
    if (!clock) return 0;
    int64_t user = clock_read((clock & ~CLOCK_KIND_BITS) | CLOCK_KIND_USER);
    int64_t total = inspect_cpu_time(target);
    return MIN(user, total);
}
