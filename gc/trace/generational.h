// The parts that collect a heap of two generations, joined up. An evacuator does not know which memory is young, nor a
// compactor where its objects should go; the functions here tell them. Serial, Parallel and CMS each own one of these,
// and call its parts in their own order: see gc/serial/serial.c.
#pragma once

#include "gc/heap/generations.h"
#include "gc/schedule/pause.h"
#include "gc/trace/compactor.h"
#include "gc/trace/evacuator.h"
#include "gc/trace/marker.h"

typedef struct {
    Generations generations;
    Evacuator evacuator; // For young collections.
    Bitmap bitmap;       // These three are for full ones.
    Marker marker;
    Compactor compactor;
    void (*promoted)(Range objects); // May be NULL. Any worker may call it.

    Space *spaces[GENERATIONS_SPACE_COUNT]; // In address order.
    struct Filling *filling;
} GenerationalHeap;

// It starts zeroed. Returns the barriers that it needs.
BarrierSet generational_initialize(GenerationalHeap *heap, GcOptions *options, unsigned young_workers,
                                   unsigned full_workers);

void generational_verify(GenerationalHeap *heap);

// Makes eden and `from` the evacuator's collection set, and the old generation's dirty cards its roots.
void generational_begin_young(GenerationalHeap *heap);

// After the evacuator has finished: empties those spaces, unless the pause has failed.
void generational_end_young(GenerationalHeap *heap, const Pause *pause);

// After marking: tells the compactor where the live objects go.
void generational_place(GenerationalHeap *heap);

// After they have moved: gives the spaces their new tops and sizes.
void generational_end_full(GenerationalHeap *heap, const Pause *pause);
