// How an object lies in the heap. The VM and every collector share this and nothing else about objects.
//
// Every object starts with one 64-bit header, and is aligned to 8 bytes:
//
//      63        42 41              11 10     7 6     3     2       1        0
//     +------------+------------------+--------+-------+---------+-------+--------+
//     |  shape id  |  identity hash   | count  |  age  | forward | queue | locked |
//     +------------+------------------+--------+-------+---------+-------+--------+
//
// The hash is 0 until it is first asked for. `count` belongs to a reference-counting collector. `locked` and `queue`
// belong to the VM's monitors. A collector that copies an object copies its header, then sets `forward` in the old
// one and writes the new place over bits 3 to 41. The shape id stays, so the old copy's class and size are still known.
//
//     instance    header | fields
//     array       header | length (32) | unused (32) | elements
//     extended    header | size (32) | tail references (32) | fields | tail: references, then other values
//
// An extended instance is a java.lang.Class, whose tail holds the static fields of the class that it mirrors.
#pragma once

#include "support/base.h"

typedef struct Object {
    uint64_t header;
} Object;

#define HEADER_LOCKED ((uint64_t)1 << 0)
#define HEADER_QUEUE ((uint64_t)1 << 1)
#define HEADER_FORWARDED ((uint64_t)1 << 2)

enum {
    HEADER_AGE_SHIFT = 3,
    HEADER_AGE_BITS = 4,
    HEADER_COUNT_SHIFT = 7,
    HEADER_COUNT_BITS = 4,
    HEADER_HASH_SHIFT = 11,
    HEADER_HASH_BITS = 31,
    HEADER_SHAPE_SHIFT = 42,

    OBJECT_ALIGNMENT = 8,
    OBJECT_HEADER_SIZE = 8,
    ARRAY_HEADER_SIZE = 16,
    EXTENDED_HEADER_SIZE = 16,
};

typedef struct {
    Object object;
    int32_t length;
} ArrayHeader;

typedef struct {
    Object object;
    uint32_t size;            // Of the whole object, in bytes.
    uint32_t tail_references; // They start at the shape's instance_size.
} ExtendedHeader;

// A field or element that holds a reference, in the collector's encoding. Only gc/access.h and collectors look inside.
typedef struct HeapSlot HeapSlot;

// A reference that lives outside the heap and outside any thread. Read and write it through gc/access.h.
typedef struct {
    Object *encoded;
} Root;

typedef enum {
    SHAPE_INSTANCE,
    SHAPE_REFERENCE, // An instance of java.lang.ref.Reference.
    SHAPE_EXTENDED,
    SHAPE_REFERENCE_ARRAY,
    SHAPE_PRIMITIVE_ARRAY,
} ShapeKind;

typedef enum { STRENGTH_SOFT, STRENGTH_WEAK, STRENGTH_FINAL, STRENGTH_PHANTOM } ReferenceStrength;

// What a collector needs to know about a class.
typedef struct Shape {
    uint8_t kind;           // A ShapeKind.
    uint8_t element_shift;  // Arrays: log2 of an element's size.
    uint8_t strength;       // SHAPE_REFERENCE: a ReferenceStrength.
    uint32_t instance_size; // In bytes, aligned, with the header.
    uint32_t reference_count;
    const uint32_t *reference_offsets; // Ascending. A Reference's referent is not among them.
    // An object that every instance keeps alive, as if through a field: the mirror of a class that can be unloaded.
    // NULL for other classes. Only a trace that ends in host_unload_classes needs to follow it.
    const Root *keeper;
} Shape;

// Shapes lie in cells of one size at a fixed low address, so a shape's id is its address divided by that size.
// A cell starts with the Shape, and the VM keeps the rest of the class behind it.
#define SHAPE_CELL_SHIFT 9
#define SHAPE_CELL_SIZE ((size_t)1 << SHAPE_CELL_SHIFT)
#define SHAPE_SPACE_START (256 * MB)
#define SHAPE_SPACE_END (768 * MB)

// Returns a zeroed cell, or NULL when all are taken. Any thread may call these, even before gc_initialize.
Shape *shape_allocate(void);
void shape_free(Shape *shape);
bool shape_space_is_full(void);

// Whether the cell was ever handed out, and so can be read.
bool shape_is_readable(const Shape *shape);

static inline uint32_t shape_id(const Shape *shape) { return (uint32_t)((uintptr_t)shape >> SHAPE_CELL_SHIFT); }
static inline uint32_t header_shape_id(uint64_t header) { return (uint32_t)(header >> HEADER_SHAPE_SHIFT); }
static inline Shape *header_shape(uint64_t header) {
    return (Shape *)((uintptr_t)header_shape_id(header) << SHAPE_CELL_SHIFT);
}

// The header of a new object.
static inline uint64_t shape_header(const Shape *shape) {
    return (uint64_t)(uintptr_t)shape << (HEADER_SHAPE_SHIFT - SHAPE_CELL_SHIFT);
}

static inline uint64_t object_header(const Object *object) { return LOAD_RELAXED(&object->header); }
static inline Shape *object_shape(const Object *object) { return header_shape(object_header(object)); }
static inline HeapSlot *object_slot(Object *object, size_t offset) { return (HeapSlot *)((char *)object + offset); }

static inline int32_t array_length(const Object *array) { return ((const ArrayHeader *)array)->length; }
static inline void *array_elements(Object *array) { return (char *)array + ARRAY_HEADER_SIZE; }
static inline size_t array_size(const Shape *shape, int32_t length) {
    return align_up(ARRAY_HEADER_SIZE + ((size_t)length << shape->element_shift), OBJECT_ALIGNMENT);
}

static inline size_t object_size_as(const Object *object, const Shape *shape) {
    if (shape->kind <= SHAPE_REFERENCE) return shape->instance_size;
    if (shape->kind == SHAPE_EXTENDED) return ((const ExtendedHeader *)object)->size;
    return array_size(shape, array_length(object));
}

static inline size_t object_size(const Object *object) { return object_size_as(object, object_shape(object)); }
