// The front of the heap: it picks the collector, reserves its memory, and passes the VM's calls on.
#include "gc/gc.h"

#include <errno.h>
#include <stdio.h>

#include "gc/access.h"
#include "gc/heap/memory.h"
#include "gc/heap/pins.h"
#include "gc/heap/sizing.h"
#include "gc/heap/tlab.h"
#include "gc/report/event_log.h"
#include "gc/report/legacy_log.h"
#include "gc/schedule/driver.h"
#include "gc/schedule/pause.h"
#include "gc/schedule/policy_clock.h"
#include "gc/schedule/slow_path.h"
#include "gc/schedule/timer.h"
#include "gc/schedule/workers.h"
#include "gc/trace/satb.h"

// Under stress, one collection in this many is a full one.
enum { STRESS_FULL_PERIOD = 32 };

// Even a full heap has some small holes. It counts as fragmented if they add up to this share of it.
enum { FRAGMENTED_PERCENT = 10 };

// The system would choose another address for wide references in each run. It puts nothing of its own here.
#define REPEATABLE_HEAP_START ((uintptr_t)1 << 45)

const Collector *const gc_collectors[] = {
#define COLLECTOR(name) &name##_collector,
#include "gc/collector_list.h"
    NULL};

const Collector *gc_collector;
GcOptions gc_options;
Range gc_heap;

const char *gc_collector_name(const Collector *collector) { return collector->name; }

// Narrow references have no base to add, so they need the heap low. Where it does not fit, they become wide.
static Range reserve_heap(GcOptions *options) {
    size_t size = gc_collector->reservation ? gc_collector->reservation(options) : options->max_heap_size;
    bool can_be_narrow = options->use_compressed_oops;
    if (can_be_narrow) {
        for (uintptr_t address = SHAPE_SPACE_END; address + size <= NARROW_HEAP_END; address += 256 * MB)
            if (memory_reserve_at(address, size)) return (Range){(char *)address, (char *)address + size};
        options->use_compressed_oops = false;
    }
    if (options->asked_for_compressed_oops)
        log_print(LOG_WARNING, LOG_GC, "Option UseCompressedOops has no effect under -XX:+Use%sGC%s",
                  gc_collector->name, can_be_narrow ? " with so large a heap" : "");
    bool is_placed = options->is_repeatable && memory_reserve_at(REPEATABLE_HEAP_START, size);
    char *base = is_placed ? (char *)REPEATABLE_HEAP_START : memory_reserve(size);
    if (!base)
        fail("Could not reserve a heap of %zum (%s): -Xmx must be from %zum to what the address space has free",
             size / MB, strerror(errno), HEAP_SMALLEST_MAX / MB);
    return (Range){base, base + size};
}

// The verifier then ends the process before a lost object can do harm.
static BarrierSet drop_write_barrier(BarrierSet set, GcOptions *options) {
    if (!(set & BARRIER_ANY_STORE))
        fail("-XX:+Use%sGC has no write barrier for -XX:-UseWriteBarrier to turn off; try -XX:+UseSerialGC",
             gc_collector->name);
    options->verify_before_gc = options->verify_after_gc = true;
    return set & ~(BarrierSet)BARRIER_ANY_STORE;
}

static void set_barriers(BarrierSet set) {
    assert(!(set & BARRIER_COLOURED) ||
           (!(set & BARRIER_NARROW) && set & BARRIER_ROOTS && gc_barriers.colours.refresh));
    assert(!(set & (BARRIER_LOAD_COLOUR | BARRIER_STORE_COLOUR)) || set & BARRIER_COLOURED);
    assert(!(set & BARRIER_ANY_LOAD) || gc_barriers.heal);
    assert(!(set & (BARRIER_STORE_SNAPSHOT | BARRIER_WEAK_SNAPSHOT)) || gc_barriers.snapshot.log);
    assert(!(set & BARRIER_STORE_FIELD_LOG) || gc_barriers.field_log.log);
    assert(!(set & BARRIER_STORE_COLOUR) || gc_barriers.colours.prepare_store);
    assert(!(set & BARRIER_STORE_CARD) || gc_barriers.cards.bias);
    assert(!(set & BARRIER_WEAK_UNSETTLED) || gc_barriers.weak.load);
    gc_barriers.set = set;
}

bool gc_flag_was_given(const GcOptions *options, const char *name) {
    for (size_t i = 0; i < options->tuning_flags.count; i++)
        if (text_equals(options->tuning_flags.items[i], name)) return true;
    return false;
}

static bool is_heeded(const char *flag) {
    for (const char *const *heeded = gc_collector->tuning_flags; heeded && *heeded; heeded++)
        if (text_equals(*heeded, flag)) return true;
    return false;
}

// The log and the shared parts must not take an ignored value for the truth.
static void drop_ignored_flags(GcOptions *options) {
    size_t heeded_count = 0;
    for (size_t i = 0; i < options->tuning_flags.count; i++) {
        const char *flag = options->tuning_flags.items[i];
        if (is_heeded(flag))
            options->tuning_flags.items[heeded_count++] = flag;
        else
            log_print(LOG_WARNING, LOG_GC, "Option %s has no effect under -XX:+Use%sGC", flag, gc_collector->name);
    }
    options->tuning_flags.count = heeded_count;
    if (!is_heeded("ParallelGCThreads")) options->parallel_gc_threads = 0;
    if (!is_heeded("ConcGCThreads")) options->conc_gc_threads = 0;
    if (!is_heeded("G1HeapRegionSize")) options->region_size = 0;
    if (!is_heeded("GCStressConcurrent")) options->stress_concurrent = false;
}

// These flags keep their values for the diagnostic bean, but no shared part may act on one that the plan ignores.
static void adopt(const GcOptions *options) {
    const GcOptions defaults = GC_DEFAULT_OPTIONS;
    gc_options = *options;
    if (!is_heeded("MaxHeapFreeRatio")) gc_options.max_heap_free_ratio = defaults.max_heap_free_ratio;
    if (!is_heeded("UseAdaptiveSizePolicy")) gc_options.use_adaptive_size_policy = true;
    if (!is_heeded("UseGCOverheadLimit")) gc_options.use_gc_overhead_limit = false;
    if (!is_heeded("ExplicitGCInvokesConcurrent")) gc_options.explicit_gc_invokes_concurrent = false;
    if (!is_heeded("GCIdleDelay")) gc_options.idle_delay_millis = 0;
    if (!is_heeded("G1PeriodicGCInterval")) gc_options.g1_periodic_interval_millis = 0;
    if (!is_heeded("ZCollectionInterval")) gc_options.collection_interval = defaults.collection_interval;
}

// Two workers would race for the objects, and a timer would fire at another point of each run.
static void make_repeatable(GcOptions *options) {
    AUTO_FREE char *collector_flag = text_format("+Use%sGC", gc_collector->name);
    const char *obstacle = gc_collector->races_with_program   ? collector_flag
                           : options->parallel_gc_threads > 1 ? "ParallelGCThreads above 1"
                           : options->conc_gc_threads > 1     ? "ConcGCThreads above 1"
                           : options->stress_concurrent       ? "+GCStressConcurrent"
                           : gc_flag_was_given(options, "G1PeriodicGCInterval") && options->g1_periodic_interval_millis
                               ? "G1PeriodicGCInterval"
                           : gc_flag_was_given(options, "GCIdleDelay") && options->idle_delay_millis ? "GCIdleDelay"
                                                                                                     : NULL;
    if (obstacle) {
        fprintf(stderr, "Warning: -XX:+Repeatable cannot hold with -XX:%s, and is turned off\n", obstacle);
        options->is_repeatable = false;
        return;
    }
    if (is_heeded("ParallelGCThreads")) options->parallel_gc_threads = 1;
    if (is_heeded("ConcGCThreads")) options->conc_gc_threads = 1;
    options->idle_delay_millis = 0;
}

void gc_initialize(GcOptions *options) {
    assert(!gc_collector);
    if (!options->collector) options->collector = gc_collectors[0];
    gc_collector = options->collector;
    drop_ignored_flags(options);
    if (options->is_repeatable) make_repeatable(options);
    sizing_choose_heap(options);
    gc_heap = reserve_heap(options);
    memory_adopt_heap(gc_heap.start, range_size(gc_heap));
    space_create_filler_shapes();
    adopt(options); // The plan may yet adjust them.
    BarrierSet set = gc_collector->initialize(options);
    if (!options->use_write_barrier) set = drop_write_barrier(set, options);
    set_barriers(options->use_compressed_oops ? set | BARRIER_NARROW : set);
    adopt(options);

    if (gc_collector->log) events_listen(gc_collector->log);
    events_listen(event_log);
    if (options->use_legacy_gc_logging) events_listen(legacy_log);
    monitoring_initialize();
    timer_initialize();
    events_emit_heap(EVENT_INITIALIZED);
}

void gc_exit(void) {
    events_emit(&(Event){.kind = EVENT_CPU_TIME, .duration = pause_cpu_time() + workers_cpu_time()});
    events_emit_heap(EVENT_EXIT);
}

void gc_detach(Mutator *mutator) {
    satb_detach();
    while (mutator->pins.count > 0) gc_unpin(mutator, mutator->pins.items[0]);
    free(mutator->pins.items);
    *mutator = (Mutator){0};
}

// Under stress the TLABs are empty, so every allocation comes through here.
static void count_for_stress(Mutator *mutator) {
    static uint64_t allocations;
    uint64_t count = __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED);
    if (count % gc_options.stress_interval != 0) return;
    bool full = count / gc_options.stress_interval % STRESS_FULL_PERIOD == 0;
    gc_collector->collect(mutator, GC_CAUSE_STRESS, full ? COLLECT_FULL : COLLECT_YOUNG);
}

// Beside the program, a cycle would get differently far in each run. So the program stands still for all of it, the
// next time that it comes to the collector.
static void run_held_cycle(Mutator *mutator) {
    if (UNLIKELY(gc_options.is_repeatable) && gc_cycle_is_running()) driver_await_rest(gc_collector->driver, mutator);
}

Object *gc_allocate_unzeroed(Mutator *mutator, size_t size, size_t *unzeroed) {
    assert(size >= OBJECT_HEADER_SIZE && size % OBJECT_ALIGNMENT == 0);
    Object *object = gc_allocate_fast(mutator, size);
    *unzeroed = 0;
    if (object || size > gc_options.max_heap_size) return object;
    size_t granted = mutator->granted;
    run_held_cycle(mutator);
    if (UNLIKELY(gc_options.stress_interval)) count_for_stress(mutator);
    if (UNLIKELY(gc_options.stress_concurrent)) driver_start_stress(gc_collector->driver);
    timer_start_if_periodic();
    mutator->met_overhead_limit = false;
    object = gc_collector->allocate(mutator, size);
    if (!object && pins_try_exclude(mutator)) {
        object = gc_collector->allocate(mutator, size);
        pins_admit();
    }
    if (object) mutator->granted += size;
    if (UNLIKELY(gc_options.is_repeatable) && mutator->granted > granted)
        policy_clock_spend(model_allocation_time(mutator->granted - granted));
    *unzeroed = mutator->unzeroed;
    mutator->unzeroed = 0;
    return object;
}

Object *gc_allocate(Mutator *mutator, size_t size) {
    size_t unzeroed;
    Object *object = gc_allocate_unzeroed(mutator, size, &unzeroed);
    if (unzeroed > 0) memset(object, 0, unzeroed);
    return object;
}

bool gc_is_fragmented(size_t size) {
    HeapUsage heap = gc_usage();
    return gc_collector->never_moves && heap.max - heap.used >= size + heap.max / 100 * FRAGMENTED_PERCENT;
}

void gc_collect(Mutator *mutator, GcCause cause) {
    run_held_cycle(mutator);
    bool stops_world = gc_collector->collect == slow_path_collect;
    if (cause == GC_CAUSE_SYSTEM_GC && gc_options.explicit_gc_invokes_concurrent && stops_world)
        slow_path_collect_concurrently(mutator, cause);
    else
        gc_collector->collect(mutator, cause, COLLECT_FULL);
}

void gc_collect_young(Mutator *mutator, GcCause cause) {
    run_held_cycle(mutator);
    gc_collector->collect(mutator, cause, COLLECT_YOUNG);
}

bool gc_cycle_is_running(void) { return gc_collector->driver && LOAD_RELAXED(&gc_collector->driver->running); }

HeapUsage gc_usage(void) { return gc_collector->snapshot().total; }

bool gc_scans_recent_roots(void) { return gc_collector->scans_recent_roots; }
