// Parallel: Serial's two generations and two collections, with each pause shared among several workers.
//
// The invariants are Serial's. What is new is how the workers keep out of each other's way:
//   - Cards and chunks of the heap are numbered, and each worker claims the next number.
//   - In a trace each has a worklist of its own, and one that runs dry steals from another.
//   - Each copies into buffers of its own. A compare-and-swap on the header decides who copies an object, and an atomic
//     update of the bitmap who marks it.
//   - In a compaction, a chunk moves once the chunks that lie where it is going have moved.
//
// Several workers soon wait for memory, so the compaction reads each object once: it adjusts the references in a few
// chunks, and moves those chunks while they are in the cache.
#include "gc/report/generations_log.h"
#include "gc/schedule/workers.h"
#include "gc/trace/generational.h"

static const FullPhaseNames phase_names = {
    .mark = "Marking Phase",
    .place = "Summary Phase",
    .compute_addresses = "Forward",
    .adjust = "Adjust Roots",
    .move = "Compaction Phase",
    .finish = "Post Compact",
};

static BarrierSet initialize(GcOptions *options, char *base) {
    unsigned workers = workers_choose_count(options);
    bool parallel_old = options->use_parallel_old_gc;
    const char *old = parallel_old ? "ParOldGen" : "PSOldGen";
    generations_log_start((GenerationNames){"PSYoungGen", old, "PSYoungGen", old, LOG_AS_PARALLEL});
    GenerationalPlan plan = {
        .young_workers = workers,
        .full_workers = parallel_old ? workers : 1,
        .phase_names = parallel_old ? &phase_names : &numbered_phase_names,
        .compacts_in_one_pass = parallel_old,
    };
    return generational_initialize(plan, options, base);
}

const Collector parallel_collector = {
    .name = "Parallel",
    .title = "Parallel",
    .respects_pins = true,
    .tuning_flags = GENERATIONAL_FLAGS "ParallelGCThreads UseParallelOldGC ",
    .description = GENERATIONAL_DESCRIPTION("PS Eden Space", "PS Survivor Space", "PS Old Gen", "PS Scavenge",
                                            "PS MarkSweep", "Pause Full"),
    .initialize = initialize,
    .collect = generational_collect,
    GENERATIONAL_FUNCTIONS,
};
