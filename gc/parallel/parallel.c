// Parallel: Serial's two generations and two collections, with each pause shared among several threads, the *workers*.
//
// The idea. While the world is stopped, all processors but one stand idle. Putting them to work shortens the pause, and
// costs the program nothing in between, so of all the collectors this one gets most work done in a given time.
//
// The invariants are Serial's. What is new is how the workers keep busy, and keep out of each other's way:
//   - Cards and chunks of the heap are numbered, and each worker claims the next number.
//   - The shape of the object graph is not known ahead. So in a trace each worker has a worklist of its own, and one
//     that runs out of work steals from another.
//   - Two workers may reach the same object at once. A compare-and-swap on the header decides which of them copies it,
//     and an atomic update of the bitmap which marks it. Each copies into buffers of its own.
//   - In a compaction, a chunk moves only once the chunks that lie where it is going have moved.
#include "gc/report/generations_log.h"
#include "gc/schedule/policy_clock.h"
#include "gc/schedule/slow_path.h"
#include "gc/schedule/workers.h"
#include "gc/serial/serial.h"

static GenerationalHeap heap;
static TimeShare young_time;

// ---- Collecting ----

// The steps are Serial's. The evacuator spreads each over its workers. A young pause costs what survives, however large
// eden is. So if the pauses take too much of the time, eden grows and they come less often.
static bool collect_young(Request request) {
    int64_t start = policy_clock();
    if (!serial_collect_young(&heap, request)) return false;
    time_share_add_pause(&young_time, start, policy_clock());
    bool is_brief = heap.evacuator.copied_young < LITTLE_TO_COPY;
    if (gc_options.use_adaptive_size_policy && request.size > 0 && time_share_misses_goal(&young_time, is_brief))
        generations_enlarge_young(&heap.generations);
    return true;
}

// Several workers soon wait for memory more than they compute. So this compaction reads each object once, where
// Serial's reads it twice: it adjusts the references in a few chunks, and moves those while they are in the cache.
static void mark_compact(Pause *pause, bool clear_all_soft) {
    pause_phase(pause, "Marking Phase");
    marker_mark_live(&heap.marker, clear_all_soft);
    pause_phase(pause, "Summary Phase");
    generational_place(&heap);
    pause_phase(pause, "Forward");
    compactor_compute_addresses(&heap.compactor);
    pause_phase(pause, "Adjust Roots");
    compactor_adjust_roots(&heap.compactor);
    pause_phase(pause, "Compaction Phase");
    compactor_adjust_and_move_objects(&heap.compactor);
    pause_phase(pause, "Post Compact");
    generational_end_full(&heap, pause);
}

static void collect_full(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    bool clear_all_soft = request_clears_all_soft(request);
    gc_options.use_parallel_old_gc ? mark_compact(&pause, clear_all_soft)
                                   : serial_mark_compact(&heap, &pause, clear_all_soft);
    pause_end(&pause);
}

// ---- The plan ----

static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    return generations_allocate(&heap.generations, mutator, size, attempt);
}

static BarrierSet initialize(GcOptions *options) {
    unsigned workers = workers_choose_count(options);
    return generational_initialize(&heap, options, workers, options->use_parallel_old_gc ? workers : 1);
}

static HeapSnapshot snapshot(void) { return generations_snapshot(&heap.generations); }
static void verify(void) { generational_verify(&heap); }

static void log_event(const Event *event) {
    const char *old = gc_options.use_parallel_old_gc ? "ParOldGen" : "PSOldGen";
    generations_log((GenerationNames){"PSYoungGen", old, "PSYoungGen", old, LOG_AS_PARALLEL}, event);
}

const Collector parallel_collector = {
    .name = "Parallel",
    .respects_pins = true,
    .scans_recent_roots = true,
    .tuning_flags = TUNING_FLAGS(GENERATIONS_FLAGS, "ParallelGCThreads", "UseParallelOldGC", "UseAdaptiveSizePolicy",
                                 "GCTimeRatio", "UseGCOverheadLimit"),
    .description =
        GENERATIONS_DESCRIPTION("PS Eden Space", "PS Survivor Space", "PS Old Gen", "PS Scavenge", "PS MarkSweep"),
    .log = log_event,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_young, collect_full, heap.marker.references),
    .snapshot = snapshot,
    .verify = verify,
};
