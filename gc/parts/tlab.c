// TLABs are small on purpose. Zeroing one brings it into the first-level cache just before its objects are written,
// and one compare-and-swap for that many bytes costs nothing that can be measured.
#include "gc/parts/tlab.h"

#include "gc/host.h"
#include "gc/watch.h"

enum {
    TLABS_PER_SPACE = 128,   // At least this many fit, so that a few dozen threads do not use up a small eden.
    TLAB_WASTE_DIVISOR = 16, // A TLAB is kept while more than this fraction of it is free.
};

size_t tlab_choose_size(const GcOptions *options, size_t capacity) {
    if (options->stress_interval) return 0;
    return align_down(MIN(TLAB_LARGEST, capacity / TLABS_PER_SPACE), OBJECT_ALIGNMENT);
}

bool tlab_should_refill(const Mutator *mutator, size_t tlab_size, size_t size) {
    return size < tlab_size && (size_t)(mutator->end - mutator->top) <= tlab_size / TLAB_WASTE_DIVISOR && !watch_is_on;
}

Object *tlab_refill(Mutator *mutator, Range buffer, size_t size) {
    mutator->top = buffer.start + size;
    mutator->end = buffer.end;
    return (Object *)buffer.start;
}

Object *tlab_allocate(Mutator *mutator, Space *space, size_t tlab_size, size_t size) {
    char *buffer = tlab_should_refill(mutator, tlab_size, size) ? space_allocate(space, tlab_size) : NULL;
    if (!buffer) return (Object *)space_allocate(space, size);
    return tlab_refill(mutator, (Range){buffer, buffer + tlab_size}, size);
}

static void retire(Mutator *mutator, UNUSED void *context) { tlab_retire(mutator); }

void tlab_retire_all(void) { host_visit_mutators(retire, NULL); }
