#include "gc/z/remembered.h"

static Bitmap current, former;

void remembered_initialize(void) {
    bitmap_initialize(&current, gc_heap.start, range_size(gc_heap));
    bitmap_initialize(&former, gc_heap.start, range_size(gc_heap));
}

void remembered_add(const HeapSlot *slot) {
    assert(region_heap_is_old(&z.heap, slot));
    if (!bitmap_test(&current, slot)) bitmap_claim(&current, slot, sizeof(uintptr_t));
}

ALWAYS_INLINE void add_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) { remembered_add(slot); }

void remembered_add_object(Object *object) { slots_visit(false, object, object_shape(object), add_slot, NULL); }

bool remembered_contains(const HeapSlot *slot) { return bitmap_test(&current, slot); }

void remembered_swap(void) {
    assert(gc_is_paused());
    Bitmap filled = current;
    current = former;
    former = filled;
}

// A slot can be dropped only if the next store to it is sure to take the barrier's slow path. Zero would not, so it
// becomes a healed null. A thread may have tested it just before, so it is kept this once.
static void scan_slot(Marker *young, HeapSlot *slot) {
    uintptr_t bits = coloured_read(slot);
    if (bits == 0) COMPARE_AND_SWAP((uintptr_t *)slot, &(uintptr_t){0}, colours_healed(NULL));
    Object *target = coloured_refresh(slot);
    marker_shade(young, target);
    if (!(bits & gc_barriers.colours.bad_for_store) || (target && !region_heap_is_old(&z.heap, target)))
        remembered_add(slot);
}

static size_t first_cell(const Region *page) { return bitmap_index(&current, page->space.start) / BITMAP_CELL_BITS; }

void remembered_scan(Marker *young) {
    size_t cells_per_page = regions->region_size / BITMAP_CELL_SPAN;
    FOR_EACH_REGION(page, regions) {
        if (!(LOAD_RELAXED(&z.heap.stamps[page->index]) & STAMP_OLD)) continue;
        for (size_t cell = first_cell(page), end = cell + cells_per_page; cell < end; cell++) {
            if (LIKELY(!former.cells[cell])) continue;
            HeapSlot **slots = (HeapSlot **)(regions->base + cell * BITMAP_CELL_SPAN);
            for (uint64_t bits = former.cells[cell]; bits; bits &= bits - 1)
                scan_slot(young, (HeapSlot *)&slots[__builtin_ctzll(bits)]);
            former.cells[cell] = 0;
        }
    }
}

// A marking sets the bits of all of an object's words, and so of all its slots.
void remembered_forget_dead(const Region *page) {
    size_t count = align_up(range_size(region_contents(page)), BITMAP_CELL_SPAN) / BITMAP_CELL_SPAN;
    for (size_t cell = first_cell(page), end = cell + count; cell < end; cell++) {
        uint64_t live = regions->bitmap.cells[cell];
        if (LOAD_RELAXED(&current.cells[cell]) & ~live)
            __atomic_fetch_and(&current.cells[cell], live, __ATOMIC_RELAXED);
    }
}

void remembered_forget_all(const Region *page) { bitmap_clear(&current, page->space.start, page->space.end); }
