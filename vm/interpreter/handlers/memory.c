// Fields, array elements and constants. Each handler is written once, with the barrier kind and the storage as
// parameters, and is then compiled for every pair of them. So none asks at run time which collector is in use.
#include "support/cpu.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

Storage storage_of(char type) {
    switch (type) {
    case 'Z': return STORAGE_BOOLEAN;
    case 'B': return STORAGE_BYTE;
    case 'C': return STORAGE_CHAR;
    case 'S': return STORAGE_SHORT;
    case 'I':
    case 'F': return STORAGE_WORD;
    case 'J':
    case 'D': return STORAGE_LONG;
    default: return STORAGE_REFERENCE;
    }
}

ALWAYS_INLINE size_t storage_size(BarrierKind barrier, Storage storage) {
    static const uint8_t sizes[] = {[STORAGE_BOOLEAN] = 1, [STORAGE_BYTE] = 1, [STORAGE_CHAR] = 2,
                                    [STORAGE_SHORT] = 2,   [STORAGE_WORD] = 4, [STORAGE_LONG] = 8};
    return storage == STORAGE_REFERENCE ? slot_size_as(barrier) : sizes[storage];
}

ALWAYS_INLINE Slot load(BarrierKind barrier, Storage storage, Object *object, size_t offset) {
    switch (storage) {
    case STORAGE_BOOLEAN:
    case STORAGE_BYTE: return (Slot){.i = FIELD_AT(int8_t, object, offset)};
    case STORAGE_CHAR: return (Slot){.i = FIELD_AT(uint16_t, object, offset)};
    case STORAGE_SHORT: return (Slot){.i = FIELD_AT(int16_t, object, offset)};
    case STORAGE_WORD: return (Slot){.i = FIELD_AT(int32_t, object, offset)};
    case STORAGE_LONG: return (Slot){.i = FIELD_AT(int64_t, object, offset)};
    default: return (Slot){.ref = access_load_as(barrier, object_slot(object, offset))};
    }
}

ALWAYS_INLINE void store(BarrierKind barrier, Storage storage, Object *object, size_t offset, Slot value) {
    switch (storage) {
    case STORAGE_BOOLEAN: FIELD_AT(int8_t, object, offset) = (int8_t)(value.i & 1); break;
    case STORAGE_BYTE: FIELD_AT(int8_t, object, offset) = (int8_t)value.i; break;
    case STORAGE_CHAR:
    case STORAGE_SHORT: FIELD_AT(int16_t, object, offset) = (int16_t)value.i; break;
    case STORAGE_WORD: FIELD_AT(int32_t, object, offset) = (int32_t)value.i; break;
    case STORAGE_LONG: FIELD_AT(int64_t, object, offset) = value.i; break;
    default: access_store_as(barrier, object_slot(object, offset), value.ref);
    }
}

// The parameters of a handler that is still to be specialised.
#define TEMPLATE(name)                                                                                        \
    ALWAYS_INLINE void name(UNUSED BarrierKind barrier, UNUSED Storage storage, Instruction *ip, Slot *slots, \
                            Frame *frame, Thread *thread)

// ---- Fields. ----

TEMPLATE(get_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    slots[ip->a] = load(barrier, storage, object, (uint32_t)ip->x);
    NEXT();
}

TEMPLATE(put_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    store(barrier, storage, object, (uint32_t)ip->x, slots[ip->c]);
    NEXT();
}

TEMPLATE(put_volatile_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    store(barrier, storage, object, (uint32_t)ip->x, slots[ip->c]);
    cpu_full_fence();
    NEXT();
}

TEMPLATE(get_static) {
    slots[ip->a] = load(barrier, storage, root_load_as(barrier, &ip->class->mirror), (uint32_t)ip->x);
    NEXT();
}

TEMPLATE(put_static) {
    store(barrier, storage, root_load_as(barrier, &ip->class->mirror), (uint32_t)ip->x, slots[ip->c]);
    NEXT();
}

TEMPLATE(put_volatile_static) {
    store(barrier, storage, root_load_as(barrier, &ip->class->mirror), (uint32_t)ip->x, slots[ip->c]);
    cpu_full_fence();
    NEXT();
}

TEMPLATE(cached_getter) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object || header_shape_id(object_header(object)) != (uint32_t)ip->x)) CONTINUE_IN(op_call_dispatched);
    slots[ip->a] = load(barrier, storage, object, (size_t)ip->constant.i);
    NEXT();
}

TEMPLATE(get_referent) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    slots[ip->a].ref = access_load_referent(object_slot(object, (uint32_t)ip->x));
    NEXT();
}

TEMPLATE(put_fields) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    for (const FieldStore *field = ip->table, *end = field + ip->x; field < end; field++) {
        if (field->storage == STORAGE_REFERENCE)
            store(barrier, STORAGE_REFERENCE, object, field->offset, slots[field->slot]);
        else if (field->storage == STORAGE_WORD)
            store(barrier, STORAGE_WORD, object, field->offset, slots[field->slot]);
        else
            store(barrier, field->storage, object, field->offset, slots[field->slot]);
    }
    if (UNLIKELY(object_class(object)->has_finalizer) && ip->y) CONTINUE_IN(op_construct_object);
    NEXT();
}

// ---- Arrays. ----

HANDLER(op_array_length) {
    Object *array = slots[ip->b].ref;
    if (UNLIKELY(!array)) CONTINUE_IN(op_throw_null);
    slots[ip->a].i = array_length(array);
    NEXT();
}

SLOW_PATH(op_bad_index) {
    Object *array = slots[ip->b].ref;
    if (!array) return op_throw_null;
    throw_index_out_of_bounds(thread, (int32_t)slots[ip->c].i, array_length(array));
    return op_unwind;
}

// A negative index looks huge without its sign, so one comparison checks both bounds.
ALWAYS_INLINE bool has_element(const Object *array, uint64_t index) {
    return LIKELY(array) && LIKELY(index < (uint32_t)array_length(array));
}

SLOW_PATH(op_store_checked_element) {
    Object *array = slots[ip->b].ref, *value = slots[ip->d].ref;
    if (class_is_subtype(object_class(value), object_class(array)->component))
        access_store(array_slot(array, (size_t)slots[ip->c].i), value);
    else
        throw_new(thread, "java/lang/ArrayStoreException", "%s", class_java_name(object_class(value)));
    return op_next;
}

TEMPLATE(load_element) {
    Object *array = slots[ip->b].ref;
    uint64_t index = (uint64_t)slots[ip->c].i;
    if (!has_element(array, index)) CONTINUE_IN(op_bad_index);
    slots[ip->a] = load(barrier, storage, array, ARRAY_HEADER_SIZE + index * storage_size(barrier, storage));
    NEXT();
}

TEMPLATE(store_element) {
    Object *array = slots[ip->b].ref;
    uint64_t index = (uint64_t)slots[ip->c].i;
    if (!has_element(array, index)) CONTINUE_IN(op_bad_index);
    Slot value = slots[ip->d];
    if (storage == STORAGE_REFERENCE && value.ref &&
        UNLIKELY(!class_is_known_subtype(object_class(value.ref), object_class(array)->component)))
        CONTINUE_IN(op_store_checked_element);
    // bastore serves arrays of bytes and of booleans. Only a value other than 0 and 1 makes a difference.
    if (storage == STORAGE_BYTE && (uint64_t)value.i > 1 && UNLIKELY(object_class(array)->component->type == 'Z'))
        value.i &= 1;
    store(barrier, storage, array, ARRAY_HEADER_SIZE + index * storage_size(barrier, storage), value);
    NEXT();
}

// ---- Constants. ----

ALWAYS_INLINE Object *class_constant(BarrierKind barrier, Class *class, int32_t position) {
    return access_load_as(barrier,
                          array_slot_as(barrier, root_load_as(barrier, &class->constants), (uint32_t)position));
}

TEMPLATE(load_constant) {
    slots[ip->a].ref = class_constant(barrier, ip->class, ip->x);
    NEXT();
}

TEMPLATE(load_mirror) {
    slots[ip->a].ref = root_load_as(barrier, &ip->class->mirror);
    NEXT();
}

// The call is made from here, so that no safepoint sees the appendix outside the callee's reference map.
TEMPLATE(load_appendix) {
    slots[ip->d + ip->x].ref = class_constant(barrier, frame->code->method->owner, ip->y);
    CONTINUE_IN(op_call_static);
}

// ---- The specialisations. ----

// clang-format off
#define STORAGE_TEMPLATES(READER, WRITER, storage, barrier) \
    READER(get_field, storage, barrier) READER(get_static, storage, barrier) \
    READER(cached_getter, storage, barrier) READER(load_element, storage, barrier) \
    WRITER(put_field, storage, barrier) WRITER(put_volatile_field, storage, barrier) \
    WRITER(put_static, storage, barrier) WRITER(put_volatile_static, storage, barrier) \
    WRITER(store_element, storage, barrier)

#define BARRIER_TEMPLATES(READER, WRITER, barrier) \
    READER(get_referent, REFERENCE, barrier) READER(load_constant, REFERENCE, barrier) \
    READER(load_mirror, REFERENCE, barrier) READER(load_appendix, REFERENCE, barrier) \
    WRITER(put_fields, REFERENCE, barrier)

#define SPECIALISED(name, storage, barrier) op_##name##_##storage##_##barrier
#define SPECIALISE_READER(name, storage, barrier) \
    static HANDLER(SPECIALISED(name, storage, barrier)) { \
        name(BARRIER_##barrier, STORAGE_##storage, ip, slots, frame, thread); \
    }

// A barrier that is logging calls a function. That case has a handler of its own, so the usual one saves no registers.
#define SPECIALISE_WRITER(name, storage, barrier) \
    NOINLINE static HANDLER(SPECIALISED(name##_logging, storage, barrier)) { \
        name(BARRIER_##barrier, STORAGE_##storage, ip, slots, frame, thread); \
    } \
    static HANDLER(SPECIALISED(name, storage, barrier)) { \
        if (STORAGE_##storage == STORAGE_REFERENCE && barrier_is_logging(BARRIER_##barrier)) \
            CONTINUE_IN(SPECIALISED(name##_logging, storage, barrier)); \
        name(barrier_when_quiet(BARRIER_##barrier), STORAGE_##storage, ip, slots, frame, thread); \
    }

#define SPECIALISE_STORAGE(storage, barrier) STORAGE_TEMPLATES(SPECIALISE_READER, SPECIALISE_WRITER, storage, barrier)
#define SPECIALISE_BARRIER(barrier) \
    STORAGES(SPECIALISE_STORAGE, barrier) BARRIER_TEMPLATES(SPECIALISE_READER, SPECIALISE_WRITER, barrier)
BARRIER_KINDS(SPECIALISE_BARRIER)

#define MEMBER(name, storage, barrier) .name = SPECIALISED(name, storage, barrier),
#define STORAGE_ROW(storage, barrier) .of[STORAGE_##storage] = {STORAGE_TEMPLATES(MEMBER, MEMBER, storage, barrier)},
#define BARRIER_ROW(barrier) \
    [BARRIER_##barrier] = {STORAGES(STORAGE_ROW, barrier) BARRIER_TEMPLATES(MEMBER, MEMBER, barrier)},
static const MemoryHandlers by_barrier[BARRIER_KIND_COUNT] = {BARRIER_KINDS(BARRIER_ROW)};
// clang-format on

const MemoryHandlers *memory_handlers(void) { return &by_barrier[gc_barrier]; }
