#include "gc/z/generations.h"

#include "gc/heap/memory.h"
#include "gc/trace/trace_verifier.h"
#include "gc/z/remembered.h"
#include "gc/z/z_log.h"

// The old marking looks this often whether a young cycle is needed.
#define OLD_MARKING_TURN NANOS_PER_MILLI

// A page is relocated if at most this percentage of it is live.
enum { SPARSE_PERCENT = 75, LAST_RESORT_PERCENT = 97 };

enum { DEFAULT_TENURING_THRESHOLD = 3 };

static uint32_t *object_counts; // By page.
static unsigned tenuring_threshold;

static ZCycle *z_cycle(Cycle *cycle) { return (ZCycle *)cycle; }
static Marker *marker_of(Cycle *cycle) { return &z.markers[z_cycle(cycle)->generation]; }

// ---- Marking ----

static Object *refresh_root(Object **root, RootKind kind) {
    return root_kind_is_encoded(kind) ? coloured_refresh((HeapSlot *)root) : *root;
}

// The log serves both markings.
static void log_root(Object **root, RootKind kind, UNUSED void *context) {
    snapshot_keep_alive(refresh_root(root, kind));
}

static void shade_young_root(Object **root, RootKind kind, UNUSED void *context) {
    marker_shade(&z.markers[YOUNG], refresh_root(root, kind));
}

// The pages that copies went to are closed, like the one that the program was filling.
static void close_targets(Generation generation) {
    for (unsigned age = 0; age <= AGE_OLD; age++)
        if ((age == AGE_OLD) == (generation == OLD)) z.targets[age].region = NULL;
}

static void start_marking(Cycle *cycle) {
    const ZCycle *young = z_cycle(cycle);
    colours_swap(COLOURS_STORED);
    remembered_swap();
    uint64_t epoch = region_heap_next_epoch(&z.heap);
    close_targets(YOUNG);
    snapshot_marking_begin(&z.markers[YOUNG], FIRST_EPOCH, epoch, false);
    z.markers[YOUNG].references.discovering = false;
    z.markers[YOUNG].stamps.logs_others = young->starts_old;
    if (young->starts_old) {
        close_targets(OLD);
        snapshot_marking_begin(&z.markers[OLD], STAMP_OLD, STAMP_OLD | epoch, request_clears_all_soft(cycle->request));
    }
    host_defer_thread_roots(log_root);
}

static void mark_young(UNUSED Cycle *cycle) {
    snapshot_marking_run(&z.markers[YOUNG], z.markers[OLD].is_logged ? &z.markers[OLD] : NULL, INT64_MAX);
}

// To the young generation, weak roots and the classes that may die are as strong as any.
static void mark_young_from_roots(Cycle *cycle) {
    host_finish_thread_roots();
    host_visit_global_roots(log_root, NULL);
    host_visit_unloadable_roots(shade_young_root, NULL);
    host_visit_weak_roots(shade_young_root, NULL);
    remembered_scan(&z.markers[YOUNG]);
    mark_young(cycle);
}

// After a young cycle the old marking goes on for as long as that took, so that it cannot be starved.
static void mark_old(Cycle *cycle) {
    int64_t turn = OLD_MARKING_TURN;
    while (!snapshot_marking_run(&z.markers[OLD], NULL, clock_monotonic() + turn)) {
        int64_t start = clock_monotonic();
        z_cycle(cycle)->take_turn();
        turn = MAX(clock_monotonic() - start, OLD_MARKING_TURN);
    }
}

static void try_end_marking(Cycle *cycle) { snapshot_marking_try_end(marker_of(cycle), cycle->pause); }

// If the pause finds more than a moment's work left, the marking goes on beside the program and tries again.
static void end_marking(Cycle *cycle, const char *operation, CycleStep *mark) {
    for (;;) {
        cycle_pause(cycle, WORK_BRIEF | WORK_MARK_END, "Pause Mark End", operation, try_end_marking);
        if (!marker_of(cycle)->is_logged) return;
        cycle_phase(cycle, "Concurrent Mark Continue", mark);
    }
}

static void process_non_strong(UNUSED Cycle *cycle) {
    snapshot_marking_process_references(&z.markers[OLD]);
    snapshot_marking_unload_classes(&z.markers[OLD]);
}

// ---- Selecting ----

static void drop_tables(Cycle *cycle) { relocation_drop_tables(&z.relocation[z_cycle(cycle)->generation]); }

static unsigned next_age(const ZCycle *cycle, const Region *page) {
    unsigned age = z.heap.ages[page->index] + 1U;
    return cycle->promotes_all || age > tenuring_threshold ? AGE_OLD : age;
}

static void report_ages(const ZCycle *cycle, const Marker *marker) {
    AgeTable ages = {.threshold = tenuring_threshold, .is_fixed = true};
    FOR_EACH_REGION(page, regions) {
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
    bool is_last_resort = cycle->generation == OLD && base->request.effort == EFFORT_LAST_RESORT;
    snapshot_marking_find_sparse(marker, regions, is_last_resort ? LAST_RESORT_PERCENT : SPARSE_PERCENT, &sparse);
    if (cycle->generation == YOUNG) report_ages(cycle, marker);
    for (size_t i = 0; i < sparse.count; i++) {
        uint32_t *count = &object_counts[sparse.items[i]->index];
        relocation_add_page(&z.relocation[cycle->generation], sparse.items[i], *count,
                            next_age(cycle, sparse.items[i]));
        *count = 0;
    }
    FOR_EACH_REGION(page, regions) {
        if (!region_is_covered(page, marker)) continue;
        if (cycle->generation == OLD) remembered_forget_dead(page);
        uint32_t *count = &object_counts[page->index];
        if (*count > 0) relocation_keep_page(&z.relocation[cycle->generation], page, next_age(cycle, page));
        *count = 0;
        if (page->live == 0) region_heap_free(&z.heap, page);
    }
    allocator_wake_stalled(&z.allocator);
}

// ---- Relocating ----

static Generation relocating;

static void remember_if_old(Object *copy, unsigned age) {
    if (age == AGE_OLD) remembered_add_object(copy);
}

static void forget_if_old(Region *page) {
    if (region_heap_is_old(&z.heap, page->space.start)) remembered_forget_all(page);
}

// A young page that is not relocated grows older where it is. Once it is old, its slots are remembered.
static void age_in_place(Region *page, unsigned age) {
    region_heap_set_age(&z.heap, page, age);
    if (age == AGE_OLD)
        WALK_MARKED(object, &regions->bitmap, region_contents(page)) remembered_add_object((Object *)object);
}

// A Root has a colour, and is healed when it is next read.
static void forward_root(Object **root, RootKind kind, UNUSED void *context) {
    if (!root_kind_is_encoded(kind)) *root = relocation_forward(&z.relocation[relocating], *root);
}

static void start_relocating(Cycle *cycle) {
    relocating = z_cycle(cycle)->generation;
    Pins pins = pins_gather();
    for (size_t i = 0; i < pins.count; i++) relocation_spare(&z.relocation[relocating], pins.arrays[i]);
    colours_swap(colours_of(relocating));
    host_defer_thread_roots(forward_root);
}

static void relocate(UNUSED Cycle *cycle) {
    host_finish_thread_roots();
    relocation_run(&z.relocation[relocating]);
}

static void select_and_relocate(Cycle *cycle, const char *operation) {
    cycle_phase(cycle, "Concurrent Reset Relocation Set", drop_tables);
    cycle_phase(cycle, "Concurrent Select Relocation Set", select_pages);
    cycle_pause(cycle, WORK_BRIEF, "Pause Relocate Start", operation, start_relocating);
    cycle_phase(cycle, "Concurrent Relocate", relocate);
}

// ---- The cycles ----

void z_run_young(ZCycle *young, const char *title) {
    Cycle *cycle = &young->cycle;
    cycle->prefix = z_log_prefix(cycle->work);
    Interval whole = interval_begin(EVENT_GENERATION_START, cycle->id, cycle->work, title, GC_CAUSE_NONE);
    allocator_cycle_begins(&z.allocator);
    cycle_pause(cycle, WORK_BRIEF | WORK_MARK_START,
                young->starts_old ? "Pause Mark Start (Major)" : "Pause Mark Start",
                young->starts_old ? "MarkStartYoungAndOld" : "MarkStartYoung", start_marking);
    cycle_phase(cycle, "Concurrent Mark", mark_young_from_roots);
    end_marking(cycle, "MarkEndYoung", mark_young);
    select_and_relocate(cycle, "RelocateStartYoung");
    allocator_cycle_ends(&z.allocator);
    interval_end(&whole);
}

void z_run_old(ZCycle *old) {
    Cycle *cycle = &old->cycle;
    cycle->prefix = z_log_prefix(cycle->work |= WORK_OLD);
    Interval whole = interval_begin(EVENT_GENERATION_START, cycle->id, cycle->work, "O: Old Generation", GC_CAUSE_NONE);
    cycle_phase(cycle, "Concurrent Mark", mark_old);
    end_marking(cycle, "MarkEndOld", mark_old);
    cycle_phase(cycle, "Concurrent Process Non-Strong", process_non_strong);
    select_and_relocate(cycle, "RelocateStartOld");
    references_advance_clock();
    interval_end(&whole);
}

void z_generations_initialize(const GcOptions *options) {
    bool is_given = gc_flag_was_given(options, "MaxTenuringThreshold");
    tenuring_threshold =
        is_given ? MIN((unsigned)options->max_tenuring_threshold, AGE_OLDEST) : DEFAULT_TENURING_THRESHOLD;
    for (unsigned age = 0; age <= AGE_OLD; age++) z.targets[age].age = age;
    for (Generation generation = YOUNG; generation <= OLD; generation++) {
        z.relocation[generation] = (RelocationSet){&z.allocator, z.targets, remember_if_old, forget_if_old,
                                                   .kept = generation == YOUNG ? age_in_place : NULL};
        relocation_initialize(&z.relocation[generation]);
    }
    object_counts = memory_reserve_table(regions->reserved_count * sizeof(uint32_t));
    for (Marker *marker = z.markers; marker < z.markers + GENERATION_COUNT; marker++) {
        snapshot_marking_initialize(marker, &z.heap, &z.satb, (unsigned)options->conc_gc_threads);
        marker->stamps.object_counts = object_counts;
    }
}

// ---- Verifying ----

static Object *resolve(UNUSED bool narrow, const HeapSlot *slot) {
    uintptr_t bits = coloured_read(slot);
    const RelocationSet *set = z_relocation_for(bits);
    return set ? relocation_look_up(set, coloured_address(bits)) : coloured_address(bits);
}

static const char *slot_fault(const HeapSlot *slot, const Object *target) {
    bool is_missed =
        region_heap_is_old(&z.heap, slot) && !region_heap_is_old(&z.heap, target) && !remembered_contains(slot);
    return is_missed ? "it is young, and the old slot is not in the remembered set" : NULL;
}

void z_verify(void) {
    trace_verifier_check(&(TracedHeap){resolve, slot_fault, &z.markers[z.markers[OLD].has_just_ended ? OLD : YOUNG]});
}
