// Fields, array elements and constants. Each handler is written once, with the barrier kind and the storage as
// parameters, and is then compiled for every pair of them. So none asks at run time which collector is in use.
//
// A barrier's slow path calls a function, and a handler that might do so must save registers each time. So each comes
// in two forms: the quick one only tries the barriers' fast paths, and starts again in the careful one if that fails.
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

// What a template is specialised for. `careful` is the handler to go on in, or NULL in that handler itself.
typedef struct {
    BarrierKind barrier;
    Storage storage;
    Handler *careful;
} Form;

#define TEMPLATE(name) \
    ALWAYS_INLINE void name(UNUSED Form form, Instruction *ip, Slot *slots, Frame *frame, Thread *thread)

// For the functions below, which return false if the quick form cannot do the job.
#define TRY(access) \
    if (UNLIKELY(!(access))) CONTINUE_IN(form.careful)

ALWAYS_INLINE bool load_slot(Form form, BarrierKind barrier, HeapSlot *slot, Object **value) {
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
    NEXT();
}

TEMPLATE(put_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    TRY(store(form, object, (uint32_t)ip->x, slots[ip->c]));
    NEXT();
}

TEMPLATE(put_volatile_field) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    TRY(store(form, object, (uint32_t)ip->x, slots[ip->c]));
    cpu_full_fence();
    NEXT();
}

TEMPLATE(get_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && load(form, mirror, (uint32_t)ip->x, &slots[ip->a]));
    NEXT();
}

TEMPLATE(put_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && store(form, mirror, (uint32_t)ip->x, slots[ip->c]));
    NEXT();
}

TEMPLATE(put_volatile_static) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror) && store(form, mirror, (uint32_t)ip->x, slots[ip->c]));
    cpu_full_fence();
    NEXT();
}

TEMPLATE(cached_getter) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object || header_shape_id(object_header(object)) != (uint32_t)ip->x)) CONTINUE_IN(op_call_dispatched);
    TRY(load(form, object, (size_t)ip->constant.i, &slots[ip->a]));
    NEXT();
}

TEMPLATE(get_referent) {
    Object *object = slots[ip->b].ref;
    if (UNLIKELY(!object)) CONTINUE_IN(op_throw_null);
    if (form.careful) {
        TRY(access_weak_is_plain(form.barrier) && load(form, object, (uint32_t)ip->x, &slots[ip->a]));
        NEXT();
    }
    slots[ip->a].ref = access_load_referent(object_slot(object, (uint32_t)ip->x));
    NEXT();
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
    TRY(load(form, array, ARRAY_HEADER_SIZE + index * storage_size(form.barrier, form.storage), &slots[ip->a]));
    NEXT();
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
    NEXT();
}

// ---- Constants. ----

ALWAYS_INLINE bool load_class_constant(Form form, Class *class, int32_t position, Slot *result) {
    Object *constants;
    return load_root(form, &class->constants, &constants) &&
           load(form, constants, ARRAY_HEADER_SIZE + (uint32_t)position * slot_size_as(form.barrier), result);
}

TEMPLATE(load_constant) {
    TRY(load_class_constant(form, ip->class, ip->x, &slots[ip->a]));
    NEXT();
}

TEMPLATE(load_mirror) {
    Object *mirror;
    TRY(load_root(form, &ip->class->mirror, &mirror));
    slots[ip->a].ref = mirror;
    NEXT();
}

// The call is made from here, so that no safepoint sees the appendix outside the callee's reference map.
TEMPLATE(load_appendix) {
    TRY(load_class_constant(form, frame->code->method->owner, ip->y, &slots[ip->d + ip->x]));
    CONTINUE_IN(op_call_static);
}

// ---- The specialisations. ----

// clang-format off
#define STORAGE_TEMPLATES(X, storage, barrier) \
    X(get_field, storage, barrier) X(get_static, storage, barrier) X(cached_getter, storage, barrier) \
    X(put_field, storage, barrier) X(put_volatile_field, storage, barrier) \
    X(put_static, storage, barrier) X(put_volatile_static, storage, barrier) \
    X(load_element, storage, barrier) X(store_element, storage, barrier)

#define BARRIER_TEMPLATES(X, barrier) \
    X(get_referent, REFERENCE, barrier) X(put_fields, REFERENCE, barrier) X(load_constant, REFERENCE, barrier) \
    X(load_mirror, REFERENCE, barrier) X(load_appendix, REFERENCE, barrier)

// The compiler drops a careful form that its quick one never needs.
#define SPECIALISED(name, storage, barrier) op_##name##_##storage##_##barrier
#define SPECIALISE(name, storage, barrier) \
    NOINLINE static HANDLER(SPECIALISED(name##_careful, storage, barrier)) { \
        name((Form){BARRIER_##barrier, STORAGE_##storage, NULL}, ip, slots, frame, thread); \
    } \
    static HANDLER(SPECIALISED(name, storage, barrier)) { \
        Form form = {BARRIER_##barrier, STORAGE_##storage, SPECIALISED(name##_careful, storage, barrier)}; \
        name(form, ip, slots, frame, thread); \
    }

#define SPECIALISE_STORAGE(storage, barrier) STORAGE_TEMPLATES(SPECIALISE, storage, barrier)
#define SPECIALISE_BARRIER(barrier) STORAGES(SPECIALISE_STORAGE, barrier) BARRIER_TEMPLATES(SPECIALISE, barrier)
BARRIER_KINDS(SPECIALISE_BARRIER)

#define MEMBER(name, storage, barrier) .name = SPECIALISED(name, storage, barrier),
#define STORAGE_ROW(storage, barrier) .of[STORAGE_##storage] = {STORAGE_TEMPLATES(MEMBER, storage, barrier)},
#define BARRIER_ROW(barrier) \
    [BARRIER_##barrier] = {STORAGES(STORAGE_ROW, barrier) BARRIER_TEMPLATES(MEMBER, barrier)},
static const MemoryHandlers by_barrier[BARRIER_KIND_COUNT] = {BARRIER_KINDS(BARRIER_ROW)};
// clang-format on

const MemoryHandlers *memory_handlers(void) { return &by_barrier[gc_barrier]; }
