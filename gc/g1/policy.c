#include "gc/g1/policy.h"

#include "gc/heap/sizing.h"
#include "gc/schedule/pacer.h"
#include "gc/schedule/policy_clock.h"
#include "support/clock.h"
#include "support/log.h"

// Shares of the heap, in percent, as in HotSpot.
enum {
    RESERVE_PERCENT = 10,     // Stays free, against evacuation failure.
    WASTE_PERCENT = 5,        // Less garbage than this is not worth mixed collections.
    FULL_REGION_PERCENT = 85, // Of a region: one with more live data is not worth evacuating.
};

enum { FIRST_YOUNG_PERCENT = 5 };
enum { MOST_MIXED_PAUSES = 8 };

// Smaller samples are mostly noise.
enum { FEWEST_CARDS_TO_MEASURE = 500, FEWEST_BYTES_TO_MEASURE = 256 * KB };

// A prediction aims this far below the goal, since it is an average and the goal is a limit.
#define GOAL_MARGIN 0.85

static struct {
    double fixed_time, time_per_card, time_per_byte;
    double survival, cards_per_eden_region;
    double eden_regions_per_time;
} average = {.time_per_card = 100, .time_per_byte = 0.5, .survival = 0.5};

static size_t eden_target, smallest_young, largest_young; // The last two are the user's, or 0.
static int64_t last_pause_end;
static TimeShare pause_time;
static double last_share;   // Of the time since the pause before, that the last young pause took.
static bool is_all_garbage; // The last young pause found hardly anything alive.
static Pacer pacer;

// The groups from `next` to `count` have yet to be collected, in that order.
static struct {
    int next, count;
    size_t live[MOST_GROUPS];
    bool complete; // The cycle has built their remembered sets.
    bool mixing;
} groups;

static size_t percent_of_heap(size_t percent) { return regions->capacity * percent / 100; }
static size_t bytes_of(size_t region_count) { return region_count << regions->shift; }
static double goal(void) { return GOAL_MARGIN * (double)gc_options.max_gc_pause_millis * NANOS_PER_MILLI; }

// Without room above the live data, the next cycle would be due at once. So that is kept to four fifths of the
// occupancy that starts one.
static Growth growth(void) {
    return (Growth){125.0 / (double)MAX(gc_options.initiating_heap_occupancy_percent, RESERVE_PERCENT),
                    .pressure_factor = 1.5};
}

// How long the program must run between two pauses, so that no interval has more than the goal of them.
static int64_t pause_gap(void) {
    return (int64_t)(gc_options.gc_pause_interval_millis - gc_options.max_gc_pause_millis) * NANOS_PER_MILLI;
}

int64_t policy_next_pause_time(void) { return last_pause_end + pause_gap(); }

// ---- Predicting ----

static void learn(double *value, double sample) { *value += 0.4 * (sample - *value); }

static double predict_young(size_t eden_regions) {
    double young_bytes = (double)bytes_of(eden_regions + regions->counts[REGION_SURVIVOR]);
    return average.fixed_time + young_bytes * average.survival * average.time_per_byte +
           (double)eden_regions * average.cards_per_eden_region * average.time_per_card;
}

static double predict_group(int group) {
    return (double)groups.live[group] * average.time_per_byte +
           (double)remembered_sets_group_size(group) * average.time_per_card;
}

static int fewest_groups_per_pause(void) { return (groups.count + MOST_MIXED_PAUSES - 1) / MOST_MIXED_PAUSES; }

static void learn_from(const PauseRecord *pause, int64_t end) {
    size_t copied = pause->work->copied_young + pause->work->copied_old;
    int64_t variable_time = 0;
    if (pause->work->cards_scanned >= FEWEST_CARDS_TO_MEASURE) {
        learn(&average.time_per_card, (double)pause->card_time / (double)pause->work->cards_scanned);
        variable_time += pause->card_time;
    }
    if (copied >= FEWEST_BYTES_TO_MEASURE) {
        learn(&average.time_per_byte, (double)pause->copy_time / (double)copied);
        variable_time += pause->copy_time;
    }
    learn(&average.fixed_time, (double)(end - pause->start - variable_time));
    time_share_add_pause(&pause_time, pause->start, end);
    last_share = (double)(end - pause->start) / (double)MAX(end - last_pause_end, 1);
    if (pause->eden_regions == 0 || pause->young_bytes == 0) return;
    learn(&average.survival, (double)pause->work->copied_young / (double)pause->young_bytes);
    is_all_garbage = pause->work->copied_young < LITTLE_TO_COPY;
    size_t own_cards = pause->work->cards_scanned - MIN(pause->group_cards, pause->work->cards_scanned);
    learn(&average.cards_per_eden_region, (double)own_cards / (double)pause->eden_regions);
    learn(&average.eden_regions_per_time, (double)pause->eden_regions / (double)MAX(pause->start - last_pause_end, 1));
}

// ---- Eden ----

size_t policy_eden_target(void) { return eden_target; }

// The average lags behind when survival rises, so this allows for twice as much.
size_t policy_regions_for_copies(void) {
    size_t young = LOAD_RELAXED(&regions->counts[REGION_EDEN]) + LOAD_RELAXED(&regions->counts[REGION_SURVIVOR]);
    return (size_t)((double)young * MIN(2 * average.survival, 1));
}

size_t policy_survivor_limit(void) {
    return MAX((eden_target + regions->counts[REGION_SURVIVOR]) / gc_options.survivor_ratio, 1);
}

static size_t eden_within_goal(void) {
    double time = goal();
    for (int i = 0; groups.mixing && i < fewest_groups_per_pause() && groups.next + i < groups.count; i++)
        time -= predict_group(groups.next + i);
    double each = predict_young(1) - predict_young(0), left = time - predict_young(0);
    double for_goal = left > 0 ? left / (each + 1) : 0,
           for_interval = average.eden_regions_per_time * (double)pause_gap();
    return (size_t)MIN(MAX(for_goal, for_interval), (double)regions->max_count);
}

// Eden must leave room for the copies of its survivors, and for the reserve.
static size_t eden_within_room(void) {
    size_t taken = regions_in_use(regions) + percent_of_heap(RESERVE_PERCENT) + regions->counts[REGION_SURVIVOR];
    size_t free = regions->capacity - MIN(taken, regions->capacity);
    return MIN((size_t)((double)free / (1 + average.survival)), percent_of_heap(gc_options.g1_max_new_size_percent));
}

// The old memory that can still be used up before a cycle has to have made room.
static size_t room_for_cycle(size_t more_regions) {
    size_t taken = regions_not_young() + more_regions + percent_of_heap(RESERVE_PERCENT);
    return regions->max_count - MIN(taken, regions->max_count);
}

// A cycle starts, and mixed pauses make room, only when eden is full. Where room is short, that must be soon.
static size_t eden_within_pace(void) {
    if (gc_cycle_is_running() && !groups.complete) return SIZE_MAX;
    size_t room = room_for_cycle(regions->counts[REGION_SURVIVOR]),
           needed = regions_needed(regions, 2 * pacer.per_cycle);
    double spare = (double)(room - MIN(needed, room)) / MAX(average.survival, 0.01);
    return MAX((size_t)spare, percent_of_heap(FIRST_YOUNG_PERCENT));
}

static size_t within_user_limits(size_t eden) {
    size_t survivors = regions->counts[REGION_SURVIVOR], young = MAX(eden + survivors, smallest_young);
    if (largest_young) young = MIN(young, largest_young);
    return young > survivors ? young - survivors : 1;
}

static size_t first_eden(void) {
    return percent_of_heap(
        MIN(MAX(FIRST_YOUNG_PERCENT, gc_options.g1_new_size_percent), gc_options.g1_max_new_size_percent));
}

static void choose_eden_target(void) {
    size_t smallest = MAX(percent_of_heap(gc_options.g1_new_size_percent), 1);
    size_t wanted = MAX(eden_within_goal(), smallest);
    // A program touches all of eden. So it takes memory that -Xms has not paid for only as far as that makes its pauses
    // cheap: a fifth of what GCTimeRatio allows. A pause with nothing to copy is cheap unless it keeps missing that.
    double excess = is_all_garbage ? 0 : 5 * last_share * (double)(1 + gc_options.gc_time_ratio);
    if (!time_share_misses_goal(&pause_time, is_all_garbage))
        wanted = MIN(wanted, MAX((size_t)((double)eden_target * MAX(excess, 1)),
                                 regions_needed(regions, gc_options.min_heap_size)));
    // The heap grows if it keeps eden small, and that makes for too many pauses.
    bool too_busy = time_share_misses_goal(&pause_time, is_all_garbage) || eden_within_room() < first_eden();
    if (too_busy && eden_within_room() < wanted)
        regions_grow(regions, sizing_under_pressure(growth(), regions->capacity, 0) + 1);
    // Survival changes with eden's size, so the prediction is not trusted far beyond what it has seen.
    size_t limit = MIN(MIN(eden_within_room(), eden_within_pace()), (is_all_garbage ? 2 : 4) * eden_target);
    eden_target = within_user_limits(MAX(MIN(wanted, limit), smallest));
}

// ---- Marking ----

bool policy_wants_marking(size_t more_regions) {
    if (gc_cycle_is_running() || groups.complete) return false;
    size_t used = regions_not_young() + more_regions;
    size_t free = room_for_cycle(more_regions + (size_t)((double)eden_target * (1 + average.survival)));
    return pacer_is_due(&pacer, bytes_of(used), bytes_of(regions->capacity),
                        gc_options.initiating_heap_occupancy_percent, bytes_of(free));
}

void policy_count_humongous(size_t count) { pacer.consumed += bytes_of(count); }

YoungKind policy_choose_young_kind(bool marking_requested) {
    if (groups.complete) return groups.mixing ? YOUNG_MIXED : YOUNG_PREPARE_MIXED;
    // What this pause will promote counts too, or a cycle would start a whole eden late.
    size_t promotion = (size_t)((double)regions->counts[REGION_EDEN] * average.survival);
    bool start = marking_requested ? !gc_cycle_is_running() : policy_wants_marking(pacer.consumed > 0 ? promotion : 0);
    return start ? YOUNG_CONCURRENT_START : YOUNG_NORMAL;
}

void policy_record_young(YoungKind kind, const PauseRecord *record) {
    int64_t end = policy_clock();
    learn_from(record, end);
    last_pause_end = end;
    pacer.consumed += record->work->promoted;
    if (kind == YOUNG_CONCURRENT_START) pacer_cycle_started(&pacer);
    if (kind == YOUNG_PREPARE_MIXED) groups.mixing = true;
    if (kind == YOUNG_MIXED && groups.next == groups.count) groups.complete = groups.mixing = false;
    choose_eden_target();
}

// ---- Mixed collections ----

bool policy_choose_candidates(void) {
    RegionList candidates = {0};
    size_t live = 0, garbage = 0;
    FOR_EACH_REGION(region, regions) {
        if (region->kind >= REGION_OLD) live += region->kind == REGION_OLD ? region->live : regions->region_size;
        if (region->kind != REGION_OLD || region->live >= regions->region_size / 100 * FULL_REGION_PERCENT) continue;
        VECTOR_PUSH(&candidates, region);
        garbage += regions->region_size - region->live;
    }
    regions_grow(regions, sizing_after_collection(growth(), regions_needed(regions, live)));
    bool worthwhile = garbage > bytes_of(percent_of_heap(WASTE_PERCENT)) || gc_options.stress_concurrent;
    size_t count = worthwhile ? candidates.count : 0;
    regions_sort_by_live(&candidates);

    memset(&groups, 0, sizeof groups);
    groups.count = (int)MIN(count, MOST_GROUPS);
    for (size_t i = 0; i < count; i++) {
        Region *region = candidates.items[i];
        g1_region(region)->group = (int)(i * (size_t)groups.count / count);
        groups.live[g1_region(region)->group] += region->live;
        region_set_flags(region, AREA_REMEMBERED);
    }
    free(candidates.items);
    last_pause_end = policy_clock();
    return count > 0;
}

// Eden starts small again, or it would touch the pages that have just gone back.
static void shrink_if_due(GcCause cause) {
    if (!sizing_may_shrink(cause)) return;
    pause_time = (TimeShare){0};
    size_t capacity = regions->capacity;
    regions_shrink(regions, regions_shrinkage(regions), NULL);
    if (regions->capacity < capacity) eden_target = within_user_limits(MAX(MIN(eden_target, first_eden()), 1));
}

void policy_record_cleanup(GcCause cause) {
    shrink_if_due(cause);
    pacer_cycle_ended(&pacer);
    groups.complete = groups.count > 0;
}

GroupSet policy_take_groups(void) {
    assert(groups.complete && groups.mixing);
    size_t eden = regions->counts[REGION_EDEN];
    double time = goal() - predict_young(eden);
    double room = (double)bytes_of(regions->counts[REGION_FREE]) -
                  (double)bytes_of(eden + regions->counts[REGION_SURVIVOR]) * average.survival - (double)bytes_of(2);
    GroupSet taken = 0;
    for (int count = 0; groups.next < groups.count; count++, groups.next++) {
        time -= predict_group(groups.next);
        room -= (double)groups.live[groups.next];
        if (count > 0 && (room < 0 || (time < 0 && count >= fewest_groups_per_pause()))) break;
        taken |= (GroupSet)1 << groups.next;
    }
    return taken;
}

void policy_record_full(GcCause cause) {
    if (gc_cycle_is_running()) pacer_cycle_ended(&pacer);
    memset(&groups, 0, sizeof groups);
    regions_grow(regions, sizing_after_collection(growth(), regions_in_use(regions)));
    shrink_if_due(cause);
    last_pause_end = policy_clock();
    choose_eden_target();
}

void policy_initialize(const GcOptions *options) {
    if (options->g1_new_size_percent > options->g1_max_new_size_percent)
        fail("-XX:G1NewSizePercent is %lu, and must be from 0 to G1MaxNewSizePercent, %lu",
             options->g1_new_size_percent, options->g1_max_new_size_percent);
    smallest_young = MIN(regions_needed(regions, options->new_size), regions->max_count - 1);
    largest_young = regions_needed(regions, options->max_new_size);
    if (options->new_size >= options->max_heap_size)
        log_print(LOG_WARNING, LOG_GC | LOG_ERGO,
                  "NewSize (%zuk) leaves no old region in the maximum heap (%zuk). Using %zuk.", options->new_size / KB,
                  options->max_heap_size / KB, bytes_of(smallest_young) / KB);
    if (gc_flag_was_given(options, "NewRatio") && !smallest_young && !largest_young) {
        smallest_young = regions->capacity / (options->new_ratio + 1);
        largest_young = regions->max_count / (options->new_ratio + 1);
    }
    eden_target = within_user_limits(MAX(first_eden(), 2));
    last_pause_end = policy_clock();
}
