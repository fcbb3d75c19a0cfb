#include "gc/heap/free_list_heap.h"

#include "gc/collector.h"
#include "gc/heap/tlab.h"
#include "gc/report/event_log.h"
#include "gc/trace/verifier.h"
#include "support/log.h"

// The heap has this many times as many addresses as memory, for large objects that no hole can hold.
enum { ADDRESS_FACTOR = 3 };

// After a collection the heap grows to this many times its live data.
enum { GROWTH_FACTOR = 3 };

FreeListHeap free_list_heap = {.lists = {.space = &free_list_heap.space, .live = &free_list_heap.live}};

static Space *const space = &free_list_heap.space;
static FreeLists *const lists = &free_list_heap.lists;
static size_t tlab_size;
static void (*report_taken)(Range memory);

HeapSnapshot free_list_heap_snapshot(void) {
    HeapUsage usage = {.committed = LOAD_RELAXED(&lists->budget), .max = gc_options.max_heap_size};
    usage.used = MIN(space_used(space), usage.committed);
    return (HeapSnapshot){
        .total = usage, .space_count = 1, .spaces = {{(uintptr_t)space->start, usage, .space = space}}};
}

void free_list_heap_grow_to(size_t size) {
    size = MIN(align_up(size, SPACE_GRANULE), gc_options.max_heap_size);
    pthread_mutex_lock(&lists->lock);
    STORE_RELAXED(&lists->budget, MAX(lists->budget, size));
    pthread_mutex_unlock(&lists->lock);
}

void free_list_heap_sweep(void) {
    free_lists_begin_sweep(lists);
    while (free_lists_sweep(lists)) {
    }
}

void free_list_heap_end_sweep(unsigned id) {
    free_list_heap_grow_to(GROWTH_FACTOR * space_used(space));
    free_lists_report(lists, id, LOAD_RELAXED(&lists->budget));
}

// ---- Allocating ----

Object *free_list_heap_allocate(Mutator *mutator, size_t size) {
    size_t refill = tlab_choose_refill(mutator, tlab_size, size);
    Range memory = free_lists_take(lists, size, MAX(refill, size));
    if (!memory.start) return NULL;
    space_zero(mutator, memory);
    report_taken(memory);
    return refill ? tlab_refill(mutator, memory, size) : (Object *)memory.start;
}

Object *free_list_heap_allocate_growing(Mutator *mutator, size_t size) {
    Object *object = free_list_heap_allocate(mutator, size);
    if (object) return object;
    free_list_heap_grow_to(2 * (lists->budget + size));
    return free_list_heap_allocate(mutator, size);
}

// ---- Setting up ----

void free_list_heap_verify(void) {
    VerifiedHeap verified = {.reserved = {space->start, space->limit}};
    verifier_add(&verified, space, false, free_lists_unswept(lists));
    verifier_check(&verified);
}

static void log_heap(const Event *event) {
    if (event->kind == EVENT_FRAGMENTATION) event_log_fragmentation(LOG_GC, event);
    if (event->kind != EVENT_EXIT) return;
    log_print(LOG_INFO, LOG_GC | LOG_EXIT, "Heap");
    event_log_space("the ", &event->heap->spaces[0]);
}

size_t free_list_heap_reservation(GcOptions *options) { return ADDRESS_FACTOR * options->max_heap_size; }

void free_list_heap_initialize(GcOptions *options, char *base, void (*on_taken)(Range memory)) {
    size_t reserved = free_list_heap_reservation(options);
    space_initialize(space, "the heap", base, reserved);
    bitmap_initialize(&free_list_heap.live, base, reserved);
    card_table_initialize(base, reserved);
    lists->budget = options->initial_heap_size;
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    report_taken = on_taken;
    events_listen(log_heap);
}
