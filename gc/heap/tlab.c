// TLABs are small on purpose. Zeroing one brings it into the first-level cache just before its objects are written,
// and one compare-and-swap for that many bytes costs nothing that can be measured.
#include "gc/heap/tlab.h"

#include "gc/heap/watch.h"
#include "gc/host.h"
#include "support/log.h"
#include "support/printable.h"

enum {
    TLABS_PER_SPACE = 128,   // At least this many of the largest fit.
    TLAB_WASTE_DIVISOR = 16, // A TLAB is kept while more than this fraction of it is free.
    TLAB_GROWTH_DIVISOR = 8,
    TLAB_SMALLEST = 256,
};

size_t tlab_choose_size(const GcOptions *options, size_t capacity) {
    if (options->stress_interval || !options->use_tlab) return 0;
    return align_down(MIN(TLAB_LARGEST, capacity / TLABS_PER_SPACE), OBJECT_ALIGNMENT);
}

// The unused end of each thread's TLAB is lost at the next pause, and a thousand threads may each allocate little. So a
// TLAB is only a fraction of what its thread has allocated since the last pause, and so is the loss.
size_t tlab_choose_refill(Mutator *mutator, size_t largest, size_t size) {
    size_t wanted =
        MIN(align_down(mutator->allocated / TLAB_GROWTH_DIVISOR, OBJECT_ALIGNMENT) + TLAB_SMALLEST, largest);
    bool is_used_up = (size_t)(mutator->end - mutator->top) <= wanted / TLAB_WASTE_DIVISOR;
    size_t refill = size < largest && is_used_up && !watch_is_on ? MIN(size + wanted, largest) : 0;
    mutator->allocated += MAX(refill, size);
    return refill;
}

static void log_refill(const Mutator *mutator, Range buffer, size_t size) {
    const char *name = host_thread_name();
    AUTO_FREE char *thread = printable_text(name && *name ? name : "main");
    log_print(LOG_TRACE, LOG_GC | LOG_TLAB,
              "TLAB: fill thread: \"%s\" size: %zuB at %p for an object of %zuB waste: %zuB", thread,
              range_size(buffer), (void *)buffer.start, size, (size_t)(mutator->end - mutator->top));
}

Object *tlab_refill(Mutator *mutator, Range buffer, size_t size) {
    assert(size <= range_size(buffer) && object_header((Object *)buffer.start) == 0);
    if (UNLIKELY(log_enabled(LOG_TRACE, LOG_GC | LOG_TLAB))) log_refill(mutator, buffer, size);
    mutator->refills++;
    mutator->granted = gc_allocated_bytes(mutator) + range_size(buffer) - size;
    mutator->top = buffer.start + size;
    mutator->end = buffer.end;
    return (Object *)buffer.start;
}

Object *tlab_allocate(Mutator *mutator, Space *space, size_t largest, size_t size) {
    size_t refill = tlab_choose_refill(mutator, largest, size);
    char *buffer = refill ? space_allocate(mutator, space, refill) : NULL;
    if (!buffer) return (Object *)space_allocate(mutator, space, size);
    return tlab_refill(mutator, (Range){buffer, buffer + refill}, size);
}

void tlab_retire(Mutator *mutator) {
    mutator->granted = gc_allocated_bytes(mutator);
    mutator->top = mutator->end = NULL;
    mutator->idle_pauses = mutator->allocated > 0 ? 0 : mutator->idle_pauses + 1;
    mutator->allocated = mutator->refills = 0;
}

typedef struct {
    size_t mutators, threads; // All, and those that have taken a TLAB.
    size_t refills, most_refills, unused;
} Totals;

static void retire(Mutator *mutator, void *context) {
    Totals *totals = context;
    totals->mutators++;
    totals->threads += mutator->refills > 0;
    totals->refills += mutator->refills;
    totals->most_refills = MAX(totals->most_refills, mutator->refills);
    totals->unused += (size_t)(mutator->end - mutator->top);
    tlab_retire(mutator);
}

size_t tlab_retire_all(unsigned id) {
    assert(gc_is_paused());
    Totals totals = {0};
    host_visit_mutators(retire, &totals);
    log_print(LOG_DEBUG, LOG_GC | LOG_TLAB, "GC(%u) TLAB totals: thrds: %zu refills: %zu max: %zu waste gc: %zuB", id,
              totals.threads, totals.refills, totals.most_refills, totals.unused);
    return totals.mutators;
}
