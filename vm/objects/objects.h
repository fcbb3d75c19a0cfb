// Making objects, and reading and writing them from C.
//
// Programs allocate all the time, so allocation has two paths. The fast one bumps a pointer in a buffer that the thread
// has to itself, and gives up if that is full. The slow one asks the collector, which may collect first, and may throw.
//
// A reference in the heap is never read or written as a plain pointer. It may be compressed, and the collector may have
// to hear of the access. The functions here therefore go through the barriers of gc/access.h.
#pragma once

#include "vm/objects/class.h"
#include "vm/objects/handle.h"

// ---- Allocation. A full heap throws OutOfMemoryError. ----

// The fast paths reach no safepoint, and return NULL if the thread's buffer is full. The length is not negative.
ALWAYS_INLINE Object *object_try_new(Thread *thread, const Class *class) {
    assert(class->shape.instance_size > 0 && !class_is_array(class));
    Object *object = gc_allocate_fast(&thread->mutator, class->shape.instance_size);
    if (LIKELY(object)) object->header = shape_header(&class->shape);
    return object;
}

ALWAYS_INLINE Object *array_try_new(Thread *thread, const Class *array_class, int32_t length) {
    assert(class_is_array(array_class) && length >= 0);
    Object *array = gc_allocate_fast(&thread->mutator, array_size(&array_class->shape, length));
    if (LIKELY(array)) {
        array->header = shape_header(&array_class->shape);
        ((ArrayHeader *)array)->length = length;
    }
    return array;
}

// Initializes the class and makes an instance, without running a constructor. An abstract class, an interface, an array
// or primitive class throws InstantiationException, and java.lang.Class throws IllegalAccessException.
Handle object_new(Thread *thread, Class *class);

// The same for a class of the boot loader.
Handle object_new_named(Thread *thread, const char *class_name);

// A negative length throws NegativeArraySizeException.
Handle array_new(Thread *thread, Class *array_class, int32_t length);
Handle array_new_of(Thread *thread, Class *component, int32_t length);
Handle array_new_multi(Thread *thread, Class *array_class, int dimensions, const int32_t *lengths);
Handle byte_array_new(Thread *thread, const void *bytes, size_t length);

// A new array of `count` objects, each made by evaluating `element` with `index` set. It is NULL if that throws, and if
// `component` is NULL because loading it has thrown.
#define ARRAY_OF(thread, component, count, index, element)                                                   \
    ({                                                                                                       \
        Class *component_ = (component);                                                                     \
        Handle array_ = component_ ? array_new_of(thread, component_, (int32_t)(count)) : NULL;              \
        for (int32_t index = 0; array_ && (index) < (int32_t)(count) && !thread_failed(thread); (index)++) { \
            HANDLE_SCOPE(thread);                                                                            \
            array_set(array_, index, element);                                                               \
        }                                                                                                    \
        thread_failed(thread) ? NULL : array_;                                                               \
    })

// System.arraycopy without its checks. It polls, so that a huge copy holds up no pause.
void array_copy(Thread *thread, Handle to, size_t to_start, Handle from, size_t from_start, size_t count);

// Object.clone, which throws CloneNotSupportedException.
Handle object_clone(Thread *thread, Handle original);

// An object of a class with a finalizer becomes finalizable when Object's constructor has run (JLS 12.6.1).
void object_register_finalizer(Thread *thread, Handle object);

// `size` zeroed bytes with the class's header, for objects whose size the class does not give.
Object *object_allocate(Thread *thread, const Class *class, size_t size);

// ---- Nothing below reaches a safepoint. ----

int32_t object_assign_hash(Thread *thread, Object *object);

static inline int32_t header_hash(uint64_t header) {
    return (int32_t)(header >> HEADER_HASH_SHIFT & ((1U << HEADER_HASH_BITS) - 1));
}

static inline int32_t object_identity_hash(Thread *thread, Object *object) {
    int32_t hash = header_hash(object_header(object));
    return LIKELY(hash) ? hash : object_assign_hash(thread, object);
}

ALWAYS_INLINE char *array_element(Object *array, size_t index) {
    assert(index <= (size_t)array_length(array));
    return (char *)array_elements(array) + (index << object_shape(array)->element_shift);
}

// One piece of array_copy.
ALWAYS_INLINE void array_copy_piece(Object *to, size_t to_start, Object *from, size_t from_start, size_t count) {
    const Shape *shape = object_shape(from);
    if (shape->kind == SHAPE_REFERENCE_ARRAY)
        access_copy(array_slot(to, to_start), array_slot(from, from_start), count);
    else
        memmove(array_element(to, to_start), array_element(from, from_start), count << shape->element_shift);
}

// A primitive field at a known offset, as an lvalue: FIELD_AT(int32_t, string, known_field.String_hash).
#define FIELD_AT(Type, object, offset) (*(Type *)((char *)(object) + (offset)))

static inline Object *object_load(Object *object, size_t offset) { return access_load(object_slot(object, offset)); }
static inline void object_store(Object *object, size_t offset, Object *value) {
    access_store(object_slot(object, offset), value);
}

// A value of any type. Storing narrows it as putfield does.
Slot value_load(Object *object, size_t offset, char type);
void value_store(Object *object, size_t offset, char type, Slot value);

// Elements of an array of references, with no check of index or type.
static inline Handle array_get(Thread *thread, Handle array, int32_t index) {
    assert(index >= 0 && index < array_length(handle_get(array)));
    return handle_new(thread, access_load(array_slot(handle_get(array), (size_t)index)));
}

static inline void array_set(Handle array, int32_t index, Handle value) {
    assert(index >= 0 && index < array_length(handle_get(array)));
    access_store(array_slot(handle_get(array), (size_t)index), handle_get(value));
}

static inline Class *handle_class(Handle object) { return object_class(handle_get(object)); }

// An instance field of a JDK class by its name, for code that is not hot. The field must exist. If a subclass declares
// the same name, the field of the superclass is meant. The "int" functions serve all integral types.
Handle field_get_ref(Thread *thread, Handle object, const char *name);
void field_set_ref(Handle object, const char *name, Handle value);
int64_t field_get_int(Handle object, const char *name);
void field_set_int(Handle object, const char *name, int64_t value);
