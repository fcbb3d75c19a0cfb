// Making objects and arrays, when the fast paths of objects.h are not enough.
#include "vm/interpreter/calls.h"
#include "vm/jdk/known.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

// HotSpot's limit, which the JDK's growing collections expect.
#define LONGEST_ARRAY (INT32_MAX - 2)

Object *object_allocate(Thread *thread, const Class *class, size_t size) {
    Object *object = gc_allocate_fast(&thread->mutator, size);
    if (!object) object = gc_allocate(&thread->mutator, size);
    if (!object) {
        throw_out_of_memory(thread, OUT_OF_HEAP);
        return NULL;
    }
    object->header = shape_header(&class->shape);
    return object;
}

void object_register_finalizer(Thread *thread, Handle object) {
    call_static(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", object);
}

Handle object_new(Thread *thread, Class *class) {
    if (class->flags & (ACC_ABSTRACT | ACC_INTERFACE) || class == known_class.Class) {
        bool is_class = class == known_class.Class;
        throw_new(thread, is_class ? "java/lang/IllegalAccessException" : "java/lang/InstantiationException", "%s",
                  class_java_name(class));
        return NULL;
    }
    if (!class_initialize(thread, class)) return NULL;
    return handle_new(thread, object_allocate(thread, class, class->shape.instance_size));
}

static bool check_not_negative(Thread *thread, int32_t length) {
    if (length < 0) throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

static Object *allocate_array(Thread *thread, const Class *array_class, int32_t length) {
    if (!check_not_negative(thread, length)) return NULL;
    if (length > LONGEST_ARRAY) {
        throw_out_of_memory(thread, OUT_OF_ARRAY_LIMIT);
        return NULL;
    }
    Object *array = object_allocate(thread, array_class, array_size(&array_class->shape, length));
    if (array) ((ArrayHeader *)array)->length = length;
    return array;
}

Handle array_new(Thread *thread, Class *array_class, int32_t length) {
    return handle_new(thread, allocate_array(thread, array_class, length));
}

Handle array_new_of(Thread *thread, Class *component, int32_t length) {
    Class *array_class = class_array_of(thread, component);
    return array_class ? array_new(thread, array_class, length) : NULL;
}

Handle array_new_multi(Thread *thread, Class *array_class, int dimensions, const int32_t *lengths) {
    for (int i = 0; i < dimensions; i++) {
        if (!check_not_negative(thread, lengths[i])) return NULL;
    }
    Handle array = array_new(thread, array_class, lengths[0]);
    for (int32_t i = 0; array && dimensions > 1 && i < lengths[0]; i++) {
        HANDLE_SCOPE(thread);
        Handle row = array_new_multi(thread, array_class->component, dimensions - 1, lengths + 1);
        if (!row) return NULL;
        array_set(array, i, row);
    }
    return array;
}

Handle byte_array_new(Thread *thread, const void *bytes, size_t length) {
    Object *array = allocate_array(thread, class_primitive_array('B'), (int32_t)MIN(length, INT32_MAX));
    if (array && length > 0) memcpy(array_elements(array), bytes, length);
    return handle_new(thread, array);
}

Handle object_clone(Thread *thread, Handle original) {
    Class *class = handle_class(original);
    if (!class->is_cloneable) {
        throw_new(thread, "java/lang/CloneNotSupportedException", "%s", class_java_name(class));
        return NULL;
    }
    Object *copy = class_is_array(class) ? allocate_array(thread, class, array_length(handle_get(original)))
                                         : object_allocate(thread, class, class->shape.instance_size);
    if (!copy) return NULL;
    access_clone(copy, handle_get(original));
    Handle clone = handle_new(thread, copy);
    if (class->has_finalizer) object_register_finalizer(thread, clone);
    return thread_failed(thread) ? NULL : clone;
}

// Marsaglia's xorshift. The hash has nothing to do with the address, so a move cannot change it.
static uint64_t next_hash(Thread *thread) {
    uint32_t state = thread->hash_state;
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (state >> 1 == 0);
    thread->hash_state = state;
    return state >> 1;
}

int32_t object_assign_hash(Thread *thread, Object *object) {
    uint64_t header = object_header(object), hash = next_hash(thread);
    while (header_hash(header) == 0) {
        if (COMPARE_AND_SWAP(&object->header, &header, header | hash << HEADER_HASH_SHIFT)) return (int32_t)hash;
    }
    return header_hash(header);
}
