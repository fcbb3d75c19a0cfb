#include "gc/heap/free_lists.h"

#include "gc/heap/memory.h"

#define SWEEP_STEP (256 * KB)

// A buffer from a smaller hole would hold too few objects to pay for the trip here.
enum { SMALLEST_GOOD_BUFFER = 256 };

// Memory too small for this header stays a plain filler until its neighbour dies.
typedef struct Hole {
    ArrayHeader filler;
    struct Hole *next;
} Hole;

static unsigned list_for(size_t size) {
    if (size < LARGE_HOLE) return (unsigned)(size / OBJECT_ALIGNMENT);
    return EXACT_LIST_COUNT + (unsigned)(__builtin_clzl(LARGE_HOLE) - __builtin_clzl(size));
}

static size_t hole_size(const Hole *hole) { return object_size(&hole->filler.object); }

// The pages of a hole that can go back to the system.
static Range spare_pages(const Hole *hole) {
    char *start = (char *)align_up((uintptr_t)(hole + 1), CPU_PAGE_SIZE);
    char *end = (char *)align_down((uintptr_t)hole + hole_size(hole), CPU_PAGE_SIZE);
    return hole_size(hole) >= LARGE_HOLE ? (Range){start, end} : (Range){0};
}

static size_t footprint(const FreeLists *lists) { return space_extent(lists->space) - lists->in_spare_pages; }

static size_t within_budget(const FreeLists *lists) {
    return lists->budget ? lists->budget - MIN(footprint(lists), lists->budget) : SIZE_MAX;
}

// While the space spans no more than its budget, the spare pages are kept for the next objects.
static void release_pages_if_due(FreeLists *lists) {
    if (!lists->budget || space_extent(lists->space) <= lists->budget || lists->pages_released) return;
    for (unsigned list = list_for(LARGE_HOLE); list < FREE_LIST_COUNT; list++)
        for (const Hole *hole = lists->lists[list]; hole; hole = hole->next)
            memory_release(spare_pages(hole).start, spare_pages(hole).end);
    memory_release(lists->space->top, lists->space->fresh);
    lists->pages_released = true;
}

// ---- The lists ----

static void link_hole(FreeLists *lists, Hole *hole) {
    assert(space_is_filler(&hole->filler.object) && hole_size(hole) >= sizeof(Hole));
    size_t size = hole_size(hole);
    unsigned list = list_for(size);
    hole->next = lists->lists[list];
    lists->lists[list] = hole;
    lists->occupied[list / 64] |= (uint64_t)1 << list % 64;
    lists->hole_count++;
    lists->in_spare_pages += range_size(spare_pages(hole));
}

static Hole *unlink_hole(FreeLists *lists, Hole **link) {
    Hole *hole = *link;
    *link = hole->next;
    __builtin_prefetch(hole->next, 1);
    unsigned list = list_for(hole_size(hole));
    if (!lists->lists[list]) lists->occupied[list / 64] &= ~((uint64_t)1 << list % 64);
    lists->hole_count--;
    lists->in_spare_pages -= range_size(spare_pages(hole));
    return hole;
}

// The first list from this one on that has a hole, or FREE_LIST_COUNT.
static unsigned next_occupied(const FreeLists *lists, unsigned list) {
    for (; list < FREE_LIST_COUNT; list = (list / 64 + 1) * 64) {
        uint64_t bits = lists->occupied[list / 64] >> list % 64;
        if (bits) return list + (unsigned)__builtin_ctzll(bits);
    }
    return FREE_LIST_COUNT;
}

static void change_holes(FreeLists *lists, ptrdiff_t bytes) {
    STORE_RELAXED(&lists->space->holes, lists->space->holes + (size_t)bytes);
}

static void add_free(FreeLists *lists, Range range) {
    assert(range.start >= lists->space->start && range.end <= lists->space->top);
    if (range.end == lists->space->top) return space_set_top(lists->space, range.start);
    space_fill(range);
    change_holes(lists, (ptrdiff_t)range_size(range));
    for (char *at = range.start; at + sizeof(Hole) <= range.end; at += FILLER_LARGEST) link_hole(lists, (Hole *)at);
}

// Taking from the end leaves the hole's header, and the card table's record of it, where they are.
static Range take_from_hole(FreeLists *lists, Hole **link, size_t most) {
    Hole *hole = unlink_hole(lists, link);
    Range taken = {(char *)hole, (char *)hole + hole_size(hole)};
    if (range_size(taken) >= most + sizeof(Hole)) {
        hole->filler.length -= (int32_t)(most / OBJECT_ALIGNMENT);
        link_hole(lists, hole);
    } else if (range_size(taken) > most) {
        space_fill((Range){taken.start, taken.end - most});
    }
    taken.start = MAX(taken.start, taken.end - most);
    change_holes(lists, -(ptrdiff_t)range_size(taken));
    return taken;
}

// Looks at up to `tries` holes of each list, for one of at least `wanted` bytes.
static Range take_from_lists(FreeLists *lists, size_t wanted, size_t most, size_t tries) {
    for (unsigned list = list_for(wanted); (list = next_occupied(lists, list)) < FREE_LIST_COUNT; list++) {
        size_t allowed =
            list >= list_for(LARGE_HOLE) ? MIN(most, align_down(within_budget(lists), OBJECT_ALIGNMENT)) : most;
        if (allowed < wanted) break;
        Hole **link = &lists->lists[list];
        for (size_t tried = 0; *link && tried < tries; tried++, link = &(*link)->next)
            if (hole_size(*link) >= wanted) return take_from_hole(lists, link, allowed);
    }
    return (Range){0};
}

// A buffer comes from the largest of the small holes. The others get time to merge with their neighbours.
static Range take_small_hole(FreeLists *lists, size_t wanted, size_t most) {
    unsigned cell = EXACT_LIST_COUNT / 64 - 1;
    while (cell > 0 && !lists->occupied[cell]) cell--;
    if (!lists->occupied[cell]) return (Range){0};
    unsigned list = cell * 64 + 63 - (unsigned)__builtin_clzl(lists->occupied[cell]);
    return list >= list_for(wanted) ? take_from_hole(lists, &lists->lists[list], most) : (Range){0};
}

// ---- Sweeping ----

// What was free before is in the count already.
static void sweep_hole(FreeLists *lists, Range dead) {
    size_t known = MIN(lists->holes_to_find, range_size(dead));
    lists->holes_to_find -= known;
    change_holes(lists, -(ptrdiff_t)known);
    space_poison(dead);
    add_free(lists, dead);
}

static bool sweep_step(FreeLists *lists) {
    assert(lock_is_held(&lists->lock));
    Range *unswept = &lists->unswept;
    if (unswept->start == unswept->end) return false;
    char *stop = MIN(unswept->start + SWEEP_STEP, unswept->end);
    while (unswept->start < stop) {
        Range dead = {.start = bitmap_find(lists->live, false, unswept->start, unswept->end)};
        dead.end = unswept->start = bitmap_find(lists->live, true, dead.start, unswept->end);
        if (dead.start < dead.end) sweep_hole(lists, dead);
    }
    if (unswept->start == unswept->end) release_pages_if_due(lists);
    return true;
}

bool free_lists_sweep(FreeLists *lists) {
    pthread_mutex_lock(&lists->lock);
    bool swept = sweep_step(lists);
    pthread_mutex_unlock(&lists->lock);
    return swept;
}

static void forget_holes(FreeLists *lists) {
    memset(lists->lists, 0, sizeof lists->lists);
    memset(lists->occupied, 0, sizeof lists->occupied);
    lists->hole_count = lists->in_spare_pages = 0;
    lists->pages_released = false;
}

void free_lists_begin_sweep(FreeLists *lists) {
    assert(gc_is_paused());
    forget_holes(lists);
    lists->unswept = (Range){lists->space->start, lists->space->top};
    lists->holes_to_find = lists->space->holes;
}

size_t free_lists_unswept_garbage(const FreeLists *lists) {
    assert(gc_is_paused());
    size_t unmarked = range_size(lists->unswept) - bitmap_count(lists->live, lists->unswept.start, lists->unswept.end);
    return unmarked - MIN(lists->holes_to_find, unmarked);
}

void free_lists_reset(FreeLists *lists) {
    assert(gc_is_paused());
    forget_holes(lists);
    lists->unswept = (Range){0};
    lists->space->holes = lists->holes_to_find = 0;
}

// Small holes cannot go back, so the budget must leave some room beyond them.
void free_lists_shrink(FreeLists *lists, Shrinkage shrinkage) {
    assert(gc_is_paused() && lists->budget > 0 && lists->unswept.start == lists->unswept.end);
    size_t least = footprint(lists) + footprint(lists) / 8;
    STORE_RELAXED(&lists->budget, MIN(lists->budget, align_up(MAX(shrinkage.capacity, least), SPACE_GRANULE)));
    char *kept = lists->space->start + MIN(shrinkage.resident, lists->budget);
    for (unsigned list = list_for(LARGE_HOLE); list < FREE_LIST_COUNT; list++)
        for (const Hole *hole = lists->lists[list]; hole; hole = hole->next)
            memory_release_heap(MAX(spare_pages(hole).start, kept), spare_pages(hole).end);
    memory_release_heap(MAX(lists->space->top, kept), lists->space->limit);
}

// ---- Allocation ----

static Range take_above_top(FreeLists *lists, size_t least, size_t most) {
    Space *space = lists->space;
    Range taken = space_take(space, least, MIN(most, align_down(within_budget(lists), OBJECT_ALIGNMENT)), space->limit);
    space_grow(space, space_extent(space));
    release_pages_if_due(lists);
    return taken;
}

static Range take(FreeLists *lists, size_t least, size_t most) {
    assert(lock_is_held(&lists->lock) && least <= most);
    enum { QUICK_TRIES = 4 };
    size_t good = MIN(MAX(least, SMALLEST_GOOD_BUFFER), most);
    Range taken;
    do {
        taken = least < most ? take_small_hole(lists, good, most) : (Range){0};
        if (!taken.start) taken = take_from_lists(lists, good, most, QUICK_TRIES);
    } while (!taken.start && sweep_step(lists));
    if (!taken.start) taken = take_from_lists(lists, least, most, QUICK_TRIES);
    if (!taken.start) taken = take_above_top(lists, least, most);
    if (!taken.start) taken = take_from_lists(lists, least, most, SIZE_MAX);
    return taken;
}

Range free_lists_take(FreeLists *lists, size_t least, size_t most) {
    pthread_mutex_lock(&lists->lock);
    Range taken = take(lists, least, most);
    pthread_mutex_unlock(&lists->lock);
    return taken;
}

void free_lists_give_back(FreeLists *lists, Range unused) {
    if (unused.start == unused.end) return;
    pthread_mutex_lock(&lists->lock);
    add_free(lists, unused);
    pthread_mutex_unlock(&lists->lock);
}

void free_lists_report(FreeLists *lists, unsigned id, size_t capacity) {
    pthread_mutex_lock(&lists->lock);
    Fragmentation memory = {.holes = lists->hole_count, .in_holes = lists->space->holes};
    memory.largest = memory.above_top = capacity - MIN(space_extent(lists->space), capacity);
    unsigned list = FREE_LIST_COUNT - 1;
    while (list > 0 && !lists->lists[list]) list--;
    for (const Hole *hole = lists->lists[list]; hole; hole = hole->next)
        memory.largest = MAX(memory.largest, hole_size(hole));
    pthread_mutex_unlock(&lists->lock);
    events_emit(&(Event){.kind = EVENT_FRAGMENTATION, .id = id, .fragmentation = &memory});
}
