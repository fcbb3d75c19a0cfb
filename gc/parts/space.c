// Allocation in a space, and changes to its bounds.
#include "gc/parts/space.h"

#include "gc/collector.h"
#include "gc/parts/memory.h"

void space_initialize(Space *space, const char *name, char *start, size_t reserved) {
    *space = (Space){.name = name, .start = start, .top = start, .end = start, .limit = start + reserved};
    space->fresh = start;
    memory_prefer_huge_pages(start, reserved);
}

char *space_allocate(Space *space, size_t size) {
    char *memory = LOAD_ACQUIRE(&space->top);
    do {
        if (size > (size_t)(LOAD_RELAXED(&space->end) - memory)) return NULL;
    } while (!COMPARE_AND_SWAP(&space->top, &memory, memory + size));
    if (memory < space->fresh) memset(memory, 0, MIN(size, (size_t)(space->fresh - memory)));
    return memory;
}

void space_grow(Space *space, size_t capacity) {
    char *end = space->start + MIN(align_up(capacity, SPACE_GRANULE), space_reserved(space));
    if (end > space->end) STORE_RELAXED(&space->end, end);
}

void space_set_top(Space *space, char *top) {
    if (gc_options.stress_interval && top < space->top) memset(top, SPACE_POISON, (size_t)(space->top - top));
    space->fresh = MAX(space->fresh, space->top);
    space->top = top;
    space_grow(space, space_used(space));
}
