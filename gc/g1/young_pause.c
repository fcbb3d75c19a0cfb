// The evacuation pause. Its *collection set*, the regions that it empties, is all young regions and, in a mixed pause,
// some groups of old ones. It is Serial's young collection, with the remembered sets of those groups as further roots:
//
//   1. Choose the collection set.
//   2. Merge its remembered sets into the card table, and find the slots on dirty cards that refer into it.
//   3. Copy all that those slots and the roots reach.
//   4. Free the regions, except any in which an object has failed evacuation.
//   5. Tell the policy what that has cost.
#include "gc/g1/pauses.h"
#include "gc/g1/policy.h"
#include "gc/heap/watch.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/policy_clock.h"
#include "support/clock.h"

// One thread goes through the table of regions, five times in all.
enum { UNITS_PER_REGION = 2 };

static Evacuator evacuator;
static AgeTable ages;

static pthread_mutex_t destination_lock = PTHREAD_MUTEX_INITIALIZER;
static Region *destinations[DESTINATION_COUNT]; // The old one is kept from pause to pause.
static size_t survivor_regions_left;

static bool is_collected(const Region *region) {
    return areas_get(&g1_heap.areas, region->space.start) & AREA_COLLECTED;
}

// ---- Where copies go ----

void young_pause_retire_old_region(void) { destinations[TO_OLD] = NULL; }

static Range take_from_destination(Destination destination, size_t least, size_t most) {
    Region *region = LOAD_ACQUIRE(&destinations[destination]);
    return region ? space_take(&region->space, least, most, region->space.end) : (Range){0};
}

// Only a new region needs the lock.
static Range take_buffer(UNUSED void *context, Destination destination, size_t least, size_t most) {
    Range buffer = take_from_destination(destination, least, most);
    if (buffer.start) return buffer;
    pthread_mutex_lock(&destination_lock);
    Region *region;
    buffer = take_from_destination(destination, least, most);
    if (!buffer.start && (destination == TO_OLD || survivor_regions_left > 0) &&
        (region = regions_take(regions, destination == TO_OLD ? REGION_OLD : REGION_SURVIVOR))) {
        survivor_regions_left -= destination == TO_SURVIVOR;
        buffer = space_take(&region->space, least, most, region->space.end);
        STORE_RELEASE(&destinations[destination], region);
    }
    pthread_mutex_unlock(&destination_lock);
    return buffer;
}

static void return_buffer(UNUSED void *context, UNUSED Destination destination, Range buffer, char *used_end) {
    space_give_back(&region_of(regions, buffer.start)->space, (Range){used_end, buffer.end});
}

// ---- Before copying ----

static void choose_collection_set(GroupSet groups, PauseRecord *record) {
    record->eden_regions = regions->counts[REGION_EDEN];
    FOR_EACH_REGION(region, regions) {
        if (region_is_young(region)) {
            region_set_flags(region, AREA_YOUNG | AREA_COLLECTED);
            record->young_bytes += space_used(&region->space);
        } else if (region->kind == REGION_OLD && g1_region(region)->group != NO_GROUP &&
                   groups >> g1_region(region)->group & 1) {
            region_set_flags(region, AREA_COLLECTED);
        }
    }
    for (int group = 0; group < MOST_GROUPS; group++)
        if (groups >> group & 1) record->group_cards += remembered_sets_group_size(group);
    destinations[TO_SURVIVOR] = NULL;
    survivor_regions_left = policy_survivor_limit();
}

static bool holds_references(const Region *region) {
    if (region->kind == REGION_OLD) return true;
    return object_shape(card_table_first_object(region->space.start))->kind != SHAPE_PRIMITIVE_ARRAY;
}

// A marking may be in the middle of the slots of a humongous object that it covers, and its snapshot may depend on
// them.
static bool may_reclaim_eagerly(const Region *region) {
    if (region->kind != REGION_HUMONGOUS || !remembered_set_is_kept(region)) return false;
    return !gc_barriers.snapshot.active || !*region_mark_top(region) || !holds_references(region);
}

static void merge_heap_roots(GroupSet groups) {
    remembered_sets_merge_groups(groups);
    FOR_EACH_REGION(region, regions) {
        if (may_reclaim_eagerly(region)) remembered_sets_merge_humongous(region);
        if (region->kind >= REGION_OLD && !is_collected(region) && holds_references(region))
            evacuator_add_old(&evacuator, region_objects(region), region_unswept(region));
    }
    evacuator_scan_cards(&evacuator);
}

// ---- After copying ----

// A region with objects that failed evacuation cannot be freed. It becomes old where it is, and all else in it becomes
// fillers. Those objects' cards are dirtied, so that the next pause enters their references in the remembered sets.
static void fill_around_failed(Range area, const Bitmap *failures) {
    Region *region = region_of(regions, area.start);
    assert(is_collected(region));
    char *filled = region->space.start;
    card_table_set(region->space.start, region->space.top, CARD_CLEAN);
    WALK_MARKED(object, failures, area) {
        if (UNLIKELY(watch_is_on)) watch_freed((Range){filled, object});
        space_fill((Range){filled, object});
        card_table_record_object(object, (size_t)(object_end - object));
        card_table_set(object, object_end, CARD_DIRTY);
        filled = object_end;
    }
    space_set_top(&region->space, filled);
}

static void retain_failed_regions(void) {
    for (size_t i = 0; i < evacuator.failed_areas.count; i++)
        region_set_kind(&regions->all[evacuator.failed_areas.items[i]], REGION_OLD);
}

static void free_dead_regions(void) {
    FOR_EACH_REGION(region, regions) {
        if (is_collected(region) || (may_reclaim_eagerly(region) && !g1_region(region)->referenced))
            g1_heap_free(region);
    }
}

// ---- The pause ----

void young_pause(GcCause cause, bool marking_requested) {
    static const char *const names[] = {"Pause Young (Normal)", "Pause Young (Concurrent Start)",
                                        "Pause Young (Prepare Mixed)", "Pause Young (Mixed)"};
    YoungKind kind = policy_choose_young_kind(marking_requested);
    Pause pause = pause_begin(WORK_MINOR, names[kind], cause);
    PauseRecord record = {.start = policy_clock(), .work = &evacuator};
    pause_workers(&pause, evacuator.worker_count, "evacuation");

    marking_cycle_finish_root_regions();
    GroupSet groups = kind == YOUNG_MIXED ? policy_take_groups() : 0;
    evacuator.moves_old = groups != 0;
    choose_collection_set(groups, &record);
    size_t survivor_capacity = survivor_regions_left << regions->shift;
    pause_step_done(&pause, "Pre Evacuate Collection Set");

    merge_heap_roots(groups);
    record.card_time = pause_step_done(&pause, "Merge Heap Roots");

    evacuator_copy(&evacuator);
    record.copy_time = pause_step_done(&pause, "Evacuate Collection Set");

    bool had_room = evacuator_finish(&evacuator);
    if (evacuator.failed_count > 0) {
        pause.whole.event.note = had_room                     ? "Evacuation Failure: Pinned"
                                 : evacuator.pinned_count > 0 ? "Evacuation Failure: Allocation / Pinned"
                                                              : "Evacuation Failure: Allocation";
        retain_failed_regions();
    }
    free_dead_regions();
    if (kind == YOUNG_CONCURRENT_START) marking_cycle_start(cause);
    pause_step_done(&pause, "Post Evacuate Collection Set");

    if (gc_options.is_repeatable) {
        record.card_time = model_card_time(evacuator.cards_scanned);
        record.copy_time = model_copy_time(evacuator.copied_young + evacuator.copied_old);
    }
    policy_record_young(kind, &record);
    ages_choose_threshold(&ages, survivor_capacity);
    references_advance_clock();
    workers_count(UNITS_PER_REGION * regions->touched);
    pause_step_done(&pause, "Other");
    events_emit(&(Event){.kind = EVENT_AGES, .id = pause.id, .ages = &ages});
    pause_end(&pause);
}

void young_pause_initialize(const GcOptions *options) {
    ages.threshold = ages.max_threshold = (unsigned)options->max_tenuring_threshold;
    evacuator = (Evacuator){g1_heap.areas,
                            (unsigned)options->parallel_gc_threads,
                            &ages,
                            take_buffer,
                            return_buffer,
                            .remember = remembered_sets_add,
                            .retain = fill_around_failed};
}
