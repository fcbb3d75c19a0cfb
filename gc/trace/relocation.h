// Moving the live objects out of sparse regions while the program runs, for the collectors with coloured references.
// They call a region a page.
//
// Each such page has a forwarding table outside the heap. So the page is free as soon as its last object has left,
// although references to it remain: their bad colour leads to the table. The next marking heals them all, and then the
// tables are dropped.
//
// An object is moved by whoever needs it first, the collector or a load barrier. One that finds no room for the copy
// slides all that is left in the page to its start instead. So relocation cannot fail.
#pragma once

#include "gc/schedule/concurrent_allocator.h"

typedef struct {
    // ---- Set by the plan. The functions may be NULL, and any thread may call them. ----
    ConcurrentAllocator *allocator;
    CopyTarget *targets; // By age.
    void (*arrived)(Object *copy, unsigned age);
    void (*vacated)(Region *page);            // No object is any longer where it was.
    void (*kept)(Region *page, unsigned age); // It stays after all, and still has its marks.
    // While this is set, some thread may hold an address that no barrier has seen. An object that is needed meanwhile
    // cannot move, so its page is kept.
    bool is_too_early;

    struct ForwardingTable **by_page;
    VECTOR(struct ForwardingTable *) tables;
} RelocationSet;

void relocation_initialize(RelocationSet *set);

// After a marking, in this order. A page's objects will have the given age. Their marks must stay until they have
// moved.
void relocation_drop_tables(RelocationSet *set);
void relocation_add_page(RelocationSet *set, Region *page, size_t object_count, unsigned age);

// For a page that is not relocated. It loses its marks.
void relocation_keep_page(const RelocationSet *set, Region *page, unsigned age);

// Before any object has moved: the page of a pinned array will be kept after all. An array that is pinned later has
// passed the load barrier, and so has moved already.
void relocation_spare(const RelocationSet *set, const Object *array);

// Once no thread holds an address from before the colours were swapped. Clears the pages' marks, and frees them.
// Returns how many were kept after all.
size_t relocation_run(RelocationSet *set);

static inline bool relocation_has_page_of(const RelocationSet *set, const Object *object) {
    return LOAD_ACQUIRE(&set->by_page[region_index_of(&set->allocator->heap->regions, object)]) != NULL;
}

// Both take an address from before the swap, and return where the object is now. The first moves it, if that is still
// to do.
Object *relocation_forward(const RelocationSet *set, Object *object);
Object *relocation_look_up(const RelocationSet *set, Object *object);
