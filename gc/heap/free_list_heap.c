#include "gc/heap/free_list_heap.h"

#include "gc/heap/memory.h"
#include "gc/heap/tlab.h"

// The heap has this many times as many addresses as memory, for large objects that no hole can hold.
enum { ADDRESS_FACTOR = 3 };

size_t free_list_heap_reservation(GcOptions *options) { return ADDRESS_FACTOR * options->max_heap_size; }

void free_list_heap_initialize(FreeListHeap *heap, const GcOptions *options, void (*on_taken)(Range memory)) {
    space_initialize(&heap->space, "the heap", gc_heap.start, range_size(gc_heap));
    bitmap_initialize(&heap->live, gc_heap.start, range_size(gc_heap));
    card_table_initialize();
    heap->lists = (FreeLists){&heap->space, &heap->live, .budget = options->initial_heap_size};
    heap->tlab_size = tlab_choose_size(options, options->initial_heap_size);
    heap->on_taken = on_taken;
    memory_pre_touch_heap(gc_heap.start, gc_heap.start + options->initial_heap_size);
}

HeapSnapshot free_list_heap_snapshot(const FreeListHeap *heap) {
    HeapUsage usage = {.committed = LOAD_RELAXED(&heap->lists.budget), .max = gc_options.max_heap_size};
    usage.used = MIN(space_used(&heap->space), usage.committed);
    return (HeapSnapshot){usage, 1, .spaces = {{(uintptr_t)heap->space.start, usage, .space = &heap->space}}};
}

// ---- Growing ----

static void grow_to(FreeLists *lists, size_t size) {
    size = MIN(align_up(size, SPACE_GRANULE), gc_options.max_heap_size);
    pthread_mutex_lock(&lists->lock);
    memory_pre_touch_heap(gc_heap.start + lists->budget, gc_heap.start + size);
    STORE_RELAXED(&lists->budget, MAX(lists->budget, size));
    pthread_mutex_unlock(&lists->lock);
}

void free_list_heap_make_room(FreeListHeap *heap, Growth growth, size_t size) {
    grow_to(&heap->lists, sizing_under_pressure(growth, LOAD_RELAXED(&heap->lists.budget), size));
}

// ---- Sweeping ----

void free_list_heap_sweep(FreeListHeap *heap, unsigned id, GcCause cause) {
    free_lists_begin_sweep(&heap->lists);
    while (free_lists_sweep(&heap->lists)) {
    }
    if (sizing_may_shrink(cause)) free_lists_shrink(&heap->lists, sizing_shrink(space_used(&heap->space)));
    free_list_heap_end_sweep(heap, id);
}

void free_list_heap_end_sweep(FreeListHeap *heap, unsigned id) {
    grow_to(&heap->lists, sizing_after_collection(GROWTH_STOP_THE_WORLD, space_used(&heap->space)));
    free_lists_report(&heap->lists, id, LOAD_RELAXED(&heap->lists.budget));
}

// ---- Allocating ----

static Object *allocate(FreeListHeap *heap, Mutator *mutator, size_t size) {
    size_t refill = tlab_choose_refill(mutator, heap->tlab_size, size);
    Range memory = free_lists_take(&heap->lists, size, MAX(refill, size));
    if (!memory.start) return NULL;
    space_zero(mutator, memory);
    heap->on_taken(memory);
    return refill ? tlab_refill(mutator, memory, size) : (Object *)memory.start;
}

Object *free_list_heap_allocate(FreeListHeap *heap, Mutator *mutator, size_t size, Attempt attempt) {
    Object *object = allocate(heap, mutator, size);
    if (object || attempt != ATTEMPT_AFTER_FULL) return object;
    free_list_heap_make_room(heap, GROWTH_STOP_THE_WORLD, size);
    return allocate(heap, mutator, size);
}
