// G1, garbage first (Detlefs, Flood, Heller and Printezis, 2004): pauses of a chosen length, in a heap of any size.
//
// The heap is cut into regions, and a pause evacuates only as many as it has time for: always the young ones, and after
// a concurrent marking also the old ones that hold the most garbage. So the old generation is compacted a piece at a
// time, and the whole heap at once only as a last resort.
//
//     young, young, ..., concurrent start | young pauses during the marking | prepare mixed, mixed, mixed, ... | young
//
// Between pauses:
//   - An old slot that refers to a young object lies on a dirty card.
//   - One that refers into a region with a remembered set lies on a dirty card, or on a card in that set.
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//   - An object of over half a region is humongous. It has whole regions to itself, and no young pause moves it.
//
// This file allocates, and decides which pause to run. The pauses are in young_pause.c, marking_cycle.c and
// full_pause.c.
#include "gc/collector.h"
#include "gc/g1/g1_log.h"
#include "gc/g1/pauses.h"
#include "gc/g1/policy.h"
#include "gc/heap/sizing.h"
#include "gc/heap/tlab.h"
#include "gc/schedule/slow_path.h"
#include "gc/schedule/workers.h"
#include "gc/trace/verifier.h"
#include "support/log.h"

static Region *eden; // The region that TLABs come from, or NULL.
static size_t tlab_size;
static bool overflowed; // Whether the last pause was a full one that left no region free.

// ---- Collecting ----

static void collect_young(GcCause cause, bool marking_requested) {
    eden = NULL;
    overflowed = false;
    young_pause(cause, marking_requested);
}

static void collect_full(GcCause cause, bool clear_all_soft) {
    eden = NULL;
    full_pause(cause, clear_all_soft);
    overflowed = regions.counts[REGION_FREE] == 0;
}

static void collect_on_request(GcCause cause, CollectionScope scope) {
    if (scope == COLLECT_FULL)
        collect_full(cause, cause == GC_CAUSE_METADATA_CLEAR_SOFT);
    else
        collect_young(cause, scope == COLLECT_CONCURRENT);
}

static void collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    slow_path_collect(collect_on_request, mutator, cause, scope);
}

// ---- Allocating ----

static Object *allocate_in_eden(Mutator *mutator, size_t size) {
    Region *region = LOAD_ACQUIRE(&eden);
    return region ? tlab_allocate(mutator, &region->space, tlab_size, size) : NULL;
}

static Object *allocate_humongous(Mutator *mutator, size_t size) {
    Region *first = regions_take_humongous(size);
    if (!first) return NULL;
    Object *object = (Object *)first->space.start;
    space_zero(mutator, regions_to_zero(first));
    card_table_record_object(object, size);
    policy_count_humongous(regions_needed(size));
    log_print(LOG_DEBUG, LOG_GC | LOG_HUMONGOUS, "Humongous object of %zu bytes in %zu regions from region %td", size,
              regions_needed(size), region_of(object) - regions.all);
    return object;
}

// With no region left for eden, the unused ends of old ones will do. A program that has been refused a large object
// then still has room to handle the error.
static Object *allocate_in_old(Mutator *mutator, size_t size) {
    static size_t next; // The search goes on where it last found room.
    for (size_t tried = 0; tried < regions.touched; tried++, next = (next + 1) % regions.touched) {
        Region *region = &regions.all[next];
        char *memory = region->kind == REGION_OLD ? space_allocate(mutator, &region->space, size) : NULL;
        if (!memory) continue;
        card_table_record_object(memory, size);
        return (Object *)memory;
    }
    return NULL;
}

// The caller has the heap's lock.
static Object *allocate_in_new_regions(Mutator *mutator, size_t size) {
    if (regions_is_humongous(size)) return allocate_humongous(mutator, size);
    if (overflowed) return allocate_in_old(mutator, size);
    Object *object = allocate_in_eden(mutator, size); // Another thread may have added a region during the wait.
    Region *region = !object && regions.counts[REGION_EDEN] < policy_eden_target() ? regions_take(REGION_EDEN) : NULL;
    if (!region) return object;
    object = tlab_allocate(mutator, &region->space, tlab_size, size);
    STORE_RELEASE(&eden, region);
    return object;
}

// Humongous objects fill old memory without any young pause, so their allocation has to ask for one.
static bool must_collect_first(size_t size) {
    if (!regions_is_humongous(size)) return false;
    size_t count = regions_needed(size);
    return policy_wants_marking(count) ||
           (regions_in_use() + count > regions.capacity && regions.counts[REGION_HUMONGOUS] > 0);
}

static Object *allocate_without_collecting(Mutator *mutator, size_t size) {
    return must_collect_first(size) ? NULL : allocate_in_new_regions(mutator, size);
}

static Object *allocate_after_young(Mutator *mutator, size_t size) {
    bool humongous = regions_is_humongous(size);
    collect_young(humongous ? GC_CAUSE_G1_HUMONGOUS_ALLOCATION : GC_CAUSE_G1_EVACUATION,
                  humongous && policy_wants_marking(regions_needed(size)));
    return allocate_in_new_regions(mutator, size);
}

static Object *allocate_after_full(Mutator *mutator, size_t size, bool clear_all_soft) {
    collect_full(GC_CAUSE_G1_COMPACTION, clear_all_soft);
    return allocate_in_new_regions(mutator, size);
}

static const SlowPath slow_path = {allocate_without_collecting, allocate_after_young, allocate_after_full,
                                   &g1_marker.references};

static Object *allocate(Mutator *mutator, size_t size) {
    regions_prepare(policy_regions_for_copies());
    Object *object = regions_is_humongous(size) ? NULL : allocate_in_eden(mutator, size);
    return LIKELY(object) ? object : slow_path_allocate(&slow_path, mutator, size);
}

// ---- The plan ----

static void verify(void) {
    VerifiedHeap heap = {.reserved = {regions.base, regions.base + gc_options.max_heap_size},
                         .areas = &g1_heap.areas,
                         .is_remembered = remembered_sets_contain};
    FOR_EACH_REGION(region) {
        if (region->kind == REGION_FREE || region->kind == REGION_CONTINUED) continue;
        VECTOR_PUSH(&heap.spaces, (VerifiedSpace){region->space.name, region_contents(region), !region_is_young(region),
                                                  region_unswept(region)});
    }
    verifier_check(&heap);
}

static void check_pause_options(GcOptions *options) {
    if (!options->gc_pause_interval_millis) options->gc_pause_interval_millis = options->max_gc_pause_millis + 1;
    if (options->gc_pause_interval_millis <= options->max_gc_pause_millis)
        fail("-XX:GCPauseIntervalMillis is %lu, and must be from %lu, one more than MaxGCPauseMillis, to %d",
             options->gc_pause_interval_millis, options->max_gc_pause_millis + 1, INT32_MAX);
}

static BarrierSet initialize(GcOptions *options, char *base) {
    check_pause_options(options);
    sizing_check_generation_options(options);
    workers_choose_count(options);
    options->conc_gc_threads = 1;
    g1_heap_initialize(options, base);
    remembered_sets_initialize();
    policy_initialize(options);
    young_pause_initialize(options);
    marking_cycle_initialize(options);
    full_pause_initialize(options);
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    events_listen(g1_log);
    return BARRIER_STORE_CARD | BARRIER_STORE_SNAPSHOT | BARRIER_WEAK_SNAPSHOT;
}

const Collector g1_collector = {
    .name = "G1",
    .title = "G1",
    .respects_pins = true,
    .tuning_flags =
        " NewSize MaxNewSize NewRatio SurvivorRatio MaxTenuringThreshold ParallelGCThreads G1HeapRegionSize "
        "MaxGCPauseMillis GCPauseIntervalMillis InitiatingHeapOccupancyPercent GCStressConcurrent ",
    .description = &g1_description,
    .reservation = g1_heap_choose_size,
    .initialize = initialize,
    .allocate = allocate,
    .collect = collect,
    .snapshot = g1_heap_snapshot,
    .verify = verify,
};
