#include "gc/trace/region_compaction.h"

// What each region will hold, from the first on. A humongous object's whole size stands at its first region.
typedef struct {
    Regions *regions;
    struct Contents {
        size_t size;
        bool is_humongous;
    } * contents;
    size_t next_unused;
    struct Contents *filling; // Where small objects are going.
} Packing;

static char *start_of(const Packing *packing, const struct Contents *contents) {
    return packing->regions->all[contents - packing->contents].space.start;
}

// Humongous objects slide too, so the free regions end up side by side. A pinned array holds its region in place from
// the start, so the packing skips ahead to there.
static char *place(char *source, size_t live, bool is_pinned, void *context) {
    Packing *packing = context;
    const Regions *regions = packing->regions;
    bool is_humongous = region_of(regions, source)->kind == REGION_HUMONGOUS;
    bool starts_pinned_region = is_pinned && source == region_of(regions, source)->space.start;
    if (starts_pinned_region) packing->next_unused = region_index_of(regions, source);
    struct Contents *contents = packing->filling;
    if (is_humongous || starts_pinned_region || !contents || contents->size + live > regions->region_size) {
        contents = &packing->contents[packing->next_unused];
        contents->is_humongous = is_humongous;
        packing->next_unused += regions_needed(regions, live);
        if (!is_humongous) packing->filling = contents;
    }
    contents->size += live;
    return start_of(packing, contents) + contents->size - live;
}

static void assign_regions(const Packing *packing, RegionKind kind) {
    const Regions *regions = packing->regions;
    for (size_t i = 0; i < regions->touched; i += MAX(regions_needed(regions, packing->contents[i].size), 1)) {
        Region *region = &regions->all[i];
        struct Contents contents = packing->contents[i];
        if (contents.is_humongous) {
            regions_assign_humongous(region, contents.size);
        } else {
            region_set_kind(region, contents.size > 0 ? kind : REGION_FREE);
            space_set_top(&region->space, region->space.start + contents.size);
        }
    }
}

void region_compaction_run(Regions *regions, Compactor *compactor, Pause *pause, RegionKind kind) {
    pause_phase(pause, "Phase 2: Prepare compaction");
    Packing packing = {regions, .contents = allocate_zeroed(regions->touched, sizeof(struct Contents))};
    FOR_EACH_REGION(region, regions) {
        if (region->kind != REGION_CONTINUED) compactor_add(compactor, region_contents(region));
    }
    compactor->pin_span = regions->region_size;
    compactor_place(compactor, place, &packing);
    compactor_compute_addresses(compactor);
    pause_phase(pause, "Phase 3: Adjust pointers");
    compactor_adjust_pointers(compactor);
    pause_phase(pause, "Phase 4: Compact heap");
    compactor_move_objects(compactor);
    assign_regions(&packing, kind);
    free(packing.contents);
}
