// A handler for each template of memory.h, each variant of the barriers and each storage.
#include "vm/interpreter/handlers/memory.h"

#include "vm/interpreter/failures.h"
#include "vm/objects/exceptions.h"

SLOW_PATH(op_bad_index) {
    Object *array = slots[ip->b].ref;
    if (!array) return op_throw_null;
    throw_index_out_of_bounds(thread, (int32_t)slots[ip->c].i, array_length(array));
    return op_unwind;
}

SLOW_PATH(op_store_checked_element) {
    Object *array = slots[ip->b].ref, *value = slots[ip->d].ref;
    if (class_is_subtype(object_class(value), object_class(array)->component))
        access_store(array_slot(array, (size_t)slots[ip->c].i), value);
    else
        throw_bad_store(thread, object_class(value));
    return op_next;
}

HANDLER_OF(array_length)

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
        name((Form){VARIANT_##barrier, STORAGE_##storage, dispatch, NULL}, ip, slots, frame, thread); \
    } \
    static HANDLER(SPECIALISED(name, storage, barrier)) { \
        Form form = {VARIANT_##barrier, STORAGE_##storage, dispatch, SPECIALISED(name##_careful, storage, barrier)}; \
        name(form, ip, slots, frame, thread); \
    }

#define SPECIALISE_STORAGE(storage, barrier) STORAGE_TEMPLATES(SPECIALISE, storage, barrier)
#define SPECIALISE_BARRIER(barrier) STORAGES(SPECIALISE_STORAGE, barrier) BARRIER_TEMPLATES(SPECIALISE, barrier)
BARRIER_VARIANTS(SPECIALISE_BARRIER)

#define MEMBER(name, storage, barrier) .name = SPECIALISED(name, storage, barrier),
#define STORAGE_ROW(storage, barrier) .of[STORAGE_##storage] = {STORAGE_TEMPLATES(MEMBER, storage, barrier)},
#define RETURN_IF_CHOSEN(barrier) \
    static const MemoryHandlers of_##barrier = {STORAGES(STORAGE_ROW, barrier) BARRIER_TEMPLATES(MEMBER, barrier)}; \
    if (set == VARIANT_##barrier) return &of_##barrier;
// clang-format on

const MemoryHandlers *memory_handlers(void) {
    BarrierSet set = gc_barriers.set;
    BARRIER_VARIANTS(RETURN_IF_CHOSEN)
    __builtin_unreachable();
}
