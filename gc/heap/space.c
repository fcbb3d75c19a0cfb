// Allocation in a space, and changes to its bounds.
#include "gc/heap/space.h"

#include "gc/heap/card_table.h"
#include "gc/heap/memory.h"
#include "gc/heap/watch.h"

#define LARGEST_ZEROED_AT_ONCE (256 * KB)

void space_initialize(Space *space, const char *name, char *start, size_t reserved) {
    *space = (Space){.name = name, .start = start, .top = start, .end = start, .limit = start + reserved};
    space->fresh = start;
    space->frontier = frontier_at(start);
    memory_prefer_huge_pages(start, reserved);
}

void snapshot_add(HeapSnapshot *snapshot, const Space *space) {
    assert(snapshot->space_count < SNAPSHOT_MAX_SPACES);
    HeapUsage usage = {.used = space_used(space), .max = space_reserved(space)};
    usage.committed = space_capacity(space); // Read after `used`, so that it is never the smaller.
    snapshot->spaces[snapshot->space_count++] = (struct SpaceSnapshot){(uintptr_t)space->start, usage, 0, space};
    snapshot->total.used += usage.used;
    snapshot->total.committed += usage.committed;
    snapshot->total.max += usage.max;
}

void space_zero(Mutator *mutator, Range range) {
    assert(mutator->unzeroed == 0);
    if (range_size(range) > LARGEST_ZEROED_AT_ONCE)
        mutator->unzeroed = range_size(range);
    else
        memset(range.start, 0, range_size(range));
}

char *space_allocate(Mutator *mutator, Space *space, size_t size) {
    Range memory = space_take(space, size, size, LOAD_ACQUIRE(&space->end));
    if (!memory.start) return NULL;
    if (space->frontier.start) space_prepare(space, 0, LOAD_RELAXED(&space->end));
    space_zero(mutator, space_used_before(space, memory));
    return memory.start;
}

void space_grow(Space *space, size_t capacity) {
    char *end = space->start + MIN(align_up(capacity, SPACE_GRANULE), space_reserved(space));
    if (end <= space->end) return;
    memory_commit_heap(space->end, end);
    memory_pre_touch_heap(space->end, end);
    STORE_RELEASE(&space->end, end);
}

static char *end_for(const Space *space, size_t size) {
    return space->start + MIN(align_up(MAX(size, space_extent(space)), SPACE_GRANULE), space_capacity(space));
}

void space_shrink(Space *space, size_t capacity, size_t resident) {
    assert(gc_is_paused());
    STORE_RELAXED(&space->end, end_for(space, capacity));
    char *kept = gc_options.always_pre_touch ? space->end : end_for(space, resident);
    memory_release_heap(kept, space->limit);
    space->fresh = MIN(space->fresh, kept);
}

void space_set_top(Space *space, char *top) {
    assert(top >= space->start && top <= space->limit);
    if (top < space->top) space_poison((Range){top, space->top});
    space->fresh = MAX(space->fresh, space->top);
    STORE_RELAXED(&space->top, top);
    space_grow(space, space_extent(space));
}

void space_poison(Range range) {
    if (UNLIKELY(watch_is_on)) watch_freed(range);
    if (gc_options.stress_interval || gc_options.stress_concurrent)
        memset(range.start, SPACE_POISON, range_size(range));
}

// ---- Gaps ----

void space_forget_gaps(Space *space) { space->gaps.count = space->holes = space->pinned = 0; }

void space_add_gap(Space *space, Range gap) {
    assert(gap.end <= space->top);
    space->fresh = MAX(space->fresh, gap.end);
    space_poison(gap);
    space_fill(gap);
    space->holes += range_size(gap);
    for (; gap.start < gap.end; gap.start += FILLER_LARGEST)
        VECTOR_PUSH(&space->gaps, (Range){gap.start, MIN(gap.start + FILLER_LARGEST, gap.end)});
}

void space_empty_around(Space *space, Pins pins) {
    assert(gc_is_paused());
    char *top = space->start;
    space_forget_gaps(space);
    for (size_t i = 0; i < pins.count; i++) {
        Object *array = pins.arrays[i];
        if (!space_contains(space, array)) continue;
        space_add_gap(space, (Range){top, (char *)array});
        card_table_record_object(array, object_size(array));
        space->pinned += object_size(array);
        top = (char *)array + object_size(array);
    }
    space_set_top(space, top);
}

// Taking from a gap's end leaves its filler's header, and the card table's record of it, where they are.
static Range take_from_gap(Space *space, size_t least, size_t most) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Range taken = {0};
    pthread_mutex_lock(&lock);
    for (Range *gap = space->gaps.items; gap < space->gaps.items + space->gaps.count && !taken.start; gap++) {
        if (range_size(*gap) < least + ARRAY_HEADER_SIZE) continue;
        size_t size = MIN(most, range_size(*gap) - ARRAY_HEADER_SIZE);
        taken = (Range){gap->end - size, gap->end};
        gap->end -= size;
        ((ArrayHeader *)gap->start)->length -= (int32_t)(size / OBJECT_ALIGNMENT);
        STORE_RELAXED(&space->holes, space->holes - size);
    }
    pthread_mutex_unlock(&lock);
    return taken;
}

// ---- Bumping ----

Range space_take(Space *space, size_t least, size_t most, const char *bound) {
    assert(least > 0 && bound <= space->limit);
    char *start = LOAD_ACQUIRE(&space->top);
    size_t size;
    do {
        size = start < bound ? MIN(most, (size_t)(bound - start)) : 0;
        if (size < least) return space->gaps.count > 0 ? take_from_gap(space, least, most) : (Range){0};
    } while (!COMPARE_AND_SWAP(&space->top, &start, start + size));
    if (start + size > LOAD_ACQUIRE(&space->end)) memory_commit_heap(start, start + size);
    return (Range){start, start + size};
}

void space_give_back(Space *space, Range unused) {
    char *expected = unused.end;
    if (!COMPARE_AND_SWAP(&space->top, &expected, unused.start)) space_fill(unused);
}

// ---- Fillers ----

// A filler is an array of words. A single word is too small for that, and is an object with no fields.
static Shape *filler_shape, *word_shape;

void space_create_filler_shapes(void) {
    filler_shape = shape_allocate();
    *filler_shape = (Shape){.kind = SHAPE_PRIMITIVE_ARRAY, .element_shift = 3};
    word_shape = shape_allocate();
    *word_shape = (Shape){.kind = SHAPE_INSTANCE, .instance_size = OBJECT_HEADER_SIZE};
}

bool space_is_filler(const Object *object) {
    return object_shape(object) == filler_shape || object_shape(object) == word_shape;
}

void space_fill(Range range) {
    assert(range.start <= range.end && range_size(range) % OBJECT_ALIGNMENT == 0);
    while (range.start < range.end) {
        size_t size = MIN(range_size(range), FILLER_LARGEST);
        ArrayHeader *filler = (ArrayHeader *)range.start;
        filler->object.header = shape_header(size < ARRAY_HEADER_SIZE ? word_shape : filler_shape);
        if (size >= ARRAY_HEADER_SIZE) filler->length = (int32_t)((size - ARRAY_HEADER_SIZE) / OBJECT_ALIGNMENT);
        card_table_record_object(filler, size);
        range.start += size;
    }
}
