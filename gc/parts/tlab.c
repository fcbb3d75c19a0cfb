// TLABs are small on purpose. Zeroing one brings it into the first-level cache just before its objects are written,
// and one compare-and-swap for that many bytes costs nothing that can be measured.
#include "gc/parts/tlab.h"

#include "gc/host.h"

#define TLAB_LARGEST (16 * KB)

enum {
    TLABS_PER_SPACE = 128,   // At least this many fit, so that a few dozen threads do not use up a small eden.
    TLAB_WASTE_DIVISOR = 16, // A TLAB is kept while more than this fraction of it is free.
};

size_t tlab_choose_size(const GcOptions *options, size_t capacity) {
    if (options->stress_interval) return 0;
    return align_down(MIN(TLAB_LARGEST, capacity / TLABS_PER_SPACE), OBJECT_ALIGNMENT);
}

Object *tlab_allocate(Mutator *mutator, Space *space, size_t tlab_size, size_t size) {
    bool worth_keeping = (size_t)(mutator->end - mutator->top) > tlab_size / TLAB_WASTE_DIVISOR;
    char *buffer = size < tlab_size && !worth_keeping ? space_allocate(space, tlab_size) : NULL;
    if (!buffer) return (Object *)space_allocate(space, size);
    mutator->top = buffer + size;
    mutator->end = buffer + tlab_size;
    return (Object *)buffer;
}

static void retire(Mutator *mutator, UNUSED void *context) { tlab_retire(mutator); }

void tlab_retire_all(void) { host_visit_mutators(retire, NULL); }
