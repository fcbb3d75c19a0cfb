// ZGC, in its generational form (Yang and Wrigstad, "Deep Dive into ZGC", 2022, and JEP 439): objects are marked and
// moved while the program runs, and a pause only changes the meaning of a few bits.
//
// The heap is made of pages, each young or old. A small page holds many objects, and a large one, a run of regions,
// holds one that never moves. A minor collection is a cycle of the young generation. A major one is that and then a
// cycle of the old generation, during whose marking further minor ones may run.
//
//   - The program only ever holds an object's present address. A slot may hold a former one, and then has a bad colour.
//   - An old slot that refers to a young object is in the remembered set.
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//
// This file decides which collection to run. Read colours.h and barriers.c next, and then generations.c.
#include "gc/heap/sizing.h"
#include "gc/schedule/director.h"
#include "gc/z/generations.h"
#include "gc/z/relocation.h"
#include "gc/z/remembered.h"
#include "gc/z/z_log.h"
#include "support/clock.h"

// Large pages never move, so they need more addresses than memory to be sure of a long enough gap.
enum { RESERVATION_FACTOR = 4 };

// A major collection is cheap when the minor ones since the last have taken this many times as long, and are this many.
enum { PROACTIVE_RATIO = 10 };

static struct {
    size_t old_size; // After it.
    int64_t old_time;
    int64_t minor_time; // Since.
    unsigned minor_count;
} last_major;

// ---- The two collections ----

static void collect_minor(Request request) {
    unsigned id = pause_next_id();
    Stretch whole = cycle_begin_stretch(EVENT_COLLECTION_START, id, "Minor Collection", request.cause);
    z_run_young(&(ZCycle){{id, "y: ", NULL}, .generation = YOUNG}, "y: Young Generation");
    last_major.minor_time += clock_monotonic() - whole.start;
    last_major.minor_count++;
    cycle_end_stretch(&whole);
}

static void collect_minor_if_needed(void) {
    Request request;
    if (director_wants_usual(&request)) collect_minor(request);
}

static size_t old_size(void) { return region_heap_snapshot().spaces[SPACE_OLD].usage.used; }

// A young object is a root to the old marking, and its referent is strong. So a collection that must find all garbage
// first empties the young generation.
static void collect_major(Request request, bool finds_all) {
    unsigned id = pause_next_id();
    Stretch whole = cycle_begin_stretch(EVENT_COLLECTION_START, id, "Major Collection", request.cause);
    bool is_last_resort = request.effort == EFFORT_LAST_RESORT;
    if (finds_all)
        z_run_young(&(ZCycle){{id, "Y: ", NULL}, YOUNG, .promotes_all = true}, "Y: Young Generation (Promote All)");
    z_run_young(
        &(ZCycle){{id, "Y: ", NULL}, YOUNG, .starts_old = true, .clears_all_soft = request_clears_all_soft(request)},
        finds_all ? "Y: Young Generation (Collect Roots)" : "Y: Young Generation");

    int64_t old_start = clock_monotonic();
    last_major.minor_time = 0;
    z_run_old(
        &(ZCycle){{id, "O: ", NULL}, OLD, .is_last_resort = is_last_resort, .take_turn = collect_minor_if_needed});
    last_major.old_time = clock_monotonic() - old_start - last_major.minor_time;
    last_major.old_size = old_size();
    last_major.minor_time = last_major.minor_count = 0;
    cycle_end_stretch(&whole);
}

// ---- Choosing ----

// It has taken a quarter of the room that the last major collection left.
static bool old_has_grown(void) {
    size_t size = old_size(), capacity = gc_usage().committed;
    return size > last_major.old_size && size - last_major.old_size > (capacity - last_major.old_size) / 4;
}

// Only a major collection clears references and unloads classes, so one runs whenever it would hardly be noticed.
static bool major_is_cheap(void) {
    return last_major.minor_count >= PROACTIVE_RATIO && last_major.minor_time > PROACTIVE_RATIO * last_major.old_time;
}

static void collect(Request request) {
    if (request.scope == COLLECT_FULL || request.effort > EFFORT_USUAL) return collect_major(request, true);
    if (request.scope == COLLECT_YOUNG) return collect_minor(request);
    if (request.cause == GC_CAUSE_STRESS)
        return last_major.minor_count > 0 ? collect_major(request, false) : collect_minor(request);
    if (request.cause == GC_CAUSE_WARMUP || old_has_grown()) return collect_major(request, false);
    if (request.cause == GC_CAUSE_ALLOCATION_RATE && major_is_cheap())
        return collect_major((Request){.cause = GC_CAUSE_PROACTIVE}, false);
    collect_minor(request);
}

// ---- The plan ----

static size_t reservation(GcOptions *options) {
    options->use_compressed_oops = false;
    return RESERVATION_FACTOR * options->max_heap_size;
}

// An object's age is that of its page.
static void label_page(HeapPart *page) {
    if (region_of(page->start)->kind == REGION_FREE) return;
    page->age = region_heap.ages[region_index_of(page->start)];
    page->is_young = page->age != AGE_OLD;
    page->name = page->is_young ? "young" : "old";
}

static BarrierSet initialize(GcOptions *options, char *base) {
    sizing_check_generation_options(options);
    director_initialize(options, collect);
    region_heap_initialize(options, (Range){base, base + reservation(options)});
    remembered_initialize();
    relocation_initialize();
    z_generations_initialize(options);
    events_listen(z_log);
    return z_barriers_initialize();
}

const Collector z_collector = {
    .name = "Z",
    .title = "The Z Garbage Collector",
    .respects_pins = true,
    .tuning_flags = " ConcGCThreads MaxTenuringThreshold GCStressConcurrent ",
    .description = &z_description,
    .reservation = reservation,
    .initialize = initialize,
    .allocate = director_allocate,
    .collect = director_collect,
    .snapshot = region_heap_snapshot,
    .label_part = label_page,
    .verify = z_verify,
};
