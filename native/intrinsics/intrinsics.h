// Which methods of the JDK have an intrinsic. vm/interpreter/intrinsic.h says how one is written.
#pragma once

#include "vm/interpreter/intrinsic.h"

typedef struct {
    const char *class_name, *name;
    const char *descriptor; // NULL matches any.
    const Intrinsic *intrinsic;
} IntrinsicRow;

// One table for each subject, ended by a zeroed row.
extern const IntrinsicRow unsafe_intrinsics[], object_intrinsics[], array_intrinsics[], string_intrinsics[],
    math_intrinsics[], big_integer_intrinsics[], buffer_intrinsics[], thread_intrinsics[];

const Intrinsic *intrinsics_find(const Method *method);

// Whether `count` elements from `start` on lie inside an array, which may be null. The numbers are Java ints.
ALWAYS_INLINE bool array_has_range(const Object *array, int64_t start, int64_t count) {
    return array && (start | count) >= 0 && start + count <= array_length(array);
}
