// Fields, array elements and constants. Each handler is written once, with the set of barriers and the storage as
// parameters, and is then compiled for every pair of them. So none asks at run time which collector is in use.
//
// A barrier's slow path calls a function, and a handler that might do so must save registers each time. So each comes
// in two forms: the quick one only tries the barriers' fast paths, and starts again in the careful one if that fails.
#pragma once

#include "support/cpu.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/objects/objects.h"

// The sets that have handlers of their own. Any other gets the GENERAL ones, which read gc_barriers.set as they run.
// clang-format off
#define BARRIER_VARIANTS(X) \
    X(PLAIN_NARROW) X(PLAIN_WIDE) X(FIELD_LOG_NARROW) X(FIELD_LOG_WIDE) X(CARD_NARROW) X(CARD_WIDE) \
    X(SATB_NARROW) X(SATB_WIDE) X(FORWARDING_NARROW) X(FORWARDING_WIDE) X(COLOURED) X(COLOURED_SATB) \
    X(FIELD_LOG_SATB_NARROW) X(FIELD_LOG_SATB_WIDE) X(GENERAL)

#define BOTH_WIDTHS(name, set) VARIANT_##name##_WIDE = (set), VARIANT_##name##_NARROW = (set) | BARRIER_NARROW
enum {
    CONCURRENT_ROOTS = BARRIER_WEAK_UNSETTLED | BARRIER_WEAK_SNAPSHOT | BARRIER_ROOTS,
    BOTH_WIDTHS(PLAIN, BARRIER_NONE),
    BOTH_WIDTHS(FIELD_LOG, BARRIER_STORE_FIELD_LOG),
    BOTH_WIDTHS(FIELD_LOG_SATB, BARRIER_STORE_FIELD_LOG | BARRIER_WEAK_SNAPSHOT),
    BOTH_WIDTHS(CARD, BARRIER_STORE_CARD),
    BOTH_WIDTHS(SATB, BARRIER_STORE_CARD | BARRIER_STORE_SNAPSHOT | BARRIER_WEAK_SNAPSHOT),
    BOTH_WIDTHS(FORWARDING, BARRIER_LOAD_FORWARDING | BARRIER_STORE_SNAPSHOT | CONCURRENT_ROOTS),
    VARIANT_COLOURED = BARRIER_COLOURED | BARRIER_LOAD_COLOUR | BARRIER_STORE_COLOUR | CONCURRENT_ROOTS,
    VARIANT_COLOURED_SATB = BARRIER_COLOURED | BARRIER_LOAD_COLOUR | BARRIER_STORE_SNAPSHOT | CONCURRENT_ROOTS,
};
#define VARIANT_GENERAL gc_barriers.set
// clang-format on

Handler op_bad_index, op_store_checked_element;

ALWAYS_INLINE size_t storage_size(BarrierSet barrier, Storage storage) {
    static const uint8_t sizes[] = {[STORAGE_BOOLEAN] = 1, [STORAGE_BYTE] = 1, [STORAGE_CHAR] = 2,
                                    [STORAGE_SHORT] = 2,   [STORAGE_WORD] = 4, [STORAGE_LONG] = 8};
    return storage == STORAGE_REFERENCE ? slot_size_as(barrier) : sizes[storage];
}

// What a template is specialised for. `then` is as in an OPERATION. `careful` is the handler to start again in, or NULL
// in that handler itself.
typedef struct {
    BarrierSet barrier;
    Storage storage;
    Handler *then, *careful;
} Form;

#define TEMPLATE(name) \
    ALWAYS_INLINE void name(UNUSED Form form, Instruction *ip, Slot *slots, Frame *frame, Thread *thread)

// For the functions below, which return false if the quick form cannot do the job.
#define TRY(access) \
    if (UNLIKELY(!(access))) CONTINUE_IN(form.careful)

ALWAYS_INLINE bool load_slot(Form form, BarrierSet barrier, HeapSlot *slot, Object **value) {
    if (form.careful) return access_try_load_as(barrier, slot, value);
    *value = access_load_as(barrier, slot);
    return true;
}

ALWAYS_INLINE bool load_root(Form form, Root *root, Object **value) {
    return load_slot(form, barrier_for_roots(form.barrier), root_slot(root), value);
}

ALWAYS_INLINE bool load(Form form, Object *object, size_t offset, Slot *result) {
    Slot value;
    switch (form.storage) {
    case STORAGE_BOOLEAN:
    case STORAGE_BYTE: value.i = FIELD_AT(int8_t, object, offset); break;
    case STORAGE_CHAR: value.i = FIELD_AT(uint16_t, object, offset); break;
    case STORAGE_SHORT: value.i = FIELD_AT(int16_t, object, offset); break;
    case STORAGE_WORD: value.i = FIELD_AT(int32_t, object, offset); break;
    case STORAGE_LONG: value.i = FIELD_AT(int64_t, object, offset); break;
    default:
        if (!load_slot(form, form.barrier, object_slot(object, offset), &value.ref)) return false;
    }
    *result = value;
    return true;
}

ALWAYS_INLINE bool store_as(Form form, Storage storage, Object *object, size_t offset, Slot value) {
    switch (storage) {
    case STORAGE_BOOLEAN: FIELD_AT(int8_t, object, offset) = (int8_t)(value.i & 1); break;
    case STORAGE_BYTE: FIELD_AT(int8_t, object, offset) = (int8_t)value.i; break;
    case STORAGE_CHAR:
    case STORAGE_SHORT: FIELD_AT(int16_t, object, offset) = (int16_t)value.i; break;
    case STORAGE_WORD: FIELD_AT(int32_t, object, offset) = (int32_t)value.i; break;
    case STORAGE_LONG: FIELD_AT(int64_t, object, offset) = value.i; break;
    default:
        if (form.careful) return access_try_store_as(form.barrier, object_slot(object, offset), value.ref);
        access_store_as(form.barrier, object_slot(object, offset), value.ref);
    }
    return true;
}

ALWAYS_INLINE bool store(Form form, Object *object, size_t offset, Slot value) {
    return store_as(form, form.storage, object, offset, value);
}

// ---- Fields. ----

TEMPLATE(get_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    TRY(load(form, object, (uint32_t)ip->x, &slots[ip->a]));
    THEN(form.then);
}

TEMPLATE(put_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    TRY(store(form, object, (uint32_t)ip->x, slots[ip->c]));
    THEN(form.then);
}

TEMPLATE(put_volatile_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    TRY(store(form, object, (uint32_t)ip->x, slots[ip->c]));
    cpu_full_fence();
    THEN(form.then);
}

TEMPLATE(get_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && load(form, mirror, (uint32_t)ip->x, &slots[ip->a]));
    THEN(form.then);
}

TEMPLATE(put_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && store(form, mirror, (uint32_t)ip->x, slots[ip->c]));
    THEN(form.then);
}

TEMPLATE(put_volatile_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && store(form, mirror, (uint32_t)ip->x, slots[ip->c]));
    cpu_full_fence();
    THEN(form.then);
}

TEMPLATE(cached_getter) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object || header_shape_id(object_header(object)) != (uint32_t)ip->x)) CONTINUE_IN(op_call_dispatched);
    TRY(load(form, object, (size_t)ip->constant.i, &slots[ip->a]));
    THEN(form.then);
}

TEMPLATE(get_referent) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    if (form.careful) {
        TRY(access_weak_is_plain(form.barrier) && load(form, object, (uint32_t)ip->x, &slots[ip->a]));
        THEN(form.then);
    }
    slots[ip->a].ref = access_load_referent(object_slot(object, (uint32_t)ip->x));
    THEN(form.then);
}

TEMPLATE(put_fields) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    for (const FieldStore *field = ip->table, *end = field + ip->x; field < end; field++) {
        bool stored;
        if (field->storage == STORAGE_REFERENCE)
            stored = store_as(form, STORAGE_REFERENCE, object, field->offset, slots[field->slot]);
        else if (field->storage == STORAGE_WORD)
            stored = store_as(form, STORAGE_WORD, object, field->offset, slots[field->slot]);
        else
            stored = store_as(form, field->storage, object, field->offset, slots[field->slot]);
        TRY(stored); // Storing the earlier ones again does no harm.
    }
    if (UNLIKELY(object_class(object)->has_finalizer) && ip->y) CONTINUE_IN(op_construct_object);
    THEN(form.then);
}

// ---- Arrays. ----

OPERATION(array_length) {
    Object *array = slots[ip->b].ref;
    if (UNLIKELY(!array)) CONTINUE_IN(op_throw_null);
    slots[ip->a].i = array_length(array);
    THEN(then);
}

// A negative index looks huge without its sign, so one comparison checks both bounds.
ALWAYS_INLINE bool has_element(const Object *array, uint64_t index) {
    return LIKELY(array) && LIKELY(index < (uint32_t)array_length(array));
}

TEMPLATE(load_element) {
    Object *array = slots[ip->b].ref;
    uint64_t index = (uint64_t)slots[ip->c].i;
    if (!has_element(array, index)) CONTINUE_IN(op_bad_index);
    TRY(load(form, array, ARRAY_HEADER_SIZE + index * storage_size(form.barrier, form.storage), &slots[ip->a]));
    THEN(form.then);
}

TEMPLATE(store_element) {
    Object *array = slots[ip->b].ref;
    uint64_t index = (uint64_t)slots[ip->c].i;
    if (!has_element(array, index)) CONTINUE_IN(op_bad_index);
    Slot value = slots[ip->d];
    if (form.storage == STORAGE_REFERENCE && value.ref &&
        UNLIKELY(!class_is_known_subtype(object_class(value.ref), object_class(array)->component)))
        CONTINUE_IN(op_store_checked_element);
    // bastore serves arrays of bytes and of booleans. Only a value other than 0 and 1 makes a difference.
    if (form.storage == STORAGE_BYTE && (uint64_t)value.i > 1 && UNLIKELY(object_class(array)->component->type == 'Z'))
        value.i &= 1;
    TRY(store(form, array, ARRAY_HEADER_SIZE + index * storage_size(form.barrier, form.storage), value));
    THEN(form.then);
}

// ---- Constants. ----

ALWAYS_INLINE bool load_class_constant(Form form, Class *class, int32_t position, Slot *result) {
    Object *constants;
    return load_root(form, &class->constants, &constants) &&
           load(form, constants, ARRAY_HEADER_SIZE + (uint32_t)position * slot_size_as(form.barrier), result);
}

TEMPLATE(load_constant) {
    TRY(load_class_constant(form, ip->class, ip->x, &slots[ip->a]));
    THEN(form.then);
}

TEMPLATE(load_mirror) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror));
    slots[ip->a].ref = mirror;
    THEN(form.then);
}

// The call is made from here, so that no safepoint sees the appendix outside the callee's reference map.
TEMPLATE(load_appendix) {
    TRY(load_class_constant(form, frame->code->method->owner, ip->y, &slots[ip->d + ip->x]));
    CONTINUE_IN(op_call_static);
}
