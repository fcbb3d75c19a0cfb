#include "gc/layout.h"

#include "gc/heap/ages.h"
#include "gc/heap/regions.h"

static HeapPart describe(const Space *space, const char *name, bool is_young) {
    HeapPart part = {.name = name, .start = space->start, .is_young = is_young, .age = AGE_IN_HEADERS};
    part.used = space_used(space);
    part.top = LOAD_RELAXED(&space->top);
    part.end = MAX(LOAD_RELAXED(&space->end), part.top);
    if (gc_collector->label_part) gc_collector->label_part(&part);
    return part;
}

static HeapPart describe_region(const Region *region) {
    static const char *const names[] = {"free", "heap", "eden", "survivor", "old", "humongous", "humongous"};
    RegionKind kind = LOAD_RELAXED(&region->kind);
    return describe(&region->space, names[kind], kind == REGION_EDEN || kind == REGION_SURVIVOR);
}

static HeapPart describe_space(const Space *space) {
    if (space->role) return describe(space, space->role, space->is_young);
    return describe(space, space->name + (text_starts_with(space->name, "the ") ? strlen("the ") : 0), false);
}

void layout_visit(void (*visit)(const HeapPart *part, void *context), void *context) {
    if (gc_collector->regions) {
        FOR_EACH_REGION(region, gc_collector->regions) visit((HeapPart[]){describe_region(region)}, context);
        return;
    }
    HeapSnapshot heap = gc_collector->snapshot();
    qsort(heap.spaces, heap.space_count, sizeof heap.spaces[0], compare_addresses);
    for (size_t i = 0; i < heap.space_count; i++)
        if (heap.spaces[i].space) visit((HeapPart[]){describe_space(heap.spaces[i].space)}, context);
}

HeapPart layout_part_of(const Object *object) {
    if (gc_collector->regions) return describe_region(region_of(gc_collector->regions, object));
    HeapSnapshot heap = gc_collector->snapshot();
    for (size_t i = 0; i < heap.space_count; i++) {
        const Space *space = heap.spaces[i].space;
        if (space && range_contains((Range){space->start, space->limit}, object)) return describe_space(space);
    }
    return (HeapPart){.name = "heap"};
}

size_t layout_region_size(void) { return gc_collector->regions ? gc_collector->regions->region_size : 0; }

unsigned layout_age_of(const Object *object) {
    HeapPart part = layout_part_of(object);
    if (!part.is_young) return 0;
    return part.age == AGE_IN_HEADERS ? header_age(object_header(object)) : (unsigned)part.age;
}
