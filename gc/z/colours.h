// A reference in the heap is an address with six bits of colour. In frames and handles it is a bare address.
//
//      63                              8 7   6 5    4 3    2 1    0
//     +---------------------------------+-----+------+------+------+
//     |             address             |  0  |stored| old  |young |
//     +---------------------------------+-----+------+------+------+
//
// Of each pair, one bit is good and the other bad, and a pause swaps the two. That turns every reference in the heap
// bad at once, without touching any, and a barrier finds a bad one with a single test.
//
//   young, old   Swapped when that generation starts to relocate. Bad means that the object may have moved.
//   stored       Swapped when the young generation starts to mark. Good means that the slot has been written since, so
//                what it held is logged and it is in the remembered set. A healed slot has both bits, and is never
//                good.
//
// A second swap would make a bad colour good again. So the marking that comes between two swaps heals every live slot
// for which that matters. Zero, as in a new object, passes both barriers.
#pragma once

#include "gc/barriers.h"

typedef enum { YOUNG, OLD, GENERATION_COUNT } Generation;

enum { COLOURS_YOUNG = 0x03, COLOURS_OLD = 0x0C, COLOURS_STORED = 0x30, COLOURS_FIRST = 0x15 };

static inline uintptr_t colours_of(Generation generation) { return generation == YOUNG ? COLOURS_YOUNG : COLOURS_OLD; }

// In a pause.
static inline void colours_set(uintptr_t good) {
    gc_barriers.colours.good = good;
    gc_barriers.colours.bad_for_load = ~good & (COLOURS_YOUNG | COLOURS_OLD);
    gc_barriers.colours.bad_for_store = ~good & COLOURS_STORED;
}

static inline void colours_swap(uintptr_t pair) { colours_set(gc_barriers.colours.good ^ pair); }

// Whether the generation has begun to relocate since a reference with these bits was written.
static inline bool colours_are_bad_in(uintptr_t bits, Generation generation) {
    return bits & gc_barriers.colours.bad_for_load & colours_of(generation);
}

// What a slot holds once it is healed. Null cannot move, so it is good for loads for ever.
static inline uintptr_t colours_healed(const Object *object) {
    return (object ? coloured_good(object) : 0) | COLOURS_STORED;
}

// ---- barriers.c ----

BarrierSet z_barriers_initialize(void);

// A load that also brings all of the slot's colours up to date, as a marking must.
Object *coloured_refresh(HeapSlot *slot);
