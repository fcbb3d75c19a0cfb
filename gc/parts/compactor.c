// Only the adjusting of pointers reads objects one by one. The other two phases work from the bitmap, and no phase
// reads a dead object.
#include "gc/parts/compactor.h"

#include "gc/parts/card_table.h"
#include "gc/parts/memory.h"
#include "gc/parts/slots.h"

enum { PREFETCH_DISTANCE = 2048 };

void compactor_initialize(Compactor *compactor, Bitmap *bitmap, Space *const *spaces, size_t space_count) {
    assert(space_count <= COMPACTOR_MAX_SPACES);
    size_t table_size = (size_t)(spaces[space_count - 1]->limit - bitmap->base) / BITMAP_CELL_SPAN * sizeof(size_t);
    *compactor = (Compactor){.bitmap = bitmap, .space_count = space_count};
    compactor->live_below = memory_reserve_table(table_size);
    memory_prefer_huge_pages(compactor->live_below, table_size);
    for (size_t i = 0; i < space_count; i++) compactor->destinations[i].space = spaces[i];
}

// ---- Computing addresses ----

// Fills the table for one space, given the live bytes below it, and returns the live bytes up to its end.
static size_t count_live(Compactor *compactor, const Space *space, size_t live) {
    const Bitmap *bitmap = compactor->bitmap;
    size_t cell = bitmap_index(bitmap, space->start) / BITMAP_CELL_BITS;
    for (const char *address = space->start; address < space->top; address += BITMAP_CELL_SPAN, cell++) {
        if (!bitmap->cells[cell]) continue;
        compactor->live_below[cell] = live;
        live += (size_t)__builtin_popcountll(bitmap->cells[cell]) * OBJECT_ALIGNMENT;
    }
    return live;
}

ALWAYS_INLINE size_t live_below(const Compactor *compactor, const char *address) {
    size_t index = bitmap_index(compactor->bitmap, address), cell = index / BITMAP_CELL_BITS;
    uint64_t marks_below = compactor->bitmap->cells[cell] & (((uint64_t)1 << (index % BITMAP_CELL_BITS)) - 1);
    return compactor->live_below[cell] + (size_t)__builtin_popcountll(marks_below) * OBJECT_ALIGNMENT;
}

// Returns the first live object that reaches past `room` live bytes. There must be one. It does not lie in the first
// space, since any space has room for the objects that are in it.
static char *find_overflow(const Compactor *compactor, size_t room) {
    for (size_t i = 1; i < compactor->space_count; i++) {
        const Space *space = compactor->destinations[i].space;
        char *object = bitmap_find(compactor->bitmap, true, space->start, space->top);
        while (object < space->top) {
            size_t size = object_size((Object *)object);
            if (live_below(compactor, object) + size > room) return object;
            object = bitmap_find(compactor->bitmap, true, object + size, space->top);
        }
    }
    panic("The mark bitmap disagrees with the sizes of the marked objects");
}

void compactor_compute_addresses(Compactor *compactor) {
    const Space *first = compactor->destinations[0].space;
    size_t live_in_first = count_live(compactor, first, 0), live = live_in_first;
    for (size_t i = 1; i < compactor->space_count; i++)
        live = count_live(compactor, compactor->destinations[i].space, live);
    compactor->live_above_first = live - live_in_first;
    compactor->dense_end = bitmap_find(compactor->bitmap, false, first->start, first->top);

    size_t placed = 0;
    for (size_t i = 0; i < compactor->space_count; i++) {
        Destination *destination = &compactor->destinations[i];
        size_t room = placed + space_reserved(destination->space);
        destination->source_end = live <= room ? (char *)UINTPTR_MAX : find_overflow(compactor, room);
        destination->live_before = placed;
        placed = live <= room ? live : live_below(compactor, destination->source_end);
        destination->live = placed - destination->live_before;
    }
}

ALWAYS_INLINE const Destination *destination_of(const Compactor *compactor, const char *object) {
    const Destination *destination = compactor->destinations;
    while (UNLIKELY(object >= destination->source_end)) destination++;
    return destination;
}

ALWAYS_INLINE char *new_address(const Compactor *compactor, const char *object) {
    const Destination *destination = destination_of(compactor, object);
    return destination->space->start + (live_below(compactor, object) - destination->live_before);
}

// Finds the next run of live objects that stay side by side, at or after *start in `space`.
static bool next_run(const Compactor *compactor, const Space *space, char **start, char **end) {
    *start = bitmap_find(compactor->bitmap, true, *start, space->top);
    if (*start == space->top) return false;
    char *source_end = destination_of(compactor, *start)->source_end;
    *end = bitmap_find(compactor->bitmap, false, *start, MIN(space->top, source_end));
    return true;
}

// ---- Adjusting pointers ----

// Null is below the dense prefix's end too.
ALWAYS_INLINE void adjust_slot(bool narrow, HeapSlot *slot, void *context) {
    const Compactor *compactor = context;
    char *object = (char *)slot_read(narrow, slot);
    if ((uintptr_t)object >= (uintptr_t)compactor->dense_end)
        slot_write(narrow, slot, (Object *)new_address(compactor, object));
}

static void adjust_root(Object **root, UNUSED RootKind kind, void *context) {
    *root = (Object *)new_address(context, (char *)*root);
}

ALWAYS_INLINE void adjust_run_as(Compactor *compactor, bool narrow, char *object, const char *end) {
    char *target = new_address(compactor, object);
    bool record_starts = target != object && destination_of(compactor, object) == compactor->destinations;
    while (object < end) {
        __builtin_prefetch(object + PREFETCH_DISTANCE);
        const Shape *shape = object_shape((Object *)object);
        size_t size = object_size_as((Object *)object, shape);
        slots_visit(narrow, (Object *)object, shape, adjust_slot, compactor);
        if (record_starts) card_table_record_object(target, size);
        object += size;
        target += size;
    }
}

void compactor_adjust_pointers(Compactor *compactor) {
    host_visit_roots(adjust_root, compactor);
    host_visit_weak_roots(adjust_root, compactor);
    for (size_t i = 0; i < compactor->space_count; i++) {
        const Space *space = compactor->destinations[i].space;
        for (char *start = space->start, *end; next_run(compactor, space, &start, &end); start = end) {
            if (slots_are_narrow())
                adjust_run_as(compactor, true, start, end);
            else
                adjust_run_as(compactor, false, start, end);
        }
    }
}

// ---- Moving objects ----

void compactor_move_objects(Compactor *compactor) {
    for (size_t i = 0; i < compactor->space_count; i++) {
        const Space *space = compactor->destinations[i].space;
        char *start = MAX(space->start, compactor->dense_end);
        for (char *end; next_run(compactor, space, &start, &end); start = end)
            memmove(new_address(compactor, start), start, (size_t)(end - start));
    }
    for (size_t i = 0; i < compactor->space_count; i++) {
        Space *space = compactor->destinations[i].space;
        bitmap_clear(compactor->bitmap, space->start, space->top);
        space_set_top(space, space->start + compactor->destinations[i].live);
    }
}
