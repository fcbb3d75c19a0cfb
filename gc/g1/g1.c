// G1, "garbage first" (Detlefs, Flood, Heller and Printezis, 2004): pauses of a chosen length, in a heap of any size.
//
// The idea. Serial's full pause is long because the old generation can only be collected whole. G1 cuts the heap into
// regions, and a pause *evacuates* only as many as it has time for: it copies their live objects out, and the regions
// are free. It always takes the young ones. A marking, which runs beside the program, finds out how much of each old
// region is live, and the following *mixed* pauses also take those with the most garbage, since they free most for
// least work. So the old generation is compacted a piece at a time, and the whole heap at once only as a last resort.
//
//     young, young, ..., concurrent start | young pauses during the marking | prepare mixed, mixed, mixed, ... | young
//
// The catch. To move a region's objects, a pause must find every reference to them without reading the whole heap. A
// region's *remembered set* says where to look: see remembered_sets.h.
//
// Invariants, between pauses:
//   - An old slot that refers to a young object lies on a dirty card.
//   - One that refers into a region with a remembered set lies on a dirty card, or on a card in that set.
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//   - An object of over half a region is *humongous*. It has whole regions to itself, and no young pause moves it.
//
// This file allocates, and decides which pause to run. The phases are listed at the ends of young_pause.c,
// marking_cycle.c and full_pause.c. policy.c decides how much each pause takes on.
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

static bool collect_young(Request request) {
    bool is_for_humongous = regions_is_humongous(regions, request.size);
    bool wants_marking = is_for_humongous && policy_wants_marking(regions_needed(regions, request.size));
    if (request.size > 0) request.cause = is_for_humongous ? GC_CAUSE_HUMONGOUS_ALLOCATION : GC_CAUSE_EVACUATION;
    eden = NULL;
    overflowed = false;
    young_pause(request.cause, wants_marking || request.scope == COLLECT_CONCURRENT);
    return true;
}

static void collect_full(Request request) {
    eden = NULL;
    full_pause(request.size > 0 ? GC_CAUSE_COMPACTION : request.cause, request_clears_all_soft(request));
    overflowed = regions->counts[REGION_FREE] == 0;
}

// ---- Allocating ----

static Object *allocate_in_eden(Mutator *mutator, size_t size) {
    Region *region = LOAD_ACQUIRE(&eden);
    return region ? tlab_allocate(mutator, &region->space, tlab_size, size) : NULL;
}

static Object *allocate_humongous(Mutator *mutator, size_t size) {
    assert(regions_is_humongous(regions, size));
    Region *first = regions_take_humongous(regions, size);
    if (!first) return NULL;
    Object *object = (Object *)first->space.start;
    space_zero(mutator, regions_to_zero(first));
    card_table_record_object(object, size);
    policy_count_humongous(regions_needed(regions, size));
    log_print(LOG_DEBUG, LOG_GC | LOG_HUMONGOUS, "Humongous object of %zu bytes in %zu regions from region %zu", size,
              regions_needed(regions, size), first->index);
    return object;
}

// With no region left for eden, the unused ends of old ones will do. A program that has been refused a large object
// then still has room to handle the error.
static Object *allocate_in_old(Mutator *mutator, size_t size) {
    static size_t next; // The search goes on where it last found room.
    for (size_t tried = 0; tried < regions->touched; tried++, next = (next + 1) % regions->touched) {
        Region *region = &regions->all[next];
        char *memory = region->kind == REGION_OLD ? space_allocate(mutator, &region->space, size) : NULL;
        if (!memory) continue;
        card_table_record_object(memory, size);
        return (Object *)memory;
    }
    return NULL;
}

// The caller has the heap's lock.
static Object *allocate_in_new_regions(Mutator *mutator, size_t size) {
    if (regions_is_humongous(regions, size)) return allocate_humongous(mutator, size);
    if (overflowed) return allocate_in_old(mutator, size);
    Object *object = allocate_in_eden(mutator, size); // Another thread may have added a region during the wait.
    Region *region =
        !object && regions->counts[REGION_EDEN] < policy_eden_target() ? regions_take(regions, REGION_EDEN) : NULL;
    if (!region) return object;
    object = tlab_allocate(mutator, &region->space, tlab_size, size);
    STORE_RELEASE(&eden, region);
    return object;
}

// Humongous objects fill old memory without any young pause, so their allocation has to ask for one.
static bool must_collect_first(size_t size) {
    if (!regions_is_humongous(regions, size)) return false;
    size_t count = regions_needed(regions, size);
    return policy_wants_marking(count) ||
           (regions_in_use(regions) + count > regions->capacity && regions->counts[REGION_HUMONGOUS] > 0);
}

static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    if (attempt == ATTEMPT_LOCKED && must_collect_first(size)) return NULL;
    if (attempt != ATTEMPT_UNLOCKED) return allocate_in_new_regions(mutator, size);
    regions_prepare(regions, policy_regions_for_copies());
    return regions_is_humongous(regions, size) ? NULL : allocate_in_eden(mutator, size);
}

// ---- The plan ----

static void verify(void) {
    VerifiedHeap heap = {.areas = &g1_heap.areas, .is_remembered = remembered_sets_contain};
    FOR_EACH_REGION(region, regions) {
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

static BarrierSet initialize(GcOptions *options) {
    check_pause_options(options);
    sizing_check_generation_options(options);
    unsigned workers = workers_choose_count(options);
    if (!options->conc_gc_threads) options->conc_gc_threads = MAX((workers + 2) / 4, 1);
    g1_heap_initialize(options);
    remembered_sets_initialize();
    policy_initialize(options);
    young_pause_initialize(options);
    marking_cycle_initialize(options);
    full_pause_initialize(options);
    tlab_size = tlab_choose_size(options, options->initial_heap_size);
    gc_barriers.cards.spare_new_objects = true;
    return BARRIER_STORE_CARD | BARRIER_STORE_SNAPSHOT | BARRIER_WEAK_SNAPSHOT;
}

const Collector g1_collector = {
    .name = "G1",
    .respects_pins = true,
    .scans_recent_roots = true,
    .shrinks_after_cycles = true,
    .tuning_flags = TUNING_FLAGS("NewSize", "MaxNewSize", "NewRatio", "SurvivorRatio", "MaxTenuringThreshold",
                                 "ParallelGCThreads", "ConcGCThreads", "G1HeapRegionSize", "MaxGCPauseMillis",
                                 "GCPauseIntervalMillis", "InitiatingHeapOccupancyPercent", "GCStressConcurrent",
                                 SIZING_FLAGS, "GCTimeRatio", "TargetSurvivorRatio", "ExplicitGCInvokesConcurrent",
                                 "G1NewSizePercent", "G1MaxNewSizePercent", "G1PeriodicGCInterval"),
    .description = &g1_description,
    .log = g1_log,
    .driver = &g1_driver,
    .regions = &g1_heap.regions,
    .reservation = g1_heap_choose_size,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_young, collect_full, g1_marker.references),
    .snapshot = g1_heap_snapshot,
    .verify = verify,
};
