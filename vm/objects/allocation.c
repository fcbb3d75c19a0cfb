// Making objects and arrays, when the fast paths of objects.h are not enough.
#include "vm/events.h"
#include "vm/jdk/known.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/pieces.h"
#include "vm/upcalls.h"

// HotSpot's limit, which the JDK's growing collections expect.
#define LONGEST_ARRAY (INT32_MAX - 2)

static Object *throw_out_of_heap(Thread *thread, size_t size) {
    if (thread->mutator.met_overhead_limit) return throw_out_of_memory(thread, OUT_OF_GC_TIME);
    return throw_out_of_memory(thread, gc_is_fragmented(size) ? OUT_OF_LARGE_HOLES : OUT_OF_HEAP);
}

Object *object_allocate(Thread *thread, const Class *class, size_t size) {
    assert(thread_is_running(thread));
    assert(size >= class->shape.instance_size && size % OBJECT_ALIGNMENT == 0);
    VM_EVENT(VM_ALLOCATING, thread);
    Object *object = gc_allocate(&thread->mutator, size);
    if (!object) return throw_out_of_heap(thread, size);
    object->header = shape_header(&class->shape);
    VM_EVENT(VM_SLOW_ALLOCATION, thread, (Class *)class, .memory = object, .size = size);
    return object;
}

void object_register_finalizer(Thread *thread, Handle object) {
    assert(handle_class(object)->has_finalizer);
    call_static(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", object);
}

Handle object_new(Thread *thread, Class *class) {
    if (class->flags & (ACC_ABSTRACT | ACC_INTERFACE) || class == known_class.Class) {
        bool is_class = class == known_class.Class;
        return throw_new(thread, is_class ? "java/lang/IllegalAccessException" : "java/lang/InstantiationException",
                         "%s", class_java_name(class));
    }
    if (!class_initialize(thread, class)) return NULL;
    return handle_new(thread, object_allocate(thread, class, class->shape.instance_size));
}

Handle object_new_named(Thread *thread, const char *class_name) {
    Class *class = class_load_boot(thread, class_name);
    return class ? object_new(thread, class) : NULL;
}

static bool check_not_negative(Thread *thread, int32_t length) {
    if (length < 0) throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
    return length >= 0;
}

// A collector may meet the array between two pieces, and must not take what is left in it for references. So until it
// is zeroed, an array of references poses as one of numbers of the same width.
static Object *zero_in_pieces(Thread *thread, Object *array, size_t size) {
    const Shape *shape = object_shape(array), *guise = shape;
    if (shape->kind == SHAPE_REFERENCE_ARRAY) guise = &class_primitive_array(slot_size() == 4 ? 'I' : 'J')->shape;
    array->header = shape_header(guise);
    HANDLE_SCOPE(thread);
    Handle handle = handle_new(thread, array);
    FOR_EACH_PIECE(thread, start, length, size / sizeof(uint64_t)) {
        memset((uint64_t *)array_elements(handle_get(handle)) + start, 0, length * sizeof(uint64_t));
    }
    array = handle_get(handle);
    STORE_RELEASE(&array->header, object_header(array) ^ shape_header(guise) ^ shape_header(shape));
    return array;
}

static Object *allocate_array(Thread *thread, const Class *array_class, int32_t length) {
    assert(thread_is_running(thread) && class_is_array(array_class));
    if (!check_not_negative(thread, length)) return NULL;
    if (length > LONGEST_ARRAY) return throw_out_of_memory(thread, OUT_OF_ARRAY_LIMIT);
    size_t size = array_size(&array_class->shape, length), unzeroed;
    VM_EVENT(VM_ALLOCATING, thread);
    Object *array = gc_allocate_unzeroed(&thread->mutator, size, &unzeroed);
    if (!array) return throw_out_of_heap(thread, size);
    memset(array, 0, ARRAY_HEADER_SIZE);
    array->header = shape_header(&array_class->shape);
    ((ArrayHeader *)array)->length = length;
    VM_EVENT(VM_SLOW_ALLOCATION, thread, (Class *)array_class, .memory = array, .size = size);
    return unzeroed > 0 ? zero_in_pieces(thread, array, unzeroed - ARRAY_HEADER_SIZE) : array;
}

Handle array_new(Thread *thread, Class *array_class, int32_t length) {
    return handle_new(thread, allocate_array(thread, array_class, length));
}

Handle array_new_of(Thread *thread, Class *component, int32_t length) {
    Class *array_class = class_array_of(thread, component);
    return array_class ? array_new(thread, array_class, length) : NULL;
}

Handle array_new_multi(Thread *thread, Class *array_class, int dimensions, const int32_t *lengths) {
    assert(dimensions >= 1);
    for (int i = 0; i < dimensions; i++) {
        if (!check_not_negative(thread, lengths[i])) return NULL;
    }
    Handle array = array_new(thread, array_class, lengths[0]);
    for (int32_t i = 0; array && dimensions > 1 && i < lengths[0]; i++) {
        HANDLE_SCOPE(thread);
        Handle row = array_new_multi(thread, array_class->component, dimensions - 1, lengths + 1);
        if (!row) return NULL;
        array_set(array, i, row);
        safepoint_poll(thread);
    }
    return array;
}

Handle byte_array_new(Thread *thread, const void *bytes, size_t length) {
    Object *array = allocate_array(thread, class_primitive_array('B'), (int32_t)MIN(length, INT32_MAX));
    if (array && length > 0) memcpy(array_elements(array), bytes, length);
    return handle_new(thread, array);
}

void array_copy(Thread *thread, Handle to, size_t to_start, Handle from, size_t from_start, size_t count) {
    assert(to_start + count <= (size_t)array_length(handle_get(to)));
    assert(from_start + count <= (size_t)array_length(handle_get(from)));
    bool downwards = handle_equals(to, from) && to_start > from_start;
    FOR_EACH_PIECE(thread, done, length, count) {
        size_t start = piece_start(done, length, count, downwards);
        array_copy_piece(handle_get(to), to_start + start, handle_get(from), from_start + start, length);
    }
}

static Handle array_clone(Thread *thread, Handle original) {
    int32_t length = array_length(handle_get(original));
    Handle clone = array_new(thread, handle_class(original), length);
    if (clone) array_copy(thread, clone, 0, original, 0, (size_t)length);
    return clone;
}

Handle object_clone(Thread *thread, Handle original) {
    Class *class = handle_class(original);
    if (!class->is_cloneable)
        return throw_new(thread, "java/lang/CloneNotSupportedException", "%s", class_java_name(class));
    if (class_is_array(class)) return array_clone(thread, original);
    Object *copy = object_allocate(thread, class, class->shape.instance_size);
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
