// A thread-local allocation buffer (TLAB) is a piece of a space that one thread fills without any atomic instruction.
#pragma once

#include "gc/gc.h"
#include "gc/parts/space.h"

// The size of the TLABs to cut from a space of this capacity. It is 0 when every allocation must reach the collector.
size_t tlab_choose_size(const GcOptions *options, size_t capacity);

// Allocates an object that does not fit the mutator's TLAB, in a new TLAB or beside it. Returns NULL if `space` is
// full.
Object *tlab_allocate(Mutator *mutator, Space *space, size_t tlab_size, size_t size);

// Gives up the rest of the TLAB. It stays behind as zero words.
static inline void tlab_retire(Mutator *mutator) { mutator->top = mutator->end = NULL; }

// Retires every mutator's TLAB, in a pause.
void tlab_retire_all(void);

// The two halves of that, for memory that does not come from a space's top. The buffer is zeroed.
bool tlab_should_refill(const Mutator *mutator, size_t tlab_size, size_t size);
Object *tlab_refill(Mutator *mutator, Range buffer, size_t size);
