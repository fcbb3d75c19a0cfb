// Allocating is just adding the object's size to a pointer. If all threads shared that pointer, each allocation would
// need an atomic instruction. So each thread takes a piece of a space for itself, a thread-local allocation buffer
// (TLAB), and comes back to the collector only when that is full.
#pragma once

#include "gc/heap/space.h"

// The size of the largest TLABs to cut from a space of this capacity. It is 0 when every allocation must reach the
// collector.
size_t tlab_choose_size(const GcOptions *options, size_t capacity);

// Allocates an object that does not fit the mutator's TLAB, in a new TLAB or beside it. Returns NULL if `space` is
// full.
Object *tlab_allocate(Mutator *mutator, Space *space, size_t largest, size_t size);

// The two halves of that, for memory that does not come from a space's top. The first returns the new TLAB's size, or 0
// if the object should go beside the present one. The second takes a zeroed buffer.
size_t tlab_choose_refill(Mutator *mutator, size_t largest, size_t size);
Object *tlab_refill(Mutator *mutator, Range buffer, size_t size);

// In the pause `id`: every mutator gives up the rest of its TLAB, which stays behind as zero words. Returns how many
// there were.
size_t tlab_retire_all(unsigned id);

// The same for one that stands still.
void tlab_retire(Mutator *mutator);
