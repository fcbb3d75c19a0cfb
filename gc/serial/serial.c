// Serial: two generations, collected by one thread while the world is stopped (Ungar, "Generation Scavenging", 1984).
// Read this collector first; most of the others are variations on it.
//
// The idea. Most objects die young. So new objects are kept apart, in *eden*, and when that is full a young collection
// copies the few that are still alive into a *survivor space*. It never looks at a dead object, so its cost follows the
// survivors alone, and eden is empty again afterwards. An object that keeps surviving is *promoted* to the old
// generation, where it is no longer copied each time. Only when that fills is the whole heap collected.
//
// The catch. A young object may be reachable only from an old one, and to read the whole old generation would undo the
// gain. So the write barrier notes where the program stores references, by dirtying a *card*, and a young collection
// treats the slots on dirty cards as roots.
//
// Invariants, between collections:
//   - An old slot that refers to a young object lies on a dirty card.
//   - The mark bitmap is clear, and no header holds a forwarding address.
//   - The survivor space `to` is empty but for pinned arrays, unless live data fills all the other spaces. Then only
//     full collections run.
#include "gc/serial/serial.h"

#include "gc/report/generations_log.h"
#include "gc/schedule/slow_path.h"

// ---- The two algorithms ----

// The young collection copies.
void serial_scavenge(GenerationalHeap *heap, Pause *pause) {
    // 1. The objects to be collected are those in eden and in the survivor space `from`.
    generational_begin_young(heap);
    // 2. Find the old slots that refer to them, on the dirty cards.
    evacuator_scan_cards(&heap->evacuator);
    // 3. Copy all that those slots and the roots reach: to `to` if it is still young, and else to the old generation.
    evacuator_copy(&heap->evacuator);
    // 4. Clear the weak references to what was not copied.
    pause->has_failed = !evacuator_finish(&heap->evacuator);
    // 5. Only garbage is left behind. Empty eden and `from`, and swap the two survivor spaces.
    generational_end_young(heap, pause);
}

bool serial_collect_young(GenerationalHeap *heap, Request request) {
    if (!generations_can_collect_young(&heap->generations, request.size)) return false;
    Pause pause = pause_begin(WORK_MINOR, "Pause Young", request.cause);
    serial_scavenge(heap, &pause);
    pause_end(&pause);
    return !pause.has_failed;
}

// The full collection has no empty space to copy into, so it compacts in place. An object cannot move until every
// reference to it can be corrected, which is why that takes several passes.
void serial_mark_compact(GenerationalHeap *heap, Pause *pause, bool clear_all_soft) {
    pause_phase(pause, "Phase 1: Mark live objects");
    marker_mark_live(&heap->marker, clear_all_soft);

    pause_phase(pause, "Phase 2: Compute new object addresses");
    generational_place(heap);
    compactor_compute_addresses(&heap->compactor);

    pause_phase(pause, "Phase 3: Adjust pointers");
    compactor_adjust_pointers(&heap->compactor);

    pause_phase(pause, "Phase 4: Move objects");
    compactor_move_objects(&heap->compactor);
    generational_end_full(heap, pause);
}

// ---- The plan ----

static GenerationalHeap heap;

static bool collect_young(Request request) { return serial_collect_young(&heap, request); }

static void collect_full(Request request) {
    Pause pause = pause_begin(WORK_FULL, "Pause Full", request.cause);
    serial_mark_compact(&heap, &pause, request_clears_all_soft(request));
    pause_end(&pause);
}

static Object *allocate(Mutator *mutator, size_t size, Attempt attempt) {
    return generations_allocate(&heap.generations, mutator, size, attempt);
}

static BarrierSet initialize(GcOptions *options) { return generational_initialize(&heap, options, 1, 1); }
static HeapSnapshot snapshot(void) { return generations_snapshot(&heap.generations); }
static void verify(void) { generational_verify(&heap); }

static void log_event(const Event *event) {
    generations_log((GenerationNames){"DefNew", "Tenured", "DefNew", "Tenured", LOG_AS_SERIAL}, event);
}

const Collector serial_collector = {
    .name = "Serial",
    .respects_pins = true,
    .scans_recent_roots = true,
    .tuning_flags = TUNING_FLAGS(GENERATIONS_FLAGS),
    .description = GENERATIONS_DESCRIPTION("Eden Space", "Survivor Space", "Tenured Gen", "Copy", "MarkSweepCompact"),
    .log = log_event,
    .initialize = initialize,
    STOPS_THE_WORLD(allocate, collect_young, collect_full, heap.marker.references),
    .snapshot = snapshot,
    .verify = verify,
};
