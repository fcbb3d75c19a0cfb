// Object, Class, Thread, Throwable and System: native methods too small to be worth a trip through JNI.
#include "vm/objects/objects.h"
#include "native/intrinsics/intrinsics.h"
#include "support/clock.h"
#include "vm/jdk/known.h"
#include "vm/stack/backtrace.h"

INTRINSIC(get_class, EFFECTS_READS) {
    Object *object = argument(call, 0).ref;
    return object && give_ref(call, class_mirror(object_class(object)));
}

INTRINSIC(identity_hash, EFFECTS_READS) {
    Object *object = argument(call, 0).ref;
    return object && give_int(call, object_identity_hash(call.thread, object));
}

INTRINSIC(clone_object) {
    Object *original = argument(call, 0).ref;
    const Class *class = original ? object_class(original) : NULL;
    if (!class || !class->is_cloneable || class->has_finalizer) return false;
    Object *copy = class_is_array(class) ? array_try_new(call.thread, class, array_length(original))
                                         : object_try_new(call.thread, class);
    if (copy) access_clone(copy, original);
    return copy && give_ref(call, copy);
}

INTRINSIC(require_non_null, EFFECTS_READS) { return argument(call, 0).ref && give(call, argument(call, 0)); }

INTRINSIC(check_index, EFFECTS_READS) {
    int64_t index = argument(call, 0).i;
    return index >= 0 && index < argument(call, 1).i && give_long(call, index);
}

// The class of a mirror, or NULL for null.
ALWAYS_INLINE Class *class_argument(Call call, int slot) {
    Object *mirror = argument(call, slot).ref;
    return mirror ? FIELD_AT(Class *, mirror, known_field.Class_vmClass) : NULL;
}

#define CLASS_QUERY(name, answer)               \
    INTRINSIC(name, EFFECTS_READS) {            \
        Class *class = class_argument(call, 0); \
        return class && (answer);               \
    }

CLASS_QUERY(is_array, give_int(call, class_is_array(class)))
CLASS_QUERY(is_primitive, give_int(call, class_is_primitive(class)))
CLASS_QUERY(is_interface, give_int(call, class_is_interface(class)))
CLASS_QUERY(is_hidden, give_int(call, class->is_hidden))
CLASS_QUERY(get_modifiers, give_int(call, FIELD_AT(uint16_t, argument(call, 0).ref, known_field.Class_modifiers)))
CLASS_QUERY(get_superclass,
            give_ref(call, class->super && !class_is_interface(class) ? class_mirror(class->super) : NULL))

ALWAYS_INLINE bool is_instance_of(Object *object, Class *class) {
    return object && class_is_subtype(object_class(object), class);
}

CLASS_QUERY(is_instance, give_int(call, is_instance_of(argument(call, 1).ref, class)))
CLASS_QUERY(cast, is_instance_of(argument(call, 1).ref, class) && give(call, argument(call, 1)))
CLASS_QUERY(is_assignable_from,
            class_argument(call, 1) && give_int(call, class_is_subtype(class_argument(call, 1), class)))

// Unsafe.allocateInstance, by which method handles construct objects.
INTRINSIC(allocate_instance, EFFECTS_READS) {
    const Class *class = class_argument(call, 1);
    if (!class || !class_is_initialized(class) || class->flags & ACC_ABSTRACT || class == known_class.Class)
        return false;
    Object *object = object_try_new(call.thread, class);
    return object && give_ref(call, object);
}

INTRINSIC(nano_time) { return give_long(call, clock_monotonic()); }
INTRINSIC(current_time_millis) { return give_long(call, clock_wall() / NANOS_PER_MILLI); }

// Locals are roots until their frame ends, so there is nothing to keep alive.
INTRINSIC(reachability_fence) { return true; }

INTRINSIC(refers_to) {
    Object *reference = argument(call, 0).ref;
    return reference && give_int(call, access_peek_referent(object_slot(reference, known_field.Reference_referent)) ==
                                           argument(call, 1).ref);
}

INTRINSIC(fill_in_stack_trace) {
    Object *throwable = argument(call, 0).ref;
    return throwable && leave_frame(call) && backtrace_try_fill(call.thread, throwable) && give_ref(call, throwable);
}

const IntrinsicRow object_intrinsics[] = {
    {"java/lang/Object", "getClass", NULL, get_class},
    {"java/lang/Object", "hashCode", NULL, identity_hash},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/System", "identityHashCode", NULL, identity_hash},
    {"java/lang/System", "nanoTime", NULL, nano_time},
    {"java/lang/System", "currentTimeMillis", NULL, current_time_millis},
    {"java/util/Objects", "requireNonNull", NULL, require_non_null},
    {"java/util/Objects", "checkIndex", "(II)I", check_index},
    {"jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I", check_index},
    {"java/lang/Class", "isArray", NULL, is_array},
    {"java/lang/Class", "isPrimitive", NULL, is_primitive},
    {"java/lang/Class", "isInterface", NULL, is_interface},
    {"java/lang/Class", "isHidden", NULL, is_hidden},
    {"java/lang/Class", "getModifiers", NULL, get_modifiers},
    {"java/lang/Class", "getSuperclass", NULL, get_superclass},
    {"java/lang/Class", "isInstance", NULL, is_instance},
    {"java/lang/Class", "cast", NULL, cast},
    {"java/lang/Class", "isAssignableFrom", NULL, is_assignable_from},
    {"jdk/internal/misc/Unsafe", "allocateInstance", NULL, allocate_instance},
    {"java/lang/ref/Reference", "reachabilityFence", NULL, reachability_fence},
    {"java/lang/ref/Reference", "refersTo0", NULL, refers_to},
    {"java/lang/ref/PhantomReference", "refersTo0", NULL, refers_to},
    {"java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", fill_in_stack_trace},
    {0},
};
