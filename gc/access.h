// The one way to read and write references in the heap, with whatever barriers the collector needs.
//
// The functions that end in `_as` take the set of barriers. Given a constant they compile to that set's code alone,
// which is how the interpreter specialises its handlers. The others look the set up, and serve all remaining C code.
// Those with `try` in their names call no function: if the barrier has work to do, they do nothing and return false.
// None of them reaches a safepoint.
#pragma once

#include "gc/barriers.h"

ALWAYS_INLINE size_t slot_size_as(BarrierSet set) { return barrier_is_narrow(set) ? 4 : 8; }
static inline size_t slot_size(void) { return slot_size_as(gc_barriers.set); }

ALWAYS_INLINE HeapSlot *array_slot_as(BarrierSet set, Object *array, size_t index) {
    return object_slot(array, ARRAY_HEADER_SIZE + index * slot_size_as(set));
}

static inline HeapSlot *array_slot(Object *array, size_t index) { return array_slot_as(gc_barriers.set, array, index); }

// ---- Loads ----

ALWAYS_INLINE bool access_try_load_as(BarrierSet set, const HeapSlot *slot, Object **value) {
    if (UNLIKELY(set & BARRIER_COLOURED)) {
        uintptr_t bits = coloured_read(slot);
        *value = coloured_address(bits);
        if (set & BARRIER_LOAD_COLOUR && UNLIKELY(bits & LOAD_RELAXED(&gc_barriers.colours.bad_for_load))) return false;
    } else {
        *value = slot_read(barrier_is_narrow(set), slot);
    }
    return LIKELY(!(set & BARRIER_LOAD_FORWARDING && forwarding_is_needed(*value)));
}

Object *access_load_slowly(BarrierSet set, HeapSlot *slot);

ALWAYS_INLINE Object *access_load_as(BarrierSet set, HeapSlot *slot) {
    Object *value;
    return access_try_load_as(set, slot, &value) ? value : access_load_slowly(set, slot);
}

static inline Object *access_load(HeapSlot *slot) { return access_load_as(gc_barriers.set, slot); }

// ---- Stores ----

ALWAYS_INLINE bool access_store_needs_preparing(BarrierSet set, const HeapSlot *slot) {
    return (set & BARRIER_STORE_SNAPSHOT && UNLIKELY(LOAD_RELAXED(&gc_barriers.snapshot.active))) ||
           (set & BARRIER_STORE_FIELD_LOG && UNLIKELY(!field_is_logged(slot))) ||
           (set & BARRIER_STORE_COLOUR && UNLIKELY(coloured_read(slot) & gc_barriers.colours.bad_for_store));
}

void access_prepare_store_slowly(BarrierSet set, HeapSlot *slot);

ALWAYS_INLINE void access_prepare_store(BarrierSet set, HeapSlot *slot) {
    if (access_store_needs_preparing(set, slot)) access_prepare_store_slowly(set, slot);
}

ALWAYS_INLINE void access_finish_store(BarrierSet set, HeapSlot *slot, Object *value) {
    slot_write(barrier_is_narrow(set), slot, set & BARRIER_COLOURED ? (Object *)coloured_good(value) : value);
    if (set & BARRIER_STORE_CARD) card_mark(slot);
}

ALWAYS_INLINE bool access_try_store_as(BarrierSet set, HeapSlot *slot, Object *value) {
    if (access_store_needs_preparing(set, slot)) return false;
    access_finish_store(set, slot, value);
    return true;
}

ALWAYS_INLINE void access_store_as(BarrierSet set, HeapSlot *slot, Object *value) {
    access_prepare_store(set, slot);
    access_finish_store(set, slot, value);
}

static inline void access_store(HeapSlot *slot, Object *value) { access_store_as(gc_barriers.set, slot, value); }

// Stores `value` if the slot holds `expected`, atomically, and returns what the slot held.
Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value);

// Copies `count` references, each in one piece. The two ranges may overlap.
void access_copy(HeapSlot *to, HeapSlot *from, size_t count);

// Fills `copy`, a new object of the same shape and size, with everything that `original` holds behind its header.
void access_clone(Object *copy, Object *original);

// ---- Weak slots ----

// Whether a weak slot can be loaded as any other.
ALWAYS_INLINE bool access_weak_is_plain(BarrierSet set) {
    return !(set & BARRIER_WEAK_SNAPSHOT && UNLIKELY(LOAD_RELAXED(&gc_barriers.snapshot.active))) &&
           !(set & BARRIER_WEAK_UNSETTLED && UNLIKELY(LOAD_ACQUIRE(&gc_barriers.weak.unsettled)));
}

// `load` keeps the object alive through a marking that is under way; `peek` does not, so its result may only be
// compared.
Object *access_load_weak_as(BarrierSet set, HeapSlot *slot);
Object *access_peek_weak_as(BarrierSet set, HeapSlot *slot);

// The referent of a java.lang.ref.Reference.
static inline Object *access_peek_referent(HeapSlot *slot) { return access_peek_weak_as(gc_barriers.set, slot); }
static inline Object *access_load_referent(HeapSlot *slot) { return access_load_weak_as(gc_barriers.set, slot); }

// ---- Roots ----

ALWAYS_INLINE HeapSlot *root_slot(Root *root) { return (HeapSlot *)&root->encoded; }

static inline Object *root_load(Root *root) {
    return access_load_as(barrier_for_roots(gc_barriers.set), root_slot(root));
}
static inline void root_store(Root *root, Object *value) {
    access_store_as(barrier_for_roots(gc_barriers.set), root_slot(root), value);
}

// Null never moves and keeps nothing alive, so this needs no barrier.
static inline bool root_is_null(const Root *root) {
    Object *encoded = LOAD_RELAXED(&root->encoded);
    return !(gc_barriers.set & BARRIER_COLOURED ? coloured_address((uintptr_t)encoded) : encoded);
}

Object *root_compare_and_exchange(Root *root, Object *expected, Object *value);

// A root that the VM reports as weak.
static inline Object *root_peek_weak(Root *root) {
    return access_peek_weak_as(barrier_for_roots(gc_barriers.set), root_slot(root));
}
static inline Object *root_load_weak(Root *root) {
    return access_load_weak_as(barrier_for_roots(gc_barriers.set), root_slot(root));
}
