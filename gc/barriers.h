// Barriers, described as data. A barrier is the extra work that a collector needs at each load or store of a reference.
// It has a fast path, a test of a few instructions that is inlined, and a slow path that is called if the test says so.
//
// A collector does not write fast paths. It picks a set of those below, and gives their parameters and its slow paths
// in gc_barriers. So the interpreter, gc/access.h and a compiler can each produce the same code for any collector
// without knowing which one it is. (The idea is that of Whippet's gc-attrs.h.)
//
// A load:   1. reads the slot and decodes it;
//           2. if a load test holds, takes the result of `heal` instead.
// A store:  1. calls the slow path of each of SNAPSHOT, FIELD_LOG and COLOUR whose test holds;
//           2. encodes the value and writes the slot;
//           3. marks the card.
//
// No safepoint may come between these steps, and no slow path reaches one. A new object needs barriers like any other,
// except that a null which is overwritten needs no snapshot, and as `cards` says.
#pragma once

#include "gc/object.h"

enum {
    BARRIER_NONE = 0,

    // The encoding. With neither of these a reference is wide: its address, in 64 bits.
    BARRIER_NARROW = 1 << 0,   // address >> NARROW_SHIFT, in 32 bits. gc_initialize adds this if the heap allows it.
    BARRIER_COLOURED = 1 << 1, // address << COLOUR_BITS | colours.good, in 64 bits. Null is coloured too, or is 0.

    // Load tests, for a collector that moves objects while the program runs.
    BARRIER_LOAD_FORWARDING = 1 << 2, // forwarding_is_needed(the object)
    BARRIER_LOAD_COLOUR = 1 << 3,     // the slot's bits & colours.bad_for_load

    // What a store does. Each is independent of the others.
    BARRIER_STORE_SNAPSHOT = 1 << 4,  // If snapshot.active, and the old value is not null: snapshot.log(old value).
    BARRIER_STORE_FIELD_LOG = 1 << 5, // Unless field_is_logged(slot): field_log.log(slot).
    BARRIER_STORE_COLOUR = 1 << 6,    // If the slot's bits & colours.bad_for_store: colours.prepare_store(slot).
    BARRIER_STORE_CARD = 1 << 7,      // card_mark(slot), after the write.

    // What the load of a referent or of a weak root does besides, in this order.
    BARRIER_WEAK_UNSETTLED = 1 << 8, // If weak.unsettled: weak.load(set, slot) takes the place of the load.
    BARRIER_WEAK_SNAPSHOT = 1 << 9,  // If snapshot.active, and the result is not null: snapshot.log(result).

    // The collector visits Roots while the program runs, so they need barriers too. See barrier_for_roots.
    BARRIER_ROOTS = 1 << 10,

    BARRIER_ANY_LOAD = BARRIER_LOAD_FORWARDING | BARRIER_LOAD_COLOUR,
    BARRIER_ANY_STORE = BARRIER_STORE_SNAPSHOT | BARRIER_STORE_FIELD_LOG | BARRIER_STORE_COLOUR | BARRIER_STORE_CARD,
};

typedef unsigned BarrierSet;

enum { NARROW_SHIFT = 3, COLOUR_BITS = 8 };
enum { CARD_SHIFT = 9, CARD_CLEAN = 0, CARD_DIRTY = 1 };
enum { LOGGED_BIT_SHIFT = 2, LOGGED_BYTE_SHIFT = LOGGED_BIT_SHIFT + 3 };

// The descriptor. A member marked "varies" may change at any time, and the collector relies on a thread's having seen
// that by its next safepoint. So each barrier reads it anew, after the accesses that come before it. All others are
// constant after gc_initialize, and may be built into code.
typedef struct {
    BarrierSet set;

    // The slow path of both load tests. Returns where the slot's object is now, and writes that back to the slot.
    Object *(*heal)(bool narrow, HeapSlot *slot);

    struct {
        bool active; // Varies. The heap may hold references to old copies.
        unsigned shift;
        uintptr_t bias; // The byte at bias + (address >> shift) says whether the address is in the collection set.
    } forwarding;

    struct {
        uintptr_t good, bad_for_load, bad_for_store; // These vary. Only the collector knows what each bit means.
        void (*prepare_store)(HeapSlot *slot);
        Object *(*refresh)(HeapSlot *slot); // A load that brings all of the slot's colours up to date.
    } colours;

    struct {
        bool active; // Varies. A marking is under way that must keep all that was reachable at its start.
        void (*log)(Object *object);
    } snapshot;

    struct {
        uintptr_t bias; // Of a table with a bit for each 4 bytes of the heap. See field_is_logged.
        void (*log)(HeapSlot *slot);
    } field_log;

    struct {
        uintptr_t bias; // The card of an address is the byte at bias + (address >> CARD_SHIFT).
        // TLABs lie in young memory, and cards are read only in pauses. So until its thread's next safepoint, an object
        // from a TLAB needs no marks; and one from elsewhere needs them only once, before or after its stores.
        bool spare_new_objects;
    } cards;

    struct {
        // Varies. A weak slot may hold a dead object, to be read as null.
        bool unsettled;
        Object *(*load)(BarrierSet set, HeapSlot *slot); // For a peek, the set lacks BARRIER_WEAK_SNAPSHOT.
    } weak;
} Barriers;

extern Barriers gc_barriers;

ALWAYS_INLINE bool barrier_is_narrow(BarrierSet set) { return set & BARRIER_NARROW; }

// A Root lies outside the heap. So it is never narrow, and has no place in the tables that cover the heap. A weak one
// is not part of a marking's snapshot, so its load is logged even by a collector that reads all Roots in pauses.
ALWAYS_INLINE BarrierSet barrier_for_roots(BarrierSet set) {
    if (!(set & BARRIER_ROOTS)) return set & BARRIER_WEAK_SNAPSHOT;
    return set & ~(BarrierSet)(BARRIER_NARROW | BARRIER_STORE_CARD | BARRIER_STORE_FIELD_LOG);
}

// What is read through a reference depends on its address, and so comes after its load without any fence.
// ThreadSanitizer does not know of that order, and has to be told.
#ifdef __SANITIZE_THREAD__
#define LOAD_REFERENCE LOAD_ACQUIRE
#else
#define LOAD_REFERENCE LOAD_RELAXED
#endif

// ---- The narrow and the wide encoding ----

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

// ---- The coloured encoding ----

ALWAYS_INLINE uintptr_t coloured_read(const HeapSlot *slot) { return LOAD_REFERENCE((const uintptr_t *)slot); }
ALWAYS_INLINE Object *coloured_address(uintptr_t bits) { return (Object *)(bits >> COLOUR_BITS); }
ALWAYS_INLINE uintptr_t coloured_good(const Object *object) {
    return (uintptr_t)object << COLOUR_BITS | LOAD_RELAXED(&gc_barriers.colours.good);
}

// ---- The fast paths that read the descriptor's state ----

// Keeps an object, if it is not null, alive through any snapshot marking that is under way.
ALWAYS_INLINE void snapshot_keep_alive(Object *object) {
    if (LOAD_ACQUIRE(&gc_barriers.snapshot.active) && object) gc_barriers.snapshot.log(object);
}

ALWAYS_INLINE bool forwarding_is_needed(const Object *object) {
    return UNLIKELY(gc_barriers.forwarding.active) && object &&
           *(const bool *)(gc_barriers.forwarding.bias + ((uintptr_t)object >> gc_barriers.forwarding.shift));
}

ALWAYS_INLINE bool field_is_logged(const HeapSlot *slot) {
    uint8_t bits = LOAD_ACQUIRE((uint8_t *)(gc_barriers.field_log.bias + ((uintptr_t)slot >> LOGGED_BYTE_SHIFT)));
    return bits >> ((uintptr_t)slot >> LOGGED_BIT_SHIFT & 7) & 1;
}

ALWAYS_INLINE uint8_t *card_of(const void *address) {
    return (uint8_t *)(gc_barriers.cards.bias + ((uintptr_t)address >> CARD_SHIFT));
}

ALWAYS_INLINE void card_mark(const HeapSlot *slot) { STORE_RELAXED(card_of(slot), CARD_DIRTY); }
