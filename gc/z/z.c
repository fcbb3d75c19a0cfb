// ZGC, in its generational form (Yang and Wrigstad, "Deep Dive into ZGC", 2022, and JEP 439): objects are marked and
// moved while the program runs, so no pause grows with the heap.
//
// The problem. Once an object has moved, the heap is full of references to its old place, and correcting them all takes
// as long as a trace. A running program must never use one.
//
// The idea. Each reference in the heap carries a few extra bits, its *colour*, and a *load barrier* tests them whenever
// the program reads it. A pause only changes which colour is good. That makes every reference suspect at once, without
// touching any. Whoever next reads a bad one looks up where its object is now, moves the object if that is still to do,
// and writes the good reference back: the slot *heals itself*. The next marking heals all that the program has not
// read.
//
// The heap is made of pages, each young or old. A small page holds many objects, and a large one, a run of regions,
// holds one that never moves. A minor collection is a cycle of the young generation. A major one is that and then a
// cycle of the old generation, during whose marking further minor ones may run.
//
// Invariants:
//   - The program only ever holds an object's present address. A slot may hold a former one, and then has a bad colour.
//   - An old slot that refers to a young object is in the remembered set.
//   - While marking, all that was reachable at its start is marked, reachable from a grey object, or in the SATB log.
//
// This file decides which collection to run. Read colours.h and barriers.c next. The phases are listed in z_run_young
// and z_run_old, in generations.c.
#include "gc/heap/sizing.h"
#include "gc/z/generations.h"
#include "gc/z/remembered.h"
#include "gc/z/z_log.h"
#include "support/clock.h"

// Large pages never move, so they need more addresses than memory to be sure of a long enough gap.
enum { RESERVATION_FACTOR = 4 };

// A major collection is cheap when the minor ones since the last have taken this many times as long, and are this many.
enum { PROACTIVE_RATIO = 10 };

ZParts z;

static struct {
    size_t old_size; // After it.
    int64_t old_time;
    int64_t minor_time; // Since.
    unsigned minor_count;
} last_major;

// ---- The two collections ----

static void collect_minor(Cycle cycle) {
    cycle.work = WORK_MINOR;
    Interval whole =
        interval_begin(EVENT_COLLECTION_START, cycle.id, cycle.work, "Minor Collection", cycle.request.cause);
    z_run_young(&(ZCycle){cycle, .generation = YOUNG}, "y: Young Generation");
    last_major.minor_time += clock_monotonic() - whole.start;
    last_major.minor_count++;
    interval_end(&whole);
}

static void collect_minor_if_needed(void) {
    Request request;
    if (allocator_wants_usual(&z.allocator, &request))
        collect_minor((Cycle){&z.allocator.driver, pause_next_id(), .request = request});
}

static size_t old_size(void) { return region_heap_snapshot(&z.heap).spaces[SPACE_OLD].usage.used; }

// A young object is a root to the old marking, and its referent is strong. So a collection that must find all garbage
// first empties the young generation.
static void collect_major(Cycle cycle, bool finds_all) {
    Interval whole =
        interval_begin(EVENT_COLLECTION_START, cycle.id, cycle.work, "Major Collection", cycle.request.cause);
    if (finds_all) z_run_young(&(ZCycle){cycle, YOUNG, .promotes_all = true}, "Y: Young Generation (Promote All)");
    z_run_young(&(ZCycle){cycle, YOUNG, .starts_old = true},
                finds_all ? "Y: Young Generation (Collect Roots)" : "Y: Young Generation");

    int64_t old_start = clock_monotonic();
    last_major.minor_time = 0;
    z_run_old(&(ZCycle){cycle, OLD, .take_turn = collect_minor_if_needed});
    last_major.old_time = clock_monotonic() - old_start - last_major.minor_time;
    last_major.old_size = old_size();
    last_major.minor_time = last_major.minor_count = 0;
    interval_end(&whole);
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

static void collect(Cycle *cycle) {
    Request request = cycle->request;
    if (request.scope == COLLECT_FULL || request.effort > EFFORT_USUAL) return collect_major(*cycle, true);
    if (request.scope == COLLECT_YOUNG) return collect_minor(*cycle);
    if (request.cause == GC_CAUSE_STRESS)
        return last_major.minor_count > 0 ? collect_major(*cycle, false) : collect_minor(*cycle);
    if (request.cause == GC_CAUSE_WARMUP || old_has_grown()) return collect_major(*cycle, false);
    if (request.cause != GC_CAUSE_ALLOCATION_RATE || !major_is_cheap()) return collect_minor(*cycle);
    cycle->request.cause = GC_CAUSE_PROACTIVE;
    collect_major(*cycle, false);
}

// ---- The plan ----

static size_t reservation(GcOptions *options) {
    options->use_compressed_oops = false;
    return RESERVATION_FACTOR * options->max_heap_size;
}

// An object's age is that of its page.
static void label_page(HeapPart *page) {
    if (region_of(regions, page->start)->kind == REGION_FREE) return;
    page->age = z.heap.ages[region_index_of(regions, page->start)];
    page->is_young = page->age != AGE_OLD;
    page->name = page->is_young ? "young" : "old";
}

static Object *allocate(Mutator *mutator, size_t size) { return allocator_allocate(&z.allocator, mutator, size); }
static HeapSnapshot snapshot(void) { return region_heap_snapshot(&z.heap); }

static BarrierSet initialize(GcOptions *options) {
    sizing_check_generation_options(options);
    region_heap_initialize(&z.heap, options);
    allocator_initialize(&z.allocator, &z.heap, options, collect);
    remembered_initialize();
    z_generations_initialize(options);
    return z_barriers_initialize();
}

const Collector z_collector = {
    .name = "Z",
    .races_with_program = true,
    .title = "The Z Garbage Collector",
    .respects_pins = true,
    .tuning_flags = TUNING_FLAGS(CONCURRENT_ALLOCATOR_FLAGS, "MaxTenuringThreshold"),
    .description = &z_description,
    .log = z_log,
    .driver = &z.allocator.driver,
    .regions = &z.heap.regions,
    .reservation = reservation,
    .initialize = initialize,
    .allocate = allocate,
    .collect = driver_collect,
    .snapshot = snapshot,
    .label_part = label_page,
    .verify = z_verify,
};
