#include "gc/ref_count/counts.h"

#include "gc/heap/memory.h"
#include "gc/heap/watch.h"
#include "gc/ref_count/changes.h"
#include "gc/trace/verifier.h"
#include "support/map.h"

#define COUNT_ONE ((uint64_t)1 << HEADER_COUNT_SHIFT)
#define COUNT_FULL (((1U << HEADER_COUNT_BITS) - 1) * COUNT_ONE)

Objects counted_references;

static Space *const space = &counted_heap.space;
static Map excesses; // From an object to the part of its count that its header cannot hold.
static Bitmap zero_counts;
static CountingWork work;

void counts_initialize(void) { bitmap_initialize(&zero_counts, space->start, space_reserved(space)); }

// ---- One count ----

static bool is_full(const Object *object) { return (object->header & COUNT_FULL) == COUNT_FULL; }
static uintptr_t excess_of(const Object *object) { return is_full(object) ? (uintptr_t)map_get(&excesses, object) : 0; }
static size_t count_of(const Object *object) { return (object->header & COUNT_FULL) / COUNT_ONE + excess_of(object); }
static bool is_above_zero(MapEntry *excess) { return excess->value; }

void count_increment(Object *object) {
    assert(gc_is_paused());
    if (is_full(object))
        map_put(&excesses, object, (void *)(excess_of(object) + 1));
    else
        object->header += COUNT_ONE;
}

bool count_decrement(Object *object) {
    assert(!count_is_zero(object));
    uintptr_t excess = excess_of(object);
    if (excess > 0)
        map_put(&excesses, object, (void *)(excess - 1));
    else
        object->header -= COUNT_ONE;
    return count_is_zero(object);
}

// ---- The zero count table ----

void counts_add_zero(Object *object) { bitmap_set(&zero_counts, object, OBJECT_ALIGNMENT); }

void counts_take_zero(void (*visit)(Object *object)) {
    char *top = space->top;
    for (char *at = space->start; (at = bitmap_find(&zero_counts, true, at, top)) < top; at += OBJECT_ALIGNMENT)
        if (count_is_zero((Object *)at)) visit((Object *)at);
    bitmap_clear(&zero_counts, space->start, top);
}

// ---- Keeping up with the program ----

ALWAYS_INLINE void count_slot(bool narrow, HeapSlot *slot, UNUSED void *context) {
    Object *target = slot_read(narrow, slot);
    if (target) count_increment(target);
}

static void count_new_objects(Range memory) {
    WALK_OBJECTS(object, (Unswept){0}, memory.start, memory.end) {
        if (space_is_filler(object)) continue;
        const Shape *shape = object_shape(object);
        bitmap_set(&counted_heap.live, object, object_size_as(object, shape));
        if (count_is_zero(object)) counts_add_zero(object);
        if (shape->kind == SHAPE_REFERENCE) VECTOR_PUSH(&counted_references, object);
        slots_visit_strong(slots_are_narrow(), object, shape, count_slot, NULL);
        work.new_objects++;
    }
}

static void count_change(HeapSlot *slot, Object *former) {
    count_slot(slots_are_narrow(), slot, NULL);
    if (former && count_decrement(former)) counts_add_zero(former);
    work.changed_slots++;
}

CountingWork counts_update(void) {
    work = (CountingWork){0};
    changes_take(count_new_objects, count_change);
    map_filter(&excesses, is_above_zero);
    // The barrier cannot tell a referent from another field.
    for (size_t i = 0; i < counted_references.count; i++) changes_ignore(slots_referent(counted_references.items[i]));
    if (watch_is_on) watch_counted(count_of);
    return work;
}

void counts_rebuild(void) {
    changes_take(NULL, NULL);
    map_release(&excesses);
    counted_references.count = 0;
    bitmap_clear(&zero_counts, space->start, MAX(space->top, space->fresh));
    WALK_OBJECTS(object, (Unswept){0}, space->start, space->top) object->header &= ~COUNT_FULL;
    count_new_objects((Range){space->start, space->top});
    counts_update();
}

// ---- Verifying ----

static uint32_t *tallies; // Of the slots that refer to each word of the heap. All are zero between checks.

static uint32_t *tally_of(const Object *object) { return &tallies[bitmap_index(&zero_counts, object)]; }

static void tally_slot(bool narrow, HeapSlot *slot, void *holder) {
    Object *target = slot_read(narrow, slot);
    if (!target || ++*tally_of(target) <= count_of(target)) return;
    AUTO_FREE char *field = host_slot_name(holder, slot);
    AUTO_FREE char *holder_name = verdict_name(holder, true);
    AUTO_FREE char *target_name = verdict_name(target, true);
    verdict_fault(holder, target, "wrong count: %s of %s holds %s, whose count of %zu is too low", field, holder_name,
                  target_name, count_of(target));
}

// Without the barrier, a count that is too high is to be expected, and loses no object.
static void check_tally(const Object *object) {
    if (count_of(object) > *tally_of(object) && gc_options.use_write_barrier)
        panic(VERIFIER_FAILED "wrong count: %s %p has the count %zu, and should have %u",
              host_shape_name(object_shape(object)), (const void *)object, count_of(object), *tally_of(object));
    if (count_is_zero(object) && !bitmap_test(&zero_counts, object))
        panic(VERIFIER_FAILED "%s %p has the count 0, but is not in the zero count table",
              host_shape_name(object_shape(object)), (const void *)object);
    *tally_of(object) = 0;
}

void counts_verify(void) {
    if (!tallies) tallies = memory_reserve_side_table(space_reserved(space) / OBJECT_ALIGNMENT * sizeof *tallies);
    WALK_OBJECTS(object, (Unswept){0}, space->start, space->top) {
        slots_visit_strong(slots_are_narrow(), object, object_shape(object), tally_slot, object);
    }
    verdict_close();
    WALK_OBJECTS(object, (Unswept){0}, space->start, space->top) {
        if (!space_is_filler(object)) check_tally(object);
    }
}
