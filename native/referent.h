// JNI and Unsafe name a field by its offset, so only at run time is it known whether it is a Reference's referent.
#pragma once

#include "gc/access.h"
#include "vm/jdk/known.h"

// Loads a reference with the barrier that its field needs.
static inline Object *load_field_or_referent(Object *object, size_t offset) {
    HeapSlot *slot = object_slot(object, offset);
    bool is_referent =
        offset == known_field.Reference_referent && object && object_shape(object)->kind == SHAPE_REFERENCE;
    return UNLIKELY(is_referent) ? access_load_referent(slot) : access_load(slot);
}
