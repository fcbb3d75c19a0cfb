// What a collector gives the VM: memory for objects, and collections on request. gc/host.h is the other direction.
//
// To a collector, the running program is the *mutator*, since all that it does is change the graph of objects. The VM
// needs no more than this file, gc/object.h for an object's layout, and gc/access.h to read and write references. So it
// never knows which collector is in use. docs/glossary.md has the field's words, and gc/serial/serial.c is the
// collector to read first.
#pragma once

#include "gc/object.h"
#include "support/cpu.h"

typedef struct Collector Collector;

// A size of 0 means that the user gave none.
typedef struct {
    const Collector *collector; // NULL for the default.
    size_t initial_heap_size, max_heap_size;
    size_t min_heap_size, soft_max_heap_size;
    uint64_t min_heap_free_ratio, max_heap_free_ratio; // In percent.
    uint64_t gc_time_ratio, target_survivor_ratio;
    uint64_t g1_new_size_percent, g1_max_new_size_percent;
    uint64_t idle_delay_millis, g1_periodic_interval_millis;
    const char *collection_interval; // In seconds, as the user typed it.
    bool use_adaptive_size_policy, use_gc_overhead_limit, explicit_gc_invokes_concurrent, always_pre_touch;
    size_t new_size, max_new_size;
    size_t pretenure_size_threshold;
    uint64_t new_ratio, survivor_ratio, max_tenuring_threshold;
    uint64_t soft_ref_lru_policy_ms_per_mb;
    uint64_t stress_interval; // Collect at every Nth allocation; 0 for never.
    uint64_t parallel_gc_threads, conc_gc_threads;
    size_t region_size;
    uint64_t max_gc_pause_millis, gc_pause_interval_millis;
    uint64_t initiating_heap_occupancy_percent, cms_initiating_occupancy_fraction;
    bool use_parallel_old_gc, use_par_new_gc;
    bool single_generation_concurrent; // -Xgc:singlecon
    bool collect_cycles;               // Back reference counting up with a trace.
    bool stress_concurrent;            // Run concurrent cycles back to back.
    bool workers_in_lockstep;
    bool is_repeatable; // Nothing may depend on the clock, or on which thread is faster.
    bool use_tlab;
    bool use_legacy_gc_logging, legacy_log_has_times;
    VECTOR(const char *)
    tuning_flags; // The names of those that the user gave, among the flags that not all collectors have.
    bool use_compressed_oops, asked_for_compressed_oops;
    bool verify_before_gc, verify_after_gc;
    bool use_write_barrier; // Off only to show what goes wrong without it.
} GcOptions;

#define GC_DEFAULT_OPTIONS                                                                                            \
    {                                                                                                                 \
        .new_ratio = 2, .survivor_ratio = 8, .max_tenuring_threshold = 15, .soft_ref_lru_policy_ms_per_mb = 1000,     \
        .max_gc_pause_millis = 200, .initiating_heap_occupancy_percent = 45, .cms_initiating_occupancy_fraction = 50, \
        .use_parallel_old_gc = true, .use_par_new_gc = true, .use_compressed_oops = true, .use_write_barrier = true,  \
        .min_heap_free_ratio = 40, .max_heap_free_ratio = 70, .gc_time_ratio = 12, .target_survivor_ratio = 50,       \
        .g1_new_size_percent = 1, .g1_max_new_size_percent = 60, .idle_delay_millis = 5000,                           \
        .collection_interval = "0", .use_adaptive_size_policy = true, .use_gc_overhead_limit = true, .use_tlab = true \
    }

#define TLAB_LARGEST (16 * KB)

// The collector's part of a thread that uses the heap.
typedef struct Mutator {
    char *top, *end;         // The free part of its thread-local allocation buffer (TLAB), already zeroed.
    size_t allocated;        // Bytes since the last pause. The next TLAB's size follows from it.
    unsigned refills;        // TLABs since the last pause.
    unsigned idle_pauses;    // How many in a row have found `allocated` to be 0.
    size_t granted;          // All the bytes that it has ever been given, with the free part of its TLAB.
    size_t unzeroed;         // How much of the object that is being allocated, from its start, has yet to be zeroed.
    bool met_overhead_limit; // Its last allocation failed because collecting had taken nearly all the time.
    VECTOR(Object *) pins;   // The host reports each as a root.
} Mutator;

// The size of all objects that it has allocated. It is the caller's own, or stands still.
static inline size_t gc_allocated_bytes(const Mutator *mutator) {
    return mutator->granted - (size_t)(mutator->end - mutator->top);
}

typedef enum {
    GC_CAUSE_NONE, // A pause that belongs to a concurrent cycle.
    GC_CAUSE_ALLOCATION_FAILURE,
    GC_CAUSE_SYSTEM_GC,
    GC_CAUSE_DIAGNOSTIC_COMMAND,
    GC_CAUSE_YOUNG_REQUEST, // From gari.Heap.
    GC_CAUSE_STRESS,
    GC_CAUSE_METADATA_THRESHOLD,
    GC_CAUSE_METADATA_CLEAR_SOFT, // The last resort of a full Metaspace: no soft reference is spared.
    GC_CAUSE_FINAL_REMARK,
    GC_CAUSE_EVACUATION,
    GC_CAUSE_HUMONGOUS_ALLOCATION,
    GC_CAUSE_COMPACTION,
    GC_CAUSE_WARMUP,
    GC_CAUSE_ALLOCATION_RATE,
    GC_CAUSE_ALLOCATION_STALL,
    GC_CAUSE_PROACTIVE,
    GC_CAUSE_IDLE,
    GC_CAUSE_TIMER,
    GC_CAUSE_G1_PERIODIC,
    GC_CAUSE_HEAP_INSPECTION,
} GcCause;

typedef struct {
    size_t used, committed, max;
} HeapUsage;

// The collectors, ended by NULL. -XX:+Use<name>GC picks one.
extern const Collector *const gc_collectors[];
const char *gc_collector_name(const Collector *collector);

// Chooses what the user left open and writes the choices back, reserves the heap, and fills in gc_barriers.
// Options that cannot be met end the process with a message.
void gc_initialize(GcOptions *options);

// Logs the collector's CPU time and the final state of the heap.
void gc_exit(void);

// A mutator starts zeroed. Its thread calls this before it leaves the host's list of mutators.
void gc_detach(Mutator *mutator);

// Both return `size` zeroed bytes (a multiple of 8). The caller writes the header, and an array's length, before its
// next safepoint. The first only tries the TLAB and returns NULL if that is full. The second may collect, and returns
// NULL when the heap is exhausted.
ALWAYS_INLINE Object *gc_allocate_fast(Mutator *mutator, size_t size) {
    char *memory = mutator->top;
    if (UNLIKELY(size > (size_t)(mutator->end - memory))) return NULL;
    mutator->top = memory + size;
    // The next TLAB mostly follows this one. It is fetched while the program runs, so zeroing it needs no wait.
    size_t offset = 0;
    do __builtin_prefetch(memory + TLAB_LARGEST + offset, 1, 2);
    while (UNLIKELY((offset += CPU_CACHE_LINE) < size));
    if (!memory) __builtin_unreachable();
    return (Object *)memory;
}

Object *gc_allocate(Mutator *mutator, size_t size);

// Zeroing a large array takes long, and no pause should have to wait for it. So this form of gc_allocate leaves the
// first `*unzeroed` bytes as they are. The caller makes the memory an array of primitives, and zeroes it in pieces.
Object *gc_allocate_unzeroed(Mutator *mutator, size_t size, size_t *unzeroed);

// Whether an allocation that has just failed did so with much memory free, in holes that are each too small.
bool gc_is_fragmented(size_t size);

// Keeps an array of primitives where it is, until the same thread has unpinned it as often. Pinning is a safepoint, so
// it takes one of the thread's roots, and returns the array. See gc/heap/pins.h.
Object *gc_pin(Mutator *mutator, Object *const *root);
void gc_unpin(Mutator *mutator, const Object *array);

// Whether the collector asks for the recent roots (gc/host.h). Otherwise the host need not keep track of them.
bool gc_scans_recent_roots(void);

// Collects the whole heap.
void gc_collect(Mutator *mutator, GcCause cause);

// Collects the young generation alone, or the whole heap if the collector cannot do less.
void gc_collect_young(Mutator *mutator, GcCause cause);

// As Runtime reports it: `committed` is totalMemory, `max` is maxMemory.
HeapUsage gc_usage(void);
