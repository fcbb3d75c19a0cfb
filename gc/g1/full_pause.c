// The last resort: mark the whole heap with the world stopped, and slide all live objects into the lowest regions.
#include "gc/g1/pauses.h"
#include "gc/g1/policy.h"
#include "gc/trace/region_compaction.h"

static Compactor compactor;

// The references to a humongous object are no longer known, so it loses its remembered set.
static void reset_metadata(void) {
    card_table_set(regions->base, regions_touched(regions).end, CARD_CLEAN);
    remembered_sets_clear_groups();
    young_pause_retire_old_region();
    FOR_EACH_REGION(region, regions) region_set_flags(region, 0);
}

void full_pause(GcCause cause, bool clear_all_soft) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", cause);
    pause_workers(&pause, compactor.worker_count, "full compaction");
    marking_cycle_abort();
    pause_phase(&pause, "Phase 1: Mark live objects");
    marker_mark_live(&g1_marker, clear_all_soft);
    region_compaction_run(regions, &compactor, &pause, REGION_OLD);
    pause_phase(&pause, "Phase 5: Reset Metadata");
    reset_metadata();
    policy_record_full(cause);
    references_advance_clock();
    pause_end(&pause);
}

void full_pause_initialize(const GcOptions *options) {
    compactor_initialize(&compactor, &regions->bitmap, (unsigned)options->parallel_gc_threads);
}
