// The kinds of barrier, and the fast path of each. Their slow paths belong to the collectors.
//
//     PLAIN        nothing
//     COUNTING     the first store to a slot since the last pause logs what it overwrites (gc/ref_count)
//     CARD         a store marks the card of its slot
//     SATB         that, and while marking is on it first logs what it overwrites (gc/parts/satb.h)
//     FORWARDING   a store logs likewise; a load leads from an object's old copy to its new one (gc/shenandoah)
//     COLOURED     a reference carries bits that say which work a load or a store has yet to do (gc/z)
//
// A narrow reference is the address divided by 8, in 32 bits, so a heap of them lies below 32 GB.
#pragma once

#include "gc/object.h"

// clang-format off
#define BARRIER_KINDS(X) \
    X(PLAIN_NARROW) X(PLAIN_WIDE) X(COUNTING_NARROW) X(COUNTING_WIDE) X(CARD_NARROW) X(CARD_WIDE) \
    X(SATB_NARROW) X(SATB_WIDE) X(FORWARDING_NARROW) X(FORWARDING_WIDE) X(COLOURED)

typedef enum {
#define X(kind) BARRIER_##kind,
    BARRIER_KINDS(X)
#undef X
    BARRIER_KIND_COUNT
} BarrierKind;
// clang-format on

// Set by gc_initialize, and constant from then on.
extern BarrierKind gc_barrier;

// -XX:-UseWriteBarrier. A kind that marks cards is then replaced by PLAIN, and the others skip their stores' slow path.
extern bool write_barrier_is_off;

ALWAYS_INLINE bool barrier_is_narrow(BarrierKind kind) { return kind % 2 == 0 && kind != BARRIER_COLOURED; }

// Whether objects move while the program runs, so that loads need a barrier too.
ALWAYS_INLINE bool barrier_guards_loads(BarrierKind kind) { return kind >= BARRIER_FORWARDING_NARROW; }

// A Root is a wide slot with no card. It needs a barrier only if the collector visits it outside its pauses.
ALWAYS_INLINE BarrierKind barrier_for_roots(BarrierKind kind) {
    return kind == BARRIER_COLOURED ? kind : barrier_guards_loads(kind) ? BARRIER_FORWARDING_WIDE : BARRIER_PLAIN_WIDE;
}

// What is read through a reference depends on its address, and so comes after its load without any fence.
// ThreadSanitizer does not know of that order, and has to be told.
#ifdef __SANITIZE_THREAD__
#define LOAD_REFERENCE LOAD_ACQUIRE
#else
#define LOAD_REFERENCE LOAD_RELAXED
#endif

// ---- The bare encoding of all kinds but COLOURED ----

enum { NARROW_SHIFT = 3 };

ALWAYS_INLINE Object *slot_read(bool narrow, const HeapSlot *slot) {
    if (narrow) return (Object *)((uintptr_t)LOAD_REFERENCE((const uint32_t *)slot) << NARROW_SHIFT);
    return LOAD_REFERENCE((Object *const *)slot);
}

ALWAYS_INLINE void slot_write(bool narrow, HeapSlot *slot, Object *value) {
    if (narrow)
        STORE_RELEASE((uint32_t *)slot, (uint32_t)((uintptr_t)value >> NARROW_SHIFT));
    else
        STORE_RELEASE((Object **)slot, value);
}

// Returns what the slot held.
ALWAYS_INLINE Object *slot_compare_and_exchange(bool narrow, HeapSlot *slot, Object *expected, Object *value) {
    if (!narrow) {
        COMPARE_AND_SWAP((Object **)slot, &expected, value);
        return expected;
    }
    uint32_t bits = (uint32_t)((uintptr_t)expected >> NARROW_SHIFT);
    COMPARE_AND_SWAP((uint32_t *)slot, &bits, (uint32_t)((uintptr_t)value >> NARROW_SHIFT));
    return (Object *)((uintptr_t)bits << NARROW_SHIFT);
}

// ---- Counting ----

// A bit for each 4 bytes of the heap says that a slot there needs no logging. See gc/ref_count/changes.h.
enum { LOGGED_BIT_SHIFT = 2, LOGGED_BYTE_SHIFT = LOGGED_BIT_SHIFT + 3 };

extern uintptr_t logged_slots_bias; // As gc_card_bias, for the byte that has the bit.

ALWAYS_INLINE bool barrier_counts(BarrierKind kind) {
    return kind == BARRIER_COUNTING_NARROW || kind == BARRIER_COUNTING_WIDE;
}

ALWAYS_INLINE bool counting_is_logged(const HeapSlot *slot) {
    uint8_t bits = LOAD_ACQUIRE((uint8_t *)(logged_slots_bias + ((uintptr_t)slot >> LOGGED_BYTE_SHIFT)));
    return bits >> ((uintptr_t)slot >> LOGGED_BIT_SHIFT & 7) & 1;
}

void counting_log(HeapSlot *slot);

// ---- Cards ----

enum { CARD_SHIFT = 9, CARD_CLEAN = 0, CARD_DIRTY = 1 };

extern uintptr_t gc_card_bias; // The card of an address is the byte at gc_card_bias + (address >> CARD_SHIFT).

ALWAYS_INLINE bool barrier_marks_cards(BarrierKind kind) {
    return kind >= BARRIER_CARD_NARROW && kind <= BARRIER_SATB_WIDE;
}

ALWAYS_INLINE void card_mark(const HeapSlot *slot) {
    STORE_RELAXED((uint8_t *)(gc_card_bias + ((uintptr_t)slot >> CARD_SHIFT)), CARD_DIRTY);
}

// ---- Snapshots ----

// The flag only changes while the world is stopped.
extern bool satb_active;
void satb_log(Object *object);

ALWAYS_INLINE bool barrier_is_logging(BarrierKind kind) { return kind >= BARRIER_SATB_NARROW && UNLIKELY(satb_active); }

// Keeps an object alive through the marking that is under way, and returns it.
ALWAYS_INLINE Object *barrier_keep_alive(BarrierKind kind, Object *object) {
    if (barrier_is_logging(kind) && object) satb_log(object);
    return object;
}

// From the end of a marking until the dead referents have been cleared, a weak slot may hold an object that is dead.
// The function reads one as null. See gc/parts/snapshot_marking.h.
extern bool weak_slots_are_unsettled;
Object *weak_slot_read_unsettled(BarrierKind kind, HeapSlot *slot);

// ---- Forwarding ----

typedef struct {
    bool active; // The heap may hold references to old copies. It only changes while the world is stopped.
    unsigned shift;
    uintptr_t bias; // The byte at bias + (address >> shift) says whether the address is in the collection set.
} Forwarding;

extern Forwarding forwarding;

ALWAYS_INLINE bool forwarding_is_needed(const Object *object) {
    return UNLIKELY(forwarding.active) && object &&
           *(const bool *)(forwarding.bias + ((uintptr_t)object >> forwarding.shift));
}

// Returns the new copy of what the slot refers to, having made it if need be, and puts it in the slot.
Object *forwarding_heal(bool narrow, HeapSlot *slot);

// ---- Colours ----

enum { COLOUR_BITS = 8 };

// These only change while the world is stopped. gc/z/colours.h says what the bits mean.
typedef struct {
    uintptr_t good, bad_for_load, bad_for_store;
} Colours;

extern Colours colours;

ALWAYS_INLINE uintptr_t coloured_read(const HeapSlot *slot) { return LOAD_REFERENCE((const uintptr_t *)slot); }
ALWAYS_INLINE Object *coloured_address(uintptr_t bits) { return (Object *)(bits >> COLOUR_BITS); }
ALWAYS_INLINE uintptr_t coloured_good(const Object *object) { return (uintptr_t)object << COLOUR_BITS | colours.good; }

// Returns where the object that the slot refers to is now, and writes that to the slot.
Object *coloured_heal(HeapSlot *slot);

// A load that also brings all of the slot's colours up to date, as a marking must.
Object *coloured_refresh(HeapSlot *slot);

// What the first store to a slot has to do, since a marking began.
void coloured_prepare_store(HeapSlot *slot);
