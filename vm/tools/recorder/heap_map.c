#include "vm/tools/recorder/heap_map.h"

#include "gc/heap/walk.h"
#include "gc/layout.h"
#include "vm/tools/recorder/recording_file.h"

// A space with holes is cut into strips, and a digit says how many ninths of a strip are free.
enum { STRIP_COUNT = 128, ALL_FREE = 9 };

typedef struct {
    size_t next_index;
    bool is_walkable;
} Visit;

static VECTOR(HeapPart) recorded_parts;

static bool parts_equal(const HeapPart *a, const HeapPart *b) {
    return a->name == b->name && a->top == b->top && a->end == b->end && a->used == b->used && a->age == b->age;
}

static size_t extent_of(const HeapPart *part) { return (size_t)(part->top - part->start); }

static void record_holes(const HeapPart *part) {
    size_t width = (extent_of(part) + STRIP_COUNT - 1) / STRIP_COUNT, free[STRIP_COUNT] = {0};
    WALK_OBJECTS(object, (Unswept){0}, part->start, part->top) {
        if (!space_is_filler(object)) continue;
        size_t from = (size_t)((char *)object - part->start), to = from + object_size(object);
        for (size_t strip = from / width; strip * width < to; strip++)
            free[strip] += MIN(to, (strip + 1) * width) - MAX(from, strip * width);
    }
    char digits[STRIP_COUNT + 1] = "";
    for (size_t i = 0; i < STRIP_COUNT; i++) digits[i] = (char)('0' + (ALL_FREE * free[i] + width / 2) / width);
    recording_add("holes", "s", digits);
}

// Only free lists make holes, and regions have none.
static void record_part(const HeapPart *part, void *context) {
    Visit *visit = context;
    size_t index = visit->next_index++;
    if (index == recorded_parts.count) VECTOR_PUSH(&recorded_parts, (HeapPart){0});
    bool shows_holes = visit->is_walkable && layout_region_size() == 0 && part->used < extent_of(part);
    if (!shows_holes && parts_equal(&recorded_parts.items[index], part)) return;
    recorded_parts.items[index] = *part;
    recording_add("part", "nsnnnnn", index, part->name, (uint64_t)part->start, (uint64_t)(part->end - part->start),
                  extent_of(part), part->used, (uint64_t)(part->is_young ? MAX(part->age, 0) : 0));
    if (shows_holes) record_holes(part);
}

void heap_map_record(bool is_walkable) { layout_visit(record_part, &(Visit){.is_walkable = is_walkable}); }
