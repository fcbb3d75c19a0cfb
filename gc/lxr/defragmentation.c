#include "gc/lxr/defragmentation.h"

#include "gc/heap/forwarding_header.h"
#include "gc/lxr/copy_room.h"

// Blocks are graded by the share of their used lines that is live, and only those of the lower grades are worth it.
enum { GRADES = 32, WORTHWHILE_GRADES = GRADES * 3 / 4 };

// With less waste than this percentage of the heap, none is chosen.
enum { TOLERATED_PERCENT = 3 };

enum { SLOTS_PER_BATCH = 256 };

typedef struct {
    HeapSlot *slot;
    uint32_t reuses;
} Entry;

// One worker's state.
typedef struct {
    VECTOR(Entry) remembered;
    size_t next_batch;
    Worklist work; // Slots that may refer into a chosen block.
    CopyRoom room;
    size_t moved;
    char padding[CPU_CACHE_LINE];
} Mover;

static Mover *movers;
static unsigned worker_count;
static RegionList chosen;
static Team team;
static RootScan strong_roots, weak_roots;

void defragmentation_initialize(unsigned count) {
    worker_count = count;
    movers = allocate_zeroed(count, sizeof(Mover));
}

// ---- Choosing ----

static size_t in_used_lines(const Region *block) {
    return BLOCK_SIZE - (size_t)block_of(block)->free_lines * LINE_SIZE;
}

// Holes are of no use to a large object, so they count for half.
static size_t grade_of(const Region *block) {
    return block->kind == REGION_REGULAR
               ? MIN(block->live * GRADES * 2 / (in_used_lines(block) + BLOCK_SIZE), GRADES - 1)
               : GRADES - 1;
}

void defragmentation_choose(size_t budget) {
    assert(gc_is_paused() && chosen.count == 0 && immix.taken.count == 0);
    size_t live[GRADES] = {0}, waste = 0, last_grade = 0;
    FOR_EACH_REGION(block, regions) {
        live[grade_of(block)] += block->live;
        if (grade_of(block) < WORTHWHILE_GRADES) waste += in_used_lines(block) - MIN(block->live, in_used_lines(block));
    }
    workers_count(regions->touched / 2);
    if (waste * 100 < regions->capacity * BLOCK_SIZE * TOLERATED_PERCENT && !gc_options.stress_concurrent) return;
    for (; last_grade < WORTHWHILE_GRADES - 1 && live[last_grade] <= budget; last_grade++) budget -= live[last_grade];
    FOR_EACH_REGION(block, regions) {
        size_t grade = grade_of(block);
        if (grade > last_grade || (grade == last_grade && block->live > budget)) continue;
        if (grade == last_grade) budget -= block->live;
        immix_choose(block);
        VECTOR_PUSH(&chosen, block);
    }
    immix.counts_reuses = chosen.count > 0;
}

// The slot's object has a count, so nobody is handing its line out.
void defragmentation_remember(HeapSlot *slot) {
    if (!range_contains(gc_heap, slot)) return;
    VECTOR_PUSH(&movers[this_worker.index].remembered, (Entry){slot, LOAD_RELAXED(&immix.reuses[line_index(slot)])});
}

// ---- Moving ----

static bool is_in_chosen_block(const Object *object) { return object && immix.is_chosen[block_index(object)]; }

ALWAYS_INLINE void push_slot(bool narrow, HeapSlot *slot, void *context) {
    if (is_in_chosen_block(slot_read(narrow, slot))) worklist_push(&((Mover *)context)->work, slot);
}

// The slots of an object that has to stay have been remembered, like any others.
static Object *evacuate(Mover *mover, Object *object) {
    if (!is_in_chosen_block(object) || !count_get(immix.counts, object) || !bitmap_test(&regions->bitmap, object))
        return object;
    uint64_t header = LOAD_ACQUIRE(&object->header);
    char *copy = NULL;
    size_t size = object_size_as(object, header_shape(header));
    if (!(header & (HEADER_FORWARDED | HEADER_FAILED))) {
        copy = copy_room_find(&mover->room, size);
        uint64_t settled = copy ? header_forwarded_to(header, regions->base, copy) : header | HEADER_FAILED;
        if (!COMPARE_AND_SWAP(&object->header, &header, settled)) copy = NULL;
    }
    if (!copy) return header & HEADER_FORWARDED ? header_forwardee(header, regions->base) : object;

    copy_room_commit(&mover->room, size);
    object_copy_bytes(copy, (char *)object, size);
    ((Object *)copy)->header = header;
    count_raise(immix.counts, true, copy, count_get(immix.counts, object));
    mover->moved += size;
    worklist_scan_object(&mover->work, slots_are_narrow(), (Object *)copy, header_shape(header), NULL, push_slot,
                         mover);
    return (Object *)copy;
}

static void drain(Mover *mover) {
    do {
        while (worklist_has_items(&mover->work)) {
            HeapSlot *slot = worklist_pop(&mover->work);
            Object *object = slot_read(slots_are_narrow(), slot), *moved = evacuate(mover, object);
            if (moved != object) slot_write(slots_are_narrow(), slot, moved);
            worklist_share(&mover->work, &team);
        }
    } while (worklist_resume_run(&mover->work, slots_are_narrow(), push_slot, mover));
}

static void evacuate_root(Object **root, UNUSED RootKind kind, void *mover) {
    *root = evacuate(mover, *root);
    workers_count(1);
}

// This comes before any copying, which hands out lines too. A slot that is left belongs to a marked object.
static void drop_stale_entries(size_t index, UNUSED void *context) {
    Mover *mover = &movers[index];
    for (Entry *entry = mover->remembered.items; entry < mover->remembered.items + mover->remembered.count; entry++) {
        bool is_live = bitmap_test(&regions->bitmap, entry->slot);
        if (!is_live || entry->reuses != immix.reuses[line_index(entry->slot)]) entry->slot = NULL;
    }
    workers_count(mover->remembered.count / 2);
}

static void help_with_remembered(Mover *mover, Mover *owner) {
    size_t count = owner->remembered.count;
    for (size_t first; count > 0 && (first = workers_claim(&owner->next_batch) * SLOTS_PER_BATCH) < count;
         drain(mover)) {
        for (size_t i = first; i < MIN(first + SLOTS_PER_BATCH, count); i++) {
            Entry entry = owner->remembered.items[i];
            if (entry.slot) push_slot(slots_are_narrow(), entry.slot, mover);
        }
    }
}

static void evacuate_all(unsigned worker, UNUSED void *context) {
    Mover *mover = &movers[worker];
    team_join(&team);
    host_share_roots(&strong_roots, evacuate_root, mover);
    host_share_roots(&weak_roots, evacuate_root, mover);
    for (unsigned turn = 0; turn < worker_count; turn++)
        help_with_remembered(mover, &movers[(worker + turn) % worker_count]);
    do {
        drain(mover);
    } while (worklist_steal(&mover->work, &team));
}

static void forward_entry(Object **entry, UNUSED void *context) {
    if (is_in_chosen_block(*entry) && count_get(immix.counts, *entry) && (*entry)->header & HEADER_FORWARDED)
        *entry = header_forwardee((*entry)->header, regions->base);
}

// With no mark, an old copy loses its count in the sweep.
static void unmark_old_copies(size_t index, UNUSED void *context) {
    const Region *block = chosen.items[index];
    if (!immix.is_chosen[block->index]) return;
    WALK_MARKED(object, &regions->bitmap, region_objects(block)) {
        if (((Object *)object)->header & HEADER_FORWARDED)
            bitmap_unset(&regions->bitmap, object, (size_t)(object_end - object));
        else
            ((Object *)object)->header &= ~HEADER_FAILED;
        workers_count(1);
    }
}

size_t defragmentation_run(Decrements *decrements) {
    assert(gc_is_paused());
    if (chosen.count == 0) return 0;
    Pins pins = pins_gather();
    for (size_t i = 0; i < pins.count; i++)
        if (is_in_chosen_block(pins.arrays[i])) pins.arrays[i]->header |= HEADER_FAILED;
    strong_roots = (RootScan){.set = ROOTS_ALL};
    weak_roots = (RootScan){.set = ROOTS_WEAK};
    for (Mover *mover = movers; mover < movers + worker_count; mover++) mover->room.marks = true;
    workers_for_each(worker_count, worker_count, 0, drop_stale_entries, NULL);
    team_begin(&team, worker_count);
    workers_run(worker_count, evacuate_all, NULL);

    size_t moved = 0;
    for (Mover *mover = movers; mover < movers + worker_count; mover++) {
        copy_room_close(&mover->room);
        moved += mover->moved;
    }
    decrements_visit(decrements, forward_entry, NULL);
    for (size_t i = 0; i < increments_rooted()->count; i++) forward_entry(&increments_rooted()->items[i], NULL);
    workers_for_each(worker_count, chosen.count, 1, unmark_old_copies, NULL);
    defragmentation_cancel();
    return moved;
}

void defragmentation_cancel(void) {
    while (chosen.count > 0) immix.is_chosen[chosen.items[--chosen.count]->index] = false;
    for (Mover *mover = movers; mover < movers + worker_count; mover++)
        mover->remembered.count = mover->next_batch = mover->moved = 0;
    immix.counts_reuses = false;
}
