// The one way to read and write references in the heap, with whatever barriers the collector needs.
//
// The functions that end in `_as` take the barrier kind as a constant and compile to that kind's code alone: the
// interpreter makes its handlers once for each kind. The others look the kind up, and serve all remaining C code.
// Those with `try` in their names call no function: if the barrier has work to do, they do nothing and return false.
// None of them reaches a safepoint.
#pragma once

#include "gc/barriers.h"

ALWAYS_INLINE size_t slot_size_as(BarrierKind kind) { return barrier_is_narrow(kind) ? 4 : 8; }
static inline size_t slot_size(void) { return slot_size_as(gc_barrier); }

ALWAYS_INLINE HeapSlot *array_slot_as(BarrierKind kind, Object *array, size_t index) {
    return object_slot(array, ARRAY_HEADER_SIZE + index * slot_size_as(kind));
}

static inline HeapSlot *array_slot(Object *array, size_t index) { return array_slot_as(gc_barrier, array, index); }

// ---- Loads ----

ALWAYS_INLINE bool access_try_load_as(BarrierKind kind, const HeapSlot *slot, Object **value) {
    if (LIKELY(!barrier_guards_loads(kind))) {
        *value = slot_read(barrier_is_narrow(kind), slot);
        return true;
    }
    if (kind == BARRIER_COLOURED) {
        uintptr_t bits = coloured_read(slot);
        *value = coloured_address(bits);
        return LIKELY(!(bits & colours.bad_for_load));
    }
    *value = slot_read(barrier_is_narrow(kind), slot);
    return LIKELY(!forwarding_is_needed(*value));
}

ALWAYS_INLINE Object *access_load_as(BarrierKind kind, HeapSlot *slot) {
    Object *value;
    if (access_try_load_as(kind, slot, &value)) return value;
    return kind == BARRIER_COLOURED ? coloured_heal(slot) : forwarding_heal(barrier_is_narrow(kind), slot);
}

static inline Object *access_load(HeapSlot *slot) { return access_load_as(gc_barrier, slot); }

// ---- Stores ----

ALWAYS_INLINE bool access_store_needs_preparing(BarrierKind kind, const HeapSlot *slot) {
    if (barrier_counts(kind)) return UNLIKELY(!counting_is_logged(slot));
    return kind == BARRIER_COLOURED ? UNLIKELY(coloured_read(slot) & colours.bad_for_store) : barrier_is_logging(kind);
}

ALWAYS_INLINE void access_prepare_store(BarrierKind kind, HeapSlot *slot) {
    if (!access_store_needs_preparing(kind, slot) || UNLIKELY(write_barrier_is_off)) return;
    if (kind == BARRIER_COLOURED)
        coloured_prepare_store(slot);
    else if (barrier_counts(kind))
        counting_log(slot);
    else
        barrier_keep_alive(kind, slot_read(barrier_is_narrow(kind), slot));
}

ALWAYS_INLINE void access_finish_store(BarrierKind kind, HeapSlot *slot, Object *value) {
    slot_write(barrier_is_narrow(kind), slot, kind == BARRIER_COLOURED ? (Object *)coloured_good(value) : value);
    if (barrier_marks_cards(kind)) card_mark(slot);
}

ALWAYS_INLINE bool access_try_store_as(BarrierKind kind, HeapSlot *slot, Object *value) {
    if (access_store_needs_preparing(kind, slot)) return false;
    access_finish_store(kind, slot, value);
    return true;
}

ALWAYS_INLINE void access_store_as(BarrierKind kind, HeapSlot *slot, Object *value) {
    access_prepare_store(kind, slot);
    access_finish_store(kind, slot, value);
}

static inline void access_store(HeapSlot *slot, Object *value) { access_store_as(gc_barrier, slot, value); }

// Stores `value` if the slot holds `expected`, atomically, and returns what the slot held.
Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value);

// Copies `count` references, each in one piece. The two ranges may overlap.
void access_copy(HeapSlot *to, HeapSlot *from, size_t count);

// Fills `copy`, a new object of the same shape and size, with everything that `original` holds behind its header.
void access_clone(Object *copy, Object *original);

// ---- Weak slots ----

// `load` keeps the object alive through a marking that is under way; `peek` does not, so its result may only be
// compared.
ALWAYS_INLINE Object *access_peek_weak_as(BarrierKind kind, HeapSlot *slot) {
    if (barrier_guards_loads(kind) && UNLIKELY(LOAD_ACQUIRE(&weak_slots_are_unsettled)))
        return weak_slot_read_unsettled(kind, slot);
    return access_load_as(kind, slot);
}

// Whether a weak slot can be loaded as any other.
ALWAYS_INLINE bool access_weak_is_plain(BarrierKind kind) {
    return !barrier_is_logging(kind) && !(barrier_guards_loads(kind) && LOAD_ACQUIRE(&weak_slots_are_unsettled));
}

// The referent of a java.lang.ref.Reference.
static inline Object *access_peek_referent(HeapSlot *slot) { return access_peek_weak_as(gc_barrier, slot); }
static inline Object *access_load_referent(HeapSlot *slot) {
    return barrier_keep_alive(gc_barrier, access_peek_referent(slot));
}

// ---- Roots ----

ALWAYS_INLINE HeapSlot *root_slot(Root *root) { return (HeapSlot *)&root->encoded; }

static inline Object *root_load(Root *root) { return access_load_as(barrier_for_roots(gc_barrier), root_slot(root)); }
static inline void root_store(Root *root, Object *value) {
    access_store_as(barrier_for_roots(gc_barrier), root_slot(root), value);
}

// Null never moves and keeps nothing alive, so this needs no barrier.
static inline bool root_is_null(const Root *root) {
    Object *encoded = LOAD_RELAXED(&root->encoded);
    return !(gc_barrier == BARRIER_COLOURED ? coloured_address((uintptr_t)encoded) : encoded);
}

Object *root_compare_and_exchange(Root *root, Object *expected, Object *value);

// A root that the VM reports as weak.
static inline Object *root_peek_weak(Root *root) {
    return access_peek_weak_as(barrier_for_roots(gc_barrier), root_slot(root));
}
static inline Object *root_load_weak(Root *root) { return barrier_keep_alive(gc_barrier, root_peek_weak(root)); }
