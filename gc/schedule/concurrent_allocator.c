#include "gc/schedule/concurrent_allocator.h"

#include "gc/heap/sizing.h"
#include "gc/host.h"
#include "gc/schedule/cycle.h"
#include "support/processors.h"

// ---- When to collect ----

// The regions that the program is expected to take during a cycle, twice over.
static size_t headroom(const ConcurrentAllocator *allocator) {
    const Regions *regions = &allocator->heap->regions;
    if (allocator->pacer.duration == 0) return regions->capacity * 3 / 4;
    return (size_t)(2 * allocator->pacer.rate * (double)allocator->pacer.duration) + regions->max_count / 100 + 1;
}

// How many more the program can take, without the spare one.
static ptrdiff_t regions_left(const RegionHeap *heap) {
    return (ptrdiff_t)(regions_count(&heap->regions, REGION_FREE) - LOAD_RELAXED(&heap->reserve)) - SPARE_REGIONS;
}

// Gaps count as free, but not beyond what the free regions could make up for if they turn out too small.
static size_t regions_filled(const RegionHeap *heap) {
    size_t in_gaps =
        MIN(LOAD_RELAXED(&heap->in_gaps) >> heap->regions.shift, 2 * regions_count(&heap->regions, REGION_FREE));
    return regions_in_use(&heap->regions) - MIN(in_gaps, regions_in_use(&heap->regions));
}

// A cycle closes the region that is being filled, so the program may first use up its last one.
static bool is_due(const ConcurrentAllocator *allocator) {
    const Regions *regions = &allocator->heap->regions;
    size_t reserve = LOAD_RELAXED(&allocator->heap->reserve) * regions->capacity / regions->max_count;
    return regions_left(allocator->heap) > 0 && pacer_since_cycle(&allocator->pacer) > 0 &&
           regions_filled(allocator->heap) + reserve + headroom(allocator) >= regions->capacity;
}

// A thread that came after the last resort began may have dropped its data since, so it gets one of its own.
static bool choose_for_stall(ConcurrentAllocator *allocator, Request *request) {
    Waiter *first = allocator->stalled;
    if (!first->has_failed || first->is_answered) return false;
    if (allocator->efforts_spent > EFFORT_LAST_RESORT && first->arrival < allocator->started_last_resort) {
        driver_answer(first);
        return false;
    }
    Effort effort = MIN(allocator->efforts_spent, EFFORT_LAST_RESORT);
    *request = (Request){GC_CAUSE_ALLOCATION_STALL, COLLECT_CONCURRENT, .effort = effort};
    allocator->efforts_spent = effort + 1;
    if (effort == EFFORT_LAST_RESORT) allocator->started_last_resort = allocator->driver.started + 1;
    return true;
}

static bool choose_for_allocation(ConcurrentAllocator *allocator, Request *request) {
    assert(lock_is_held(&allocator->driver.lock));
    if (allocator->stalled) return choose_for_stall(allocator, request);
    GcCause cause = allocator->pacer.duration == 0 ? GC_CAUSE_WARMUP : GC_CAUSE_ALLOCATION_RATE;
    *request = (Request){cause, COLLECT_CONCURRENT, .effort = EFFORT_USUAL};
    return is_due(allocator);
}

// Stalled threads take turns with those that have asked for a collection, so that neither can starve the other.
static bool choose(void *owner, Request *request) {
    ConcurrentAllocator *allocator = owner;
    bool stall_is_next = allocator->stalled && request->cause != GC_CAUSE_ALLOCATION_STALL;
    return (!allocator->driver.askers || stall_is_next) && choose_for_allocation(allocator, request);
}

bool allocator_wants_usual(ConcurrentAllocator *allocator, Request *request) {
    pthread_mutex_lock(&allocator->driver.lock);
    bool may_be_usual = !allocator->stalled || allocator->efforts_spent == EFFORT_USUAL;
    bool wanted = may_be_usual && choose_for_allocation(allocator, request);
    pthread_mutex_unlock(&allocator->driver.lock);
    return wanted;
}

// ---- The collector's side ----

static size_t soft_max_count(const Regions *regions) { return gc_options.soft_max_heap_size >> regions->shift; }

// The rate that made the heap grow would make it grow again after the very next cycle, however little the program
// allocates by then. So a heap that has shrunk measures it anew.
static void collect_and_shrink(Cycle *cycle) {
    ConcurrentAllocator *allocator = cycle->driver->owner;
    allocator->collect(cycle);
    Regions *regions = &allocator->heap->regions;
    if (!sizing_may_shrink(cycle->request.cause)) return;
    size_t former = LOAD_RELAXED(&regions->capacity);
    regions_shrink(regions, regions_shrinkage(regions), &allocator->heap->lock);
    pthread_mutex_lock(&allocator->driver.lock);
    if (LOAD_RELAXED(&regions->capacity) < former) pacer_forget_rate(&allocator->pacer);
    pthread_mutex_unlock(&allocator->driver.lock);
}

void allocator_initialize(ConcurrentAllocator *allocator, RegionHeap *heap, GcOptions *options,
                          void (*collect)(Cycle *cycle)) {
    if (!options->conc_gc_threads) options->conc_gc_threads = MAX(processors_available() / 4, 1);
    *allocator = (ConcurrentAllocator){
        {collect_and_shrink, choose, .owner = allocator}, heap, collect, .pacer.window_start = clock_monotonic()};
    heap->regions.capacity = MIN(heap->regions.capacity, MAX(soft_max_count(&heap->regions), 1));
}

static void wake_first(Waiter *stalled) {
    if (!stalled) return;
    stalled->has_failed = false;
    pthread_cond_signal(&stalled->woken);
}

void allocator_wake_stalled(ConcurrentAllocator *allocator) {
    pthread_mutex_lock(&allocator->driver.lock);
    wake_first(allocator->stalled);
    pthread_mutex_unlock(&allocator->driver.lock);
}

void allocator_cycle_begins(ConcurrentAllocator *allocator) {
    pthread_mutex_lock(&allocator->driver.lock);
    allocator->heap->spare = SPARE_REGIONS;
    pacer_cycle_started(&allocator->pacer);
    pthread_mutex_unlock(&allocator->driver.lock);
}

// The capacity is no limit. It only says when to collect, and grows so that the collector can rest most of the time.
// Above -XX:SoftMaxHeapSize it gets no rest, and the pages that the program has taken beyond that go back.
void allocator_cycle_ends(ConcurrentAllocator *allocator) {
    Regions *regions = &allocator->heap->regions;
    pthread_mutex_lock(&allocator->driver.lock);
    pacer_cycle_ended(&allocator->pacer);
    size_t in_use = regions_in_use(regions), filled = regions_filled(allocator->heap);
    size_t survivors = filled - MIN(pacer_since_cycle(&allocator->pacer), filled);
    size_t wanted = sizing_after_collection(GROWTH_CONCURRENT, survivors) + 2 * headroom(allocator);
    regions_grow(regions, MIN(wanted, soft_max_count(regions)));
    size_t soft_limit = MAX(soft_max_count(regions), in_use + 1);
    wake_first(allocator->stalled);
    pthread_mutex_unlock(&allocator->driver.lock);
    if (LOAD_RELAXED(&regions->capacity) > soft_limit)
        regions_shrink(regions, (Shrinkage){soft_limit << regions->shift, soft_limit << regions->shift},
                       &allocator->heap->lock);
}

// ---- The program's side ----

// Another thread may have added a region since this one last looked.
static Object *take(ConcurrentAllocator *allocator, Mutator *mutator, size_t size) {
    assert(lock_is_held(&allocator->driver.lock));
    Object *object = region_heap_bump(allocator->heap, mutator, size);
    size_t taken_before = allocator->heap->taken_count;
    if (object || !(object = region_heap_take(allocator->heap, mutator, size))) return object;
    if (allocator->heap->taken_count == taken_before) return object; // From a gap.
    allocator->efforts_spent = 0;
    pacer_consume(&allocator->pacer, allocator->heap->taken_count - taken_before);
    pacer_sample_rate(&allocator->pacer);
    if (!allocator->driver.running && is_due(allocator)) driver_wake(&allocator->driver);
    return object;
}

// Lets go of the lock until the waiter is first and has a reason to try again.
static void await_turn(ConcurrentAllocator *allocator, Mutator *mutator, Waiter *self) {
    host_enter_safe(mutator);
    while (allocator->stalled != self || (self->has_failed && !self->is_answered))
        pthread_cond_wait(&self->woken, &allocator->driver.lock);
    pthread_mutex_unlock(&allocator->driver.lock);
    host_leave_safe(mutator);
    pthread_mutex_lock(&allocator->driver.lock);
}

static Object *stall(ConcurrentAllocator *allocator, Mutator *mutator, size_t size) {
    Waiter self = {0};
    Object *object = NULL;
    driver_enqueue(&allocator->driver, &allocator->stalled, &self);
    for (;;) {
        await_turn(allocator, mutator, &self);
        if ((object = take(allocator, mutator, size)) || self.is_answered) break;
        self.has_failed = true;
        driver_wake(&allocator->driver);
    }
    // Handling the error takes a little memory.
    if (!object && regions_left(allocator->heap) <= SPARE_REGIONS) allocator->heap->spare = 0;
    assert(allocator->stalled == &self);
    wake_first(allocator->stalled = self.next);
    if (!allocator->stalled) driver_wake(&allocator->driver);
    return object;
}

static Object *allocate_slowly(ConcurrentAllocator *allocator, Mutator *mutator, size_t size) {
    pthread_mutex_lock(&allocator->driver.lock);
    Object *object = allocator->stalled ? NULL : take(allocator, mutator, size);
    int64_t stall_start = object ? 0 : clock_monotonic();
    if (!object) object = stall(allocator, mutator, size);
    pthread_mutex_unlock(&allocator->driver.lock);

    if (stall_start) events_emit_stall(STALL_FOR_MEMORY, stall_start);
    if (object && regions_is_humongous(&allocator->heap->regions, size))
        region_heap_finish_humongous(allocator->heap, mutator, object);
    return object;
}

// What is allocated during a cycle must stay out of that cycle's sight until it is zeroed, so no zeroing is passed on.
Object *allocator_allocate(ConcurrentAllocator *allocator, Mutator *mutator, size_t size) {
    Object *object = region_heap_bump(allocator->heap, mutator, size);
    if (UNLIKELY(!object)) object = allocate_slowly(allocator, mutator, size);
    if (mutator->unzeroed > 0) memset(object, 0, mutator->unzeroed);
    mutator->unzeroed = 0;
    return object;
}
