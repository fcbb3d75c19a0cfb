// The one way to read and write references in the heap, with whatever barriers the collector needs.
//
// The functions that end in `_as` take the barrier kind as a constant and compile to that kind's code alone: the
// interpreter makes its handlers once for each kind. The others look the kind up, and serve all remaining C code.
// None of them reaches a safepoint.
#pragma once

#include "gc/object.h"

// A narrow reference is the address divided by 8, in 32 bits, so a heap of them lies below 32 GB.
// CARD marks the card of each slot that is written. SATB does that too, and first logs what the slot held.
#define BARRIER_KINDS(X) X(PLAIN_NARROW) X(PLAIN_WIDE) X(CARD_NARROW) X(CARD_WIDE) X(SATB_NARROW) X(SATB_WIDE)

typedef enum {
#define X(kind) BARRIER_##kind,
    BARRIER_KINDS(X)
#undef X
        BARRIER_KIND_COUNT
} BarrierKind;

enum { NARROW_SHIFT = 3, CARD_SHIFT = 9, CARD_CLEAN = 0, CARD_DIRTY = 1 };

// Set by gc_initialize, and constant from then on.
extern BarrierKind gc_barrier;
extern uintptr_t gc_card_bias; // The card of an address is the byte at gc_card_bias + (address >> CARD_SHIFT).

ALWAYS_INLINE bool barrier_is_narrow(BarrierKind kind) {
    return kind == BARRIER_PLAIN_NARROW || kind == BARRIER_CARD_NARROW || kind == BARRIER_SATB_NARROW;
}

ALWAYS_INLINE bool barrier_marks_cards(BarrierKind kind) { return kind >= BARRIER_CARD_NARROW; }

// See gc/parts/satb.h. The flag only changes while the world is stopped.
extern bool satb_active;
void satb_log(Object *object);

ALWAYS_INLINE bool barrier_is_logging(BarrierKind kind) { return kind >= BARRIER_SATB_NARROW && UNLIKELY(satb_active); }

// A kind that does the same as long as barrier_is_logging is false, and calls no function.
ALWAYS_INLINE BarrierKind barrier_when_quiet(BarrierKind kind) {
    return kind == BARRIER_SATB_NARROW ? BARRIER_CARD_NARROW : kind == BARRIER_SATB_WIDE ? BARRIER_CARD_WIDE : kind;
}

// Keeps an object alive through the marking that is under way, and returns it.
ALWAYS_INLINE Object *barrier_keep_alive(BarrierKind kind, Object *object) {
    if (barrier_is_logging(kind) && object) satb_log(object);
    return object;
}

ALWAYS_INLINE size_t slot_size_as(BarrierKind kind) { return barrier_is_narrow(kind) ? 4 : 8; }
static inline size_t slot_size(void) { return slot_size_as(gc_barrier); }

ALWAYS_INLINE HeapSlot *array_slot_as(BarrierKind kind, Object *array, size_t index) {
    return object_slot(array, ARRAY_HEADER_SIZE + index * slot_size_as(kind));
}

static inline HeapSlot *array_slot(Object *array, size_t index) { return array_slot_as(gc_barrier, array, index); }

// The bare encoding, with no barrier. For collectors and for this file only.
ALWAYS_INLINE Object *slot_read(bool narrow, const HeapSlot *slot) {
    if (narrow) return (Object *)((uintptr_t)LOAD_RELAXED((const uint32_t *)slot) << NARROW_SHIFT);
    return LOAD_RELAXED((Object *const *)slot);
}

ALWAYS_INLINE void slot_write(bool narrow, HeapSlot *slot, Object *value) {
    if (narrow)
        STORE_RELEASE((uint32_t *)slot, (uint32_t)((uintptr_t)value >> NARROW_SHIFT));
    else
        STORE_RELEASE((Object **)slot, value);
}

ALWAYS_INLINE void card_mark(const HeapSlot *slot) {
    STORE_RELAXED((uint8_t *)(gc_card_bias + ((uintptr_t)slot >> CARD_SHIFT)), CARD_DIRTY);
}

ALWAYS_INLINE Object *access_load_as(BarrierKind kind, HeapSlot *slot) {
    return slot_read(barrier_is_narrow(kind), slot);
}

ALWAYS_INLINE void access_store_as(BarrierKind kind, HeapSlot *slot, Object *value) {
    if (barrier_is_logging(kind)) barrier_keep_alive(kind, access_load_as(kind, slot));
    slot_write(barrier_is_narrow(kind), slot, value);
    if (barrier_marks_cards(kind)) card_mark(slot);
}

static inline Object *access_load(HeapSlot *slot) { return access_load_as(gc_barrier, slot); }
static inline void access_store(HeapSlot *slot, Object *value) { access_store_as(gc_barrier, slot, value); }

// Stores `value` if the slot holds `expected`, atomically, and returns what the slot held.
Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value);

// Copies `count` references, each in one piece. The two ranges may overlap.
void access_copy(HeapSlot *to, HeapSlot *from, size_t count);

// Fills `copy`, a new object of the same shape and size, with everything that `original` holds behind its header.
void access_clone(Object *copy, Object *original);

// Reads the referent of a java.lang.ref.Reference. `load` keeps it alive through a marking that is under way;
// `peek` does not, so its result may only be compared.
static inline Object *access_load_referent(HeapSlot *slot) { return barrier_keep_alive(gc_barrier, access_load(slot)); }
static inline Object *access_peek_referent(HeapSlot *slot) { return access_load(slot); }

// Roots. The collectors that exist update every root while the world is stopped, so these need no barrier code.
ALWAYS_INLINE Object *root_load_as(UNUSED BarrierKind kind, Root *root) { return LOAD_ACQUIRE(&root->encoded); }
static inline Object *root_load(Root *root) { return root_load_as(gc_barrier, root); }
static inline void root_store(Root *root, Object *value) { STORE_RELEASE(&root->encoded, value); }

// Reads a root that the VM reports as weak, with the same two meanings as for a referent.
static inline Object *root_load_weak(Root *root) { return barrier_keep_alive(gc_barrier, root_load(root)); }
static inline Object *root_peek_weak(Root *root) { return root_load(root); }
