#include "gc/z/generations.h"

#include "gc/heap/memory.h"
#include "gc/schedule/director.h"
#include "gc/trace/satb.h"
#include "gc/trace/snapshot_marking.h"
#include "gc/trace/trace_verifier.h"
#include "gc/z/relocation.h"
#include "gc/z/remembered.h"
#include "support/clock.h"

// The old marking looks this often whether a young cycle is needed.
#define OLD_MARKING_TURN NANOS_PER_MILLI

// A page is relocated if at most this percentage of it is live.
enum { SPARSE_PERCENT = 75, LAST_RESORT_PERCENT = 97 };

enum { DEFAULT_TENURING_THRESHOLD = 3 };

static Marker markers[GENERATION_COUNT];
static uint32_t *object_counts; // By page.
static Marker *old_marking;     // NULL unless it is under way.
static const Marker *ended_marker;
static unsigned tenuring_threshold;

static ZCycle *z_cycle(Cycle *cycle) { return (ZCycle *)cycle; }
static Marker *marker_of(Cycle *cycle) { return &markers[z_cycle(cycle)->generation]; }

// ---- Marking ----

static Object *refresh_root(Object **root, RootKind kind) {
    return root_kind_is_encoded(kind) ? coloured_refresh((HeapSlot *)root) : *root;
}

// The log serves both markings.
static void log_root(Object **root, RootKind kind, UNUSED void *context) { satb_keep_alive(refresh_root(root, kind)); }

static void shade_young_root(Object **root, RootKind kind, UNUSED void *context) {
    marker_shade(&markers[YOUNG], refresh_root(root, kind));
}

static bool start_marking(Cycle *cycle) {
    const ZCycle *young = z_cycle(cycle);
    pause_verify_before(cycle->pause);
    pause_announce_roots(cycle->pause);
    colours_swap(COLOURS_STORED);
    remembered_swap();
    uint64_t epoch = region_heap_next_epoch();
    relocation_close_targets(YOUNG);
    snapshot_marking_begin(&markers[YOUNG], FIRST_EPOCH, epoch, false);
    markers[YOUNG].references.discovering = false;
    markers[YOUNG].dates.logs_others = young->starts_old;
    if (young->starts_old) {
        relocation_close_targets(OLD);
        old_marking = &markers[OLD];
        snapshot_marking_begin(old_marking, STAMP_OLD, STAMP_OLD | epoch, young->clears_all_soft);
    }
    host_defer_thread_roots(log_root);
    return true;
}

static void mark_young(UNUSED Cycle *cycle) { snapshot_marking_run(&markers[YOUNG], old_marking, INT64_MAX); }

// To the young generation, weak roots and the classes that may die are as strong as any.
static void mark_young_from_roots(Cycle *cycle) {
    host_finish_thread_roots();
    host_visit_global_roots(log_root, NULL);
    host_visit_unloadable_roots(shade_young_root, NULL);
    host_visit_weak_roots(shade_young_root, NULL);
    remembered_scan(&markers[YOUNG]);
    mark_young(cycle);
}

// After a young cycle the old marking goes on for as long as that took, so that it cannot be starved.
static void mark_old(Cycle *cycle) {
    int64_t turn = OLD_MARKING_TURN;
    while (!snapshot_marking_run(&markers[OLD], NULL, clock_monotonic() + turn)) {
        int64_t start = clock_monotonic();
        z_cycle(cycle)->take_turn();
        turn = MAX(clock_monotonic() - start, OLD_MARKING_TURN);
    }
}

static bool end_marking(Cycle *cycle) {
    if (!snapshot_marking_try_end(marker_of(cycle))) return false;
    ended_marker = marker_of(cycle);
    if (ended_marker == old_marking) old_marking = NULL;
    pause_verify_after(cycle->pause);
    ended_marker = NULL;
    return true;
}

static void finish_marking(Cycle *cycle, void (*mark)(Cycle *cycle)) {
    while (!cycle_pause(cycle, "Pause Mark End", z_cycle(cycle)->generation == YOUNG ? "MarkEndYoung" : "MarkEndOld",
                        end_marking))
        cycle_phase(cycle, "Concurrent Mark Continue", mark);
}

static void process_non_strong(UNUSED Cycle *cycle) {
    snapshot_marking_settle_references(&markers[OLD]);
    snapshot_marking_unload_classes(&markers[OLD]);
}

// ---- Selecting ----

static void drop_tables(Cycle *cycle) { relocation_drop_tables(z_cycle(cycle)->generation); }

static unsigned next_age(const ZCycle *cycle, const Region *page) {
    unsigned age = region_heap.ages[region_index(page)] + 1U;
    return cycle->promotes_all || age > tenuring_threshold ? AGE_OLD : age;
}

static void report_ages(const ZCycle *cycle, const Marker *marker) {
    AgeTable ages = {.threshold = tenuring_threshold, .is_fixed = true};
    FOR_EACH_REGION(page) {
        if (region_is_covered(page, marker) && next_age(cycle, page) < AGE_OLD)
            ages.bytes[next_age(cycle, page)] += page->live;
    }
    events_emit(&(Event){.kind = EVENT_AGES, .id = cycle->cycle.id, .ages = &ages});
}

// A page that has gone into the relocation set is left with no count.
static void select_pages(Cycle *base) {
    static RegionList sparse;
    const ZCycle *cycle = z_cycle(base);
    const Marker *marker = marker_of(base);
    region_heap_find_sparse(marker, cycle->is_last_resort ? LAST_RESORT_PERCENT : SPARSE_PERCENT, &sparse);
    if (cycle->generation == YOUNG) report_ages(cycle, marker);
    for (size_t i = 0; i < sparse.count; i++) {
        uint32_t *count = &object_counts[region_index(sparse.items[i])];
        relocation_add_page(cycle->generation, sparse.items[i], *count, next_age(cycle, sparse.items[i]));
        *count = 0;
    }
    FOR_EACH_REGION(page) {
        if (!region_is_covered(page, marker)) continue;
        if (cycle->generation == OLD) remembered_forget_dead(page);
        uint32_t *count = &object_counts[region_index(page)];
        if (*count > 0) relocation_keep_page(cycle->generation, page, next_age(cycle, page));
        *count = 0;
        if (page->live == 0) director_free(page);
    }
}

// ---- Relocating ----

static Generation relocating;

// A Root has a colour, and is healed when it is next read.
static void forward_root(Object **root, RootKind kind, UNUSED void *context) {
    if (!root_kind_is_encoded(kind)) *root = relocation_forward(relocating, *root);
}

static bool start_relocating(Cycle *cycle) {
    relocating = z_cycle(cycle)->generation;
    relocation_spare_pinned(relocating);
    colours_swap(colours_of(relocating));
    host_defer_thread_roots(forward_root);
    return true;
}

static void relocate(UNUSED Cycle *cycle) {
    host_finish_thread_roots();
    relocation_run(relocating);
}

static void select_and_relocate(Cycle *cycle) {
    cycle_phase(cycle, "Concurrent Reset Relocation Set", drop_tables);
    cycle_phase(cycle, "Concurrent Select Relocation Set", select_pages);
    cycle_pause(cycle, "Pause Relocate Start",
                z_cycle(cycle)->generation == YOUNG ? "RelocateStartYoung" : "RelocateStartOld", start_relocating);
    cycle_phase(cycle, "Concurrent Relocate", relocate);
}

// ---- The cycles ----

void z_run_young(ZCycle *young, const char *title) {
    Cycle *cycle = &young->cycle;
    Stretch whole = cycle_begin_stretch(EVENT_GENERATION_START, cycle->id, title, GC_CAUSE_NONE);
    director_cycle_begins();
    if (young->starts_old)
        cycle_pause(cycle, "Pause Mark Start (Major)", "MarkStartYoungAndOld", start_marking);
    else
        cycle_pause(cycle, "Pause Mark Start", "MarkStartYoung", start_marking);
    cycle_phase(cycle, "Concurrent Mark", mark_young_from_roots);
    finish_marking(cycle, mark_young);
    select_and_relocate(cycle);
    director_cycle_ends();
    cycle_end_stretch(&whole);
}

void z_run_old(ZCycle *old) {
    Cycle *cycle = &old->cycle;
    Stretch whole = cycle_begin_stretch(EVENT_GENERATION_START, cycle->id, "O: Old Generation", GC_CAUSE_NONE);
    cycle_phase(cycle, "Concurrent Mark", mark_old);
    finish_marking(cycle, mark_old);
    cycle_phase(cycle, "Concurrent Process Non-Strong", process_non_strong);
    select_and_relocate(cycle);
    references_advance_clock();
    cycle_end_stretch(&whole);
}

void z_generations_initialize(const GcOptions *options) {
    bool is_given = gc_flag_was_given(options, "MaxTenuringThreshold");
    tenuring_threshold =
        is_given ? MIN((unsigned)options->max_tenuring_threshold, AGE_OLDEST) : DEFAULT_TENURING_THRESHOLD;
    object_counts = memory_reserve_table(regions.reserved_count * sizeof(uint32_t));
    for (Marker *marker = markers; marker < markers + GENERATION_COUNT; marker++) {
        snapshot_marking_initialize(marker, (unsigned)options->conc_gc_threads);
        marker->dates.object_counts = object_counts;
    }
}

// ---- Verifying ----

static Object *resolve(UNUSED bool narrow, const HeapSlot *slot) { return relocation_look_up(coloured_read(slot)); }

static const char *slot_fault(const HeapSlot *slot, const Object *target) {
    bool is_missed = region_heap_is_old(slot) && !region_heap_is_old(target) && !remembered_contains(slot);
    return is_missed ? "it is young, and the old slot is not in the remembered set" : NULL;
}

void z_verify(void) { trace_verifier_check(&(TracedHeap){resolve, slot_fault, ended_marker}); }
