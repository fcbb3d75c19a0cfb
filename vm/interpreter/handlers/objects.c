// Allocation, type tests and monitors: each a short fast path, with the VM's full function behind it.
#include "vm/interpreter/handlers/objects.h"

#include "vm/concurrency/monitor.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/events.h"
#include "vm/interpreter/failures.h"
#include "vm/interpreter/locking.h"
#include "vm/objects/exceptions.h"

// ---- Allocation. ----

// A failed instruction must leave its result's slot alone: that may be a local which a catch block reads.
static Handler *give_object(Thread *thread, Slot *result, Handle object) {
    if (object) result->ref = handle_get(object);
    if (object) VM_EVENT(VM_ALLOCATION, thread, .object = object);
    return op_next;
}

SLOW_PATH(op_new_slowly) { return give_object(thread, &slots[ip->a], object_new(thread, ip->class)); }

HANDLER_OF(new)

SLOW_PATH(op_new_array_slowly) {
    return give_object(thread, &slots[ip->a], array_new(thread, ip->class, (int32_t)slots[ip->b].i));
}

HANDLER(op_new_array) {
    int32_t length = (int32_t)slots[ip->b].i;
    Object *array = LIKELY(length >= 0) ? array_try_new(thread, ip->class, length) : NULL;
    if (UNLIKELY(!array)) CONTINUE_IN(op_new_array_slowly);
    slots[ip->a].ref = array;
    NEXT();
}

SLOW_PATH(op_new_multi_array) {
    int32_t lengths[UINT8_MAX];
    for (int32_t i = 0; i < ip->x; i++) lengths[i] = (int32_t)slots[ip->b + i].i;
    return give_object(thread, &slots[ip->a], array_new_multi(thread, ip->class, ip->x, lengths));
}

SLOW_PATH(op_register_finalizer) {
    object_register_finalizer(thread, handle_new(thread, slots[ip->b].ref));
    return op_next;
}

HANDLER(op_construct_object) {
    if (UNLIKELY(object_class(slots[ip->b].ref)->has_finalizer)) CONTINUE_IN(op_register_finalizer);
    NEXT();
}

// ---- Type tests. ----

SLOW_PATH(op_bad_cast) {
    throw_bad_cast(thread, object_class(slots[ip->b].ref), ip->class);
    return op_unwind;
}

NOINLINE HANDLER(op_check_cast_by_search) {
    if (!class_search_supertypes(object_class(slots[ip->b].ref), ip->class)) CONTINUE_IN(op_bad_cast);
    CONTINUE_IN(op_move);
}

HANDLER_OF(check_cast)

NOINLINE static HANDLER(op_instance_of_by_search) {
    slots[ip->a].i = class_search_supertypes(object_class(slots[ip->b].ref), ip->class);
    NEXT();
}

HANDLER(op_instance_of) {
    Object *object = slots[ip->b].ref;
    bool known = object && class_is_known_subtype(object_class(object), ip->class);
    if (!known && object && !class_is_in_display(ip->class)) CONTINUE_IN(op_instance_of_by_search);
    slots[ip->a].i = known;
    NEXT();
}

SLOW_PATH(op_check_receiver_by_search) {
    Class *class = object_class(slots[ip->b].ref);
    if (!class_search_supertypes(class, ip->class))
        throw_new(thread, "java/lang/IllegalAccessError",
                  "Receiver class %s must be the current class or a subtype of interface %s", class_java_name(class),
                  class_java_name(ip->class));
    return op_next;
}

HANDLER(op_check_receiver) {
    Object *object = slots[ip->b].ref;
    if (object && !class_is_known_subtype(object_class(object), ip->class)) CONTINUE_IN(op_check_receiver_by_search);
    NEXT();
}

HANDLER(op_check_null) {
    if (UNLIKELY(!slots[ip->b].ref)) CONTINUE_IN(op_throw_null);
    NEXT();
}

// ---- Monitors. ----

SLOW_PATH(op_monitor_enter_slowly) {
    if (thread_may_unmount_for_monitor(thread) && !monitor_is_held(thread, slots[ip->b].ref)) return op_enter_unmounted;
    monitor_enter(thread, handle_new(thread, slots[ip->b].ref));
    return op_next;
}

HANDLER(op_monitor_enter) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    if (UNLIKELY(!monitor_try_enter(thread, object))) CONTINUE_IN(op_monitor_enter_slowly);
    NEXT();
}

SLOW_PATH(op_monitor_exit_slowly) {
    monitor_exit(thread, handle_new(thread, slots[ip->b].ref));
    return op_next;
}

HANDLER(op_monitor_exit) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    if (UNLIKELY(!monitor_try_exit(thread, object))) CONTINUE_IN(op_monitor_exit_slowly);
    NEXT();
}

SLOW_PATH(op_start_locking) {
    locking_start(thread, thread->frame);
    return op_next;
}

SLOW_PATH(op_monitor_exit_checked) {
    if (slots[ip->b].ref) locking_check_exit(thread, thread->frame, slots[ip->b].ref);
    return op_monitor_exit;
}

SLOW_PATH(op_check_locking) {
    locking_check_end(thread, thread->frame);
    return op_next;
}
