// The front of the heap: it picks the collector, reserves its memory, and passes the VM's calls on.
#include "gc/gc.h"

#include <errno.h>

#include "gc/access.h"
#include "gc/collector.h"
#include "gc/parts/event_log.h"
#include "gc/parts/memory.h"
#include "gc/parts/sizing.h"
#include "gc/parts/tlab.h"

// Under stress, one collection in this many is a full one.
enum { STRESS_FULL_PERIOD = 32 };

// The first is the default.
const Collector *const gc_collectors[] = {&serial_collector, &epsilon_collector, NULL};

const Collector *gc_collector;
GcOptions gc_options;

const char *gc_collector_name(const Collector *collector) { return collector->name; }

// Narrow references have no base to add, so they need the heap low. Where it does not fit, they become wide.
static char *reserve_heap(GcOptions *options) {
    size_t size = options->max_heap_size;
    if (options->use_compressed_oops) {
        for (uintptr_t address = SHAPE_SPACE_END; address + size <= NARROW_HEAP_END; address += 256 * MB)
            if (memory_reserve_at(address, size)) return (char *)address;
        options->use_compressed_oops = false;
    }
    char *base = memory_reserve(size);
    if (!base)
        fail("Could not reserve a heap of %zum (%s): -Xmx must be from %zum to what the address space has free",
             size / MB, strerror(errno), HEAP_SMALLEST_MAX / MB);
    return base;
}

static BarrierKind choose_barrier(bool marks_cards, bool narrow) {
    if (marks_cards) return narrow ? BARRIER_CARD_NARROW : BARRIER_CARD_WIDE;
    return narrow ? BARRIER_PLAIN_NARROW : BARRIER_PLAIN_WIDE;
}

void gc_initialize(GcOptions *options) {
    if (!options->collector) options->collector = gc_collectors[0];
    gc_collector = options->collector;
    sizing_choose_heap(options);
    char *base = reserve_heap(options);
    gc_barrier = choose_barrier(gc_collector->marks_cards, options->use_compressed_oops);
    gc_collector->initialize(options, base);
    gc_options = *options;
    events_listen(event_log);
    monitoring_initialize();
    events_emit_heap(EVENT_INITIALIZED);
}

void gc_exit(void) { events_emit_heap(EVENT_EXIT); }

void gc_detach(Mutator *mutator) { tlab_retire(mutator); }

// Under stress the TLABs are empty, so every allocation comes through here.
static void count_for_stress(Mutator *mutator) {
    static uint64_t allocations;
    uint64_t count = __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
    if (count % gc_options.stress_interval != 0) return;
    bool full = count / gc_options.stress_interval % STRESS_FULL_PERIOD == 0;
    gc_collector->collect(mutator, GC_CAUSE_STRESS, full ? COLLECT_FULL : COLLECT_YOUNG);
}

Object *gc_allocate(Mutator *mutator, size_t size) {
    Object *object = gc_allocate_fast(mutator, size);
    if (object) return object;
    if (size > gc_options.max_heap_size) return NULL;
    if (UNLIKELY(gc_options.stress_interval)) count_for_stress(mutator);
    return gc_collector->allocate(mutator, size);
}

void gc_collect(Mutator *mutator, GcCause cause) { gc_collector->collect(mutator, cause, COLLECT_FULL); }

void gc_collect_young(Mutator *mutator, GcCause cause) { gc_collector->collect(mutator, cause, COLLECT_YOUNG); }

HeapUsage gc_usage(void) { return gc_collector->snapshot().total; }
