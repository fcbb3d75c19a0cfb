// Walking over the objects of a range, and over the slots of a run of cards.
#pragma once

#include "gc/heap/bitmap.h"
#include "gc/heap/card_table.h"
#include "gc/heap/slots.h"
#include "support/cpu.h"

// Memory that has been marked, but whose dead objects are not yet fillers. They must not be read: their classes may be
// gone, and so may what they refer to. A zeroed one says that there is no such memory.
typedef struct {
    const Bitmap *live;
    char *start, *end;
} Unswept;

ALWAYS_INLINE bool walk_is_unswept(Unswept unswept, const char *address) {
    return address >= unswept.start && address < unswept.end;
}

// The first object or filler from `address` on, or something not below `end`. `address` is not inside a live object.
ALWAYS_INLINE char *walk_to_object(Unswept unswept, char *address, char *end) {
    for (; address < end; address += OBJECT_ALIGNMENT) {
        if (UNLIKELY(walk_is_unswept(unswept, address)))
            address = bitmap_find(unswept.live, true, address, MIN(end, unswept.end));
        if (address >= end || object_header((Object *)address) != 0) break;
    }
    return address;
}

#define WALK_OBJECTS(object, unswept, from, end)                                                \
    for (Object *object = (Object *)walk_to_object(unswept, from, end); (char *)object < (end); \
         object = (Object *)walk_to_object(unswept, (char *)object + object_size(object), end))

// Goes over the marked objects alone, and reads nothing else. `object##_end` is good even if the loop moves the object.
#define WALK_MARKED(object, bitmap, range)                                                    \
    for (char *object = bitmap_find(bitmap, true, (range).start, (range).end), *object##_end; \
         object < (range).end && (object##_end = object + object_size((Object *)object));     \
         object = bitmap_find(bitmap, true, object##_end, (range).end))

// A walk learns where an object starts only from the one before, so it would wait for memory at each. This asks for all
// that lies between the first object and `end` at once.
static inline void walk_prefetch(Object *first, const char *end) {
    for (char *line = (char *)first + (object_header(first) ? object_size(first) : 0); line < end;
         line += CPU_CACHE_LINE)
        __builtin_prefetch(line, 0, 2);
}

// The same for a long walk, a little ahead of each object. `fetched` is the end of what has been asked for.
ALWAYS_INLINE void walk_prefetch_ahead(Object *object, char **fetched) {
    for (*fetched = MAX(*fetched, (char *)object); *fetched < (char *)object + 2 * KB; *fetched += CPU_CACHE_LINE)
        __builtin_prefetch(*fetched, 0, 2);
}

// Visits the slots in a range that starts at a card, so a store into a huge array costs one card and not the array.
// A Reference's referent is among them: nothing says here whether the Reference itself is alive.
ALWAYS_INLINE void walk_card_slots(bool narrow, Unswept unswept, Range cards, SlotVisitor *visit, void *context) {
    bool starts_dead = walk_is_unswept(unswept, cards.start) && !bitmap_test(unswept.live, cards.start);
    char *first = starts_dead ? cards.start : (char *)card_table_first_object(cards.start);
    WALK_OBJECTS(object, unswept, first, cards.end)
    slots_visit_between(narrow, object, object_shape(object), cards.start, cards.end, visit, context);
}
