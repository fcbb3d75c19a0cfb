#include "gc/g1/g1_heap.h"

#include "gc/heap/memory.h"
#include "gc/heap/sizing.h"

#define SMALLEST_REGION MB
#define LARGEST_REGION (32 * MB)

enum { PREFERRED_REGION_COUNT = 2048 };

G1Heap g1_heap;

size_t g1_heap_choose_size(GcOptions *options) {
    size_t size = options->region_size;
    if (size && (size < SMALLEST_REGION || size > LARGEST_REGION))
        fail("-XX:G1HeapRegionSize is %zu bytes, and must be from %zum to %zum", size, SMALLEST_REGION / MB,
             LARGEST_REGION / MB);
    if (!size) size = MIN(MAX(options->max_heap_size / PREFERRED_REGION_COUNT, SMALLEST_REGION), LARGEST_REGION);
    size = options->region_size = next_power_of_two(size);
    if (options->max_heap_size < 2 * size)
        fail("-XX:G1HeapRegionSize is %zum, and must be from %zum to half of -Xmx, which is %zum", size / MB,
             SMALLEST_REGION / MB, options->max_heap_size / MB);
    options->initial_heap_size = align_up(options->initial_heap_size, size);
    return options->max_heap_size = align_up(options->max_heap_size, size);
}

void region_set_flags(const Region *region, uint8_t flags) { g1_heap.areas.flags[region->index] = flags; }

// The program takes free regions while the marking thread looks for one to scrub, so what that reads is left unwritten.
static void reset_region(Region *region) {
    G1Region *state = g1_region(region);
    if (state->unscrubbed.end) state->unscrubbed = (Range){0};
    if (state->rebuild_end) state->rebuild_end = NULL;
    state->group = NO_GROUP;
    state->referenced = false;
    state->card_count = 0;
    *region_mark_top(region) = NULL;
    bool is_humongous = region->kind == REGION_HUMONGOUS;
    region_set_flags(region, region_is_young(region) ? AREA_YOUNG : is_humongous ? AREA_REMEMBERED : 0);
}

void g1_heap_initialize(const GcOptions *options) {
    regions_initialize(regions, options, options->region_size, reset_region);
    g1_heap.states = memory_reserve_table(regions->max_count * sizeof(G1Region));
    g1_heap.mark_tops = allocate_zeroed(regions->max_count, sizeof(char *));
    areas_initialize(&g1_heap.areas, regions->shift);
    card_table_initialize();
}

void g1_for_each_region(ItemTask *task, void *context) {
    workers_for_each((unsigned)gc_options.parallel_gc_threads, regions->touched,
                     regions->region_size / MARKED_BYTES_PER_UNIT, task, context);
}

void g1_heap_free(Region *region) {
    Range contents = region_contents(region);
    card_table_set(contents.start, contents.end, CARD_CLEAN);
    region_free(region);
}

// A humongous object is charged for the whole of its regions, since nothing else can use the rest.
HeapSnapshot g1_heap_snapshot(void) {
    static const int space_of[] = {[REGION_EDEN] = G1_EDEN,
                                   [REGION_SURVIVOR] = G1_SURVIVOR,
                                   [REGION_OLD] = G1_OLD,
                                   [REGION_HUMONGOUS] = G1_HUMONGOUS,
                                   [REGION_CONTINUED] = G1_HUMONGOUS};
    HeapSnapshot heap = {.space_count = G1_HUMONGOUS + 1, .total.max = regions->max_count << regions->shift};
    size_t in_use = 0;
    FOR_EACH_REGION(region, regions) {
        RegionKind kind = LOAD_RELAXED(&region->kind);
        if (kind == REGION_FREE) continue;
        struct SpaceSnapshot *space = &heap.spaces[space_of[kind]];
        size_t used = kind >= REGION_HUMONGOUS ? regions->region_size : space_used(&region->space);
        space->regions++;
        space->usage.used += used;
        space->usage.committed += regions->region_size;
        heap.total.used += used;
        in_use++;
    }
    heap.total.committed = MAX(LOAD_RELAXED(&regions->capacity), in_use) << regions->shift;
    for (size_t i = 0; i < heap.space_count; i++) {
        heap.spaces[i].start = (uintptr_t)regions->base;
        heap.spaces[i].usage.max = heap.total.max;
    }
    HeapUsage *old = &heap.spaces[G1_OLD].usage;
    old->used += heap.spaces[G1_HUMONGOUS].usage.used;
    old->committed =
        heap.total.committed - heap.spaces[G1_EDEN].usage.committed - heap.spaces[G1_SURVIVOR].usage.committed;
    return heap;
}
