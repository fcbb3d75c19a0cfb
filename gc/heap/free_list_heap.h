// A heap of one space in which nothing ever moves. A plan says in the bitmap which objects are live, and the sweep puts
// the rest of the memory on free lists. Everything below the top is an object, a hole, or the zeroed end of a TLAB.
//
// The holes come in all sizes, so the heap may have much free memory and no room for one object. That is fragmentation,
// and the log shows it after each sweep. Only compaction could cure it, so here it ends in an OutOfMemoryError.
#pragma once

#include "gc/heap/free_lists.h"

typedef struct {
    Space space;
    Bitmap live;
    FreeLists lists;
} FreeListHeap;

extern FreeListHeap free_list_heap;

// These fit the table of gc/collector.h.
size_t free_list_heap_reservation(GcOptions *options);
HeapSnapshot free_list_heap_snapshot(void);
void free_list_heap_verify(void);

// `on_taken` is told of all memory that goes to the program, on the thread that takes it.
void free_list_heap_initialize(GcOptions *options, char *base, void (*on_taken)(Range memory));

// Returns NULL if there is no room.
Object *free_list_heap_allocate(Mutator *mutator, size_t size);

// The same when a collection has done all that it can, so that more memory is the only remedy.
Object *free_list_heap_allocate_growing(Mutator *mutator, size_t size);

void free_list_heap_grow_to(size_t size);

// In a pause: sweeps all of the heap.
void free_list_heap_sweep(void);

// Grows the heap to suit its live data, and reports the free memory.
void free_list_heap_end_sweep(unsigned id);
