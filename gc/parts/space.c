// Allocation in a space, and changes to its bounds.
#include "gc/parts/space.h"

#include "gc/collector.h"
#include "gc/parts/card_table.h"
#include "gc/parts/memory.h"
#include "gc/watch.h"

void space_initialize(Space *space, const char *name, char *start, size_t reserved) {
    *space = (Space){.name = name, .start = start, .top = start, .end = start, .limit = start + reserved};
    space->fresh = start;
    space->frontier = frontier_at(start);
    memory_prefer_huge_pages(start, reserved);
}

void space_zero(const Space *space, Range range) {
    if (range.start < space->fresh) memset(range.start, 0, (size_t)(MIN(range.end, space->fresh) - range.start));
}

char *space_allocate(Space *space, size_t size) {
    char *memory = LOAD_ACQUIRE(&space->top);
    do {
        if (size > (size_t)(LOAD_RELAXED(&space->end) - memory)) return NULL;
    } while (!COMPARE_AND_SWAP(&space->top, &memory, memory + size));
    if (space->frontier.start) space_prepare(space, 0, LOAD_RELAXED(&space->end));
    space_zero(space, (Range){memory, memory + size});
    return memory;
}

void space_grow(Space *space, size_t capacity) {
    char *end = space->start + MIN(align_up(capacity, SPACE_GRANULE), space_reserved(space));
    if (end > space->end) STORE_RELAXED(&space->end, end);
}

void space_set_top(Space *space, char *top) {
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

Range space_take(Space *space, size_t least, size_t most, const char *bound) {
    char *start = LOAD_ACQUIRE(&space->top);
    size_t size;
    do {
        size = MIN(most, (size_t)(bound - start));
        if (size < least) return (Range){0};
    } while (!COMPARE_AND_SWAP(&space->top, &start, start + size));
    return (Range){start, start + size};
}

void space_give_back(Space *space, Range unused) {
    char *expected = unused.end;
    if (!COMPARE_AND_SWAP(&space->top, &expected, unused.start)) space_fill(unused);
}

// ---- Fillers ----

// A filler is an array of words. A single word is too small for one, and is zeroed.
static Shape *filler_shape;

void space_create_filler_shape(void) {
    filler_shape = shape_allocate();
    *filler_shape = (Shape){.kind = SHAPE_PRIMITIVE_ARRAY, .element_shift = 3};
}

bool space_is_filler(const Object *object) { return object_shape(object) == filler_shape; }

void space_fill(Range range) {
    while (range.start < range.end) {
        size_t size = MIN(range_size(range), FILLER_LARGEST);
        ArrayHeader *filler = (ArrayHeader *)range.start;
        filler->object.header = size < ARRAY_HEADER_SIZE ? 0 : shape_header(filler_shape);
        if (size >= ARRAY_HEADER_SIZE) filler->length = (int32_t)((size - ARRAY_HEADER_SIZE) / OBJECT_ALIGNMENT);
        card_table_record_object(filler, size);
        range.start += size;
    }
}
