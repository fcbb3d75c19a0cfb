// Moving the live objects out of sparse pages, while the program runs.
//
// Each such page has a forwarding table outside the heap. So the page is free as soon as its last object has left,
// although references to it remain: their bad colour leads to the table. The next marking of the generation heals them
// all, and then the tables are dropped.
//
// An object is moved by whoever needs it first, the collector or a load barrier. One that finds no room for the copy
// slides all that is left in the page to its start instead. So relocation cannot fail.
#pragma once

#include "gc/z/z_heap.h"

void relocation_initialize(void);

// After a marking, in this order. A page's objects will have the given age. Their marks must stay until they have
// moved.
void relocation_drop_tables(Generation generation);
void relocation_add_page(Generation generation, Region *page, size_t object_count, unsigned age);

// A page that is not relocated grows older where it is, and loses its marks. Once it is old, its slots are remembered.
void relocation_keep_page(Generation generation, Region *page, unsigned age);

// In the pause that swaps the generation's colours: pages with a pinned array will be kept after all. An array that is
// pinned later has passed the load barrier, and so has moved already.
void relocation_spare_pinned(Generation generation);

// After the pause that has swapped the generation's colours. Clears the pages' marks, and frees them.
void relocation_run(Generation generation);

// In the pause that starts a marking: the pages that copies went to are closed.
void relocation_close_targets(Generation generation);

// Both return where an object is now, and move it if that is still to do. The first is for a bare address from just
// before the generation's swap, and the second for what a slot holds.
Object *relocation_forward(Generation generation, Object *object);
Object *relocation_remap(uintptr_t bits);

// As the second, but moves nothing.
Object *relocation_look_up(uintptr_t bits);
