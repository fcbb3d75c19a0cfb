// A heap of one space in which nothing ever moves. A plan says in the bitmap which objects are live, and the sweep puts
// the rest of the memory on free lists. Everything below the top is an object, a hole, or the zeroed end of a TLAB.
//
// The holes come in all sizes, so the heap may have much free memory and no room for one object. That is fragmentation,
// and the log shows it after each sweep. Only compaction could cure it, so here it ends in an OutOfMemoryError.
#pragma once

#include "gc/heap/free_lists.h"
#include "gc/heap/sizing.h"

typedef struct {
    Space space;
    Bitmap live;
    FreeLists lists;
    size_t tlab_size;
    void (*on_taken)(Range memory); // Is told of all memory that goes to the program, on the thread that takes it.
} FreeListHeap;

// As Collector.reservation.
size_t free_list_heap_reservation(GcOptions *options);

void free_list_heap_initialize(FreeListHeap *heap, const GcOptions *options, void (*on_taken)(Range memory));
HeapSnapshot free_list_heap_snapshot(const FreeListHeap *heap);

// Returns NULL if there is no room.
Object *free_list_heap_allocate(FreeListHeap *heap, Mutator *mutator, size_t size, Attempt attempt);

// Grows the heap for an object of `size` bytes, without waiting for a collection.
void free_list_heap_make_room(FreeListHeap *heap, Growth growth, size_t size);

// In a pause: sweeps all of the heap, shrinks it if the cause allows that, and then ends as below.
void free_list_heap_sweep(FreeListHeap *heap, unsigned id, GcCause cause);

// Grows the heap to suit its live data, and reports the free memory.
void free_list_heap_end_sweep(FreeListHeap *heap, unsigned id);
