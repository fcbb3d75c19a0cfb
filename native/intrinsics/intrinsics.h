// Which methods of the JDK have an intrinsic. vm/interpreter/intrinsic.h says how one is written.
#pragma once

#include "vm/interpreter/intrinsic.h"
#include "vm/objects/objects.h"

typedef struct {
    const char *class_name, *name;
    const char *descriptor; // NULL matches any.
    const Intrinsic *intrinsic;
} IntrinsicRow;

// One table for each subject, ended by a zeroed row.
extern const IntrinsicRow unsafe_intrinsics[], object_intrinsics[], array_intrinsics[], string_intrinsics[],
    math_intrinsics[], big_integer_intrinsics[], buffer_intrinsics[], digest_intrinsics[], cipher_intrinsics[],
    thread_intrinsics[];

const Intrinsic *intrinsics_find(const Method *method);

// Whether `count` elements from `start` on lie inside an array, which may be null. The numbers are Java ints.
ALWAYS_INLINE bool array_has_range(const Object *array, int64_t start, int64_t count) {
    return array && (start | count) >= 0 && start + count <= array_length(array);
}

// The JDK's updates change the private fields of its providers. So an intrinsic looks for one by name, once, and
// declines if that gives zero. All objects at one use of the macro have the field from the same class.
#define OFFSET_NAMED(object, name, descriptor)                                                              \
    ({                                                                                                      \
        static uint32_t offset_;                                                                            \
        if (UNLIKELY(!LOAD_RELAXED(&offset_))) {                                                            \
            const Field *field_ = class_find_field(object_class(object), SYMBOL(name), SYMBOL(descriptor)); \
            if (field_) STORE_RELAXED(&offset_, field_->offset);                                            \
        }                                                                                                   \
        LOAD_RELAXED(&offset_);                                                                             \
    })

// The value of such a field. NULL also if the object is null.
#define REFERENCE_NAMED(object, name, descriptor)                                \
    ({                                                                           \
        uint32_t found_ = (object) ? OFFSET_NAMED(object, name, descriptor) : 0; \
        found_ ? object_load(object, found_) : NULL;                             \
    })
