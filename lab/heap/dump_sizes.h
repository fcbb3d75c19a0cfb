// A dump does not say how large an object was. That follows from its fields and from how the JVM laid objects out.
#pragma once

#include "lab/heap/dump_index.h"

typedef struct {
    size_t header, array_header, reference;
    size_t alignment; // Each object starts at a multiple of this.
} DumpSizes;

DumpSizes dump_sizes_find(const DumpIndex *dump);

// `contents` counts the bytes of an object's fields or elements.
static inline uint64_t dump_object_size(const DumpSizes *sizes, bool is_array, uint64_t contents) {
    uint64_t size = (is_array ? sizes->array_header : sizes->header) + contents;
    return (size + sizes->alignment - 1) & ~(sizes->alignment - 1);
}
