// The last resort: mark the whole heap with the world stopped, and slide all live objects into the lowest regions.
#include "gc/g1/pauses.h"
#include "gc/g1/policy.h"
#include "gc/parts/compactor.h"
#include "gc/parts/pause.h"

static Compactor compactor;

// What each region will hold, from the first on. A humongous object's whole size stands at its first region.
typedef struct {
    struct Contents {
        size_t size;
        bool is_humongous;
    } * contents;
    size_t next_unused;
    struct Contents *filling; // Where small objects are going.
} Packing;

static char *start_of(const Packing *packing, const struct Contents *contents) {
    return regions.all[contents - packing->contents].space.start;
}

// Humongous objects slide too, so the free regions end up side by side.
static char *place(char *source, size_t live, void *context) {
    Packing *packing = context;
    bool is_humongous = region_of(source)->kind == REGION_HUMONGOUS;
    struct Contents *contents = packing->filling;
    if (is_humongous || !contents || contents->size + live > regions.region_size) {
        contents = &packing->contents[packing->next_unused];
        contents->is_humongous = is_humongous;
        packing->next_unused += regions_needed(live);
        if (!is_humongous) packing->filling = contents;
    }
    contents->size += live;
    return start_of(packing, contents) + contents->size - live;
}

// The references to a humongous object are no longer known, so it loses its remembered set.
static void assign_regions(const Packing *packing) {
    card_table_set(regions.base, regions.base + (regions.touched << regions.shift), CARD_CLEAN);
    remembered_sets_clear_groups();
    young_pause_retire_old_region();
    for (size_t i = 0; i < regions.touched; i += MAX(regions_needed(packing->contents[i].size), 1)) {
        Region *region = &regions.all[i];
        struct Contents contents = packing->contents[i];
        if (contents.is_humongous) {
            regions_assign_humongous(region, contents.size);
            region_set_flags(region, 0);
        } else {
            region_set_kind(region, contents.size > 0 ? REGION_OLD : REGION_FREE);
            space_set_top(&region->space, region->space.start + contents.size);
        }
    }
}

void full_pause(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin("Pause Full", cause);
    pause_workers(&pause, compactor.worker_count, "full compaction");
    marking_cycle_abort();
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&g1_marker, clear_all_soft);

    pause_phase(&pause, "Phase 2: Prepare compaction");
    Packing packing = {.contents = allocate_zeroed(regions.touched, sizeof(struct Contents))};
    FOR_EACH_REGION(region) {
        if (region->kind != REGION_CONTINUED) compactor_add(&compactor, region_contents(region));
    }
    compactor_place(&compactor, place, &packing);
    compactor_compute_addresses(&compactor);
    pause_phase(&pause, "Phase 3: Adjust pointers");
    compactor_adjust_pointers(&compactor);
    pause_phase(&pause, "Phase 4: Compact heap");
    compactor_move_objects(&compactor);

    pause_phase(&pause, "Phase 5: Reset Metadata");
    assign_regions(&packing);
    free(packing.contents);
    policy_record_full();
    references_advance_clock();
    pause_end(&pause, true);
}

void full_pause_initialize(const GcOptions *options) {
    compactor_initialize(&compactor, &regions.bitmap, options->max_heap_size, (unsigned)options->parallel_gc_threads);
}
