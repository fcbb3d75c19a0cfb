#include "gc/schedule/director.h"

#include <unistd.h>

#include "gc/heap/region_heap.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"
#include "support/processors.h"

// The allocation rate is sampled over at least this long.
#define RATE_WINDOW (5 * NANOS_PER_MILLI)

// Under stress the program gets this many microseconds between two cycles.
enum { STRESS_GAP = 1000 };

// A thread that waits, for memory or for a collection. It lies on that thread's stack.
typedef struct Waiter {
    struct Waiter *next;
    pthread_cond_t woken;
    Request request;
    uint64_t arrival; // How many collections had started before it came.
    bool has_failed;  // It has found no memory, and none has been freed since.
    bool is_answered; // Its collection has ended; or, if it waits for memory, there is none.
} Waiter;

// The lock guards all of these, and is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static void (*collect)(Request request);
static bool has_thread;
static Waiter *stalled, *askers;
static uint64_t started, started_last_resort; // Collections so far, and their count when the last of that kind began.
static unsigned efforts_spent;                // On the stall, since the program last got memory.

// ---- When to start ----

static struct {
    size_t taken_at_cycle, taken_at_window; // Regions, by the program.
    int64_t cycle_start, window_start;
    double rate;     // In regions a nanosecond.
    double duration; // Of a cycle; 0 until there has been one.
} pace;

// What the program is expected to take during a cycle, twice over.
static size_t headroom(void) {
    if (pace.duration == 0) return regions.capacity * 3 / 4;
    return (size_t)(2 * pace.rate * pace.duration) + regions.max_count / 100 + 1;
}

// How many more the program can take, without the spare one.
static ptrdiff_t regions_left(void) {
    return (ptrdiff_t)(regions.max_count - regions_in_use() - LOAD_RELAXED(&region_heap.reserve)) - SPARE_REGIONS;
}

// A cycle closes the region that is being filled, so the program may first use up its last one.
static bool is_due(void) {
    size_t claimed = regions_in_use() + LOAD_RELAXED(&region_heap.reserve) * regions.capacity / regions.max_count;
    return regions_left() > 0 && region_heap_taken() > pace.taken_at_cycle && claimed + headroom() >= regions.capacity;
}

static void sample_rate(void) {
    int64_t now = clock_monotonic();
    if (now - pace.window_start < RATE_WINDOW) return;
    double sample = (double)(region_heap_taken() - pace.taken_at_window) / (double)(now - pace.window_start);
    pace.rate += (sample - pace.rate) / (sample > pace.rate ? 2 : 8);
    pace.taken_at_window = region_heap_taken();
    pace.window_start = now;
}

void director_cycle_begins(void) {
    pthread_mutex_lock(&lock);
    region_heap.spare = SPARE_REGIONS;
    pace.taken_at_cycle = region_heap_taken();
    pace.cycle_start = clock_monotonic();
    pthread_mutex_unlock(&lock);
}

static void wake_first_stalled(void) {
    if (!stalled) return;
    stalled->has_failed = false;
    pthread_cond_signal(&stalled->woken);
}

// The capacity is no limit. It only says when to collect, and grows so that the collector can rest most of the time.
void director_cycle_ends(void) {
    pthread_mutex_lock(&lock);
    double sample = (double)(clock_monotonic() - pace.cycle_start);
    pace.duration = MAX(sample, (3 * pace.duration + sample) / 4);
    size_t in_use = regions_in_use(), survivors = in_use - MIN(region_heap_taken() - pace.taken_at_cycle, in_use);
    regions_grow(survivors * 3 / 2 + 2 * headroom());
    wake_first_stalled();
    pthread_mutex_unlock(&lock);
}

void director_free(Region *region) {
    region_heap_free(region);
    pthread_mutex_lock(&lock);
    wake_first_stalled();
    pthread_mutex_unlock(&lock);
}

// ---- What to do next ----

static void join(Waiter **queue, Waiter *waiter) {
    *waiter = (Waiter){.woken = PTHREAD_COND_INITIALIZER, .request = waiter->request, .arrival = started};
    while (*queue) queue = &(*queue)->next;
    *queue = waiter;
}

static void answer(Waiter *waiter) {
    waiter->is_answered = true;
    pthread_cond_signal(&waiter->woken);
}

// A thread that came after the last resort began may have dropped its data since, so it gets one of its own.
static bool choose_for_stall(Request *request) {
    if (!stalled->has_failed || stalled->is_answered) return false;
    if (efforts_spent > EFFORT_LAST_RESORT && stalled->arrival < started_last_resort) {
        answer(stalled);
        return false;
    }
    *request = (Request){GC_CAUSE_ALLOCATION_STALL, COLLECT_CONCURRENT, MIN(efforts_spent, EFFORT_LAST_RESORT)};
    efforts_spent = request->effort + 1;
    if (request->effort == EFFORT_LAST_RESORT) started_last_resort = started + 1;
    return true;
}

static bool choose_for_allocation(Request *request) {
    if (stalled) return choose_for_stall(request);
    *request =
        (Request){pace.duration == 0 ? GC_CAUSE_WARMUP : GC_CAUSE_ALLOCATION_RATE, COLLECT_CONCURRENT, EFFORT_USUAL};
    return is_due();
}

// Askers and stalls take turns, so that neither can starve the other.
static bool choose(Request *request) {
    bool stall_is_next = stalled && request->cause != GC_CAUSE_ALLOCATION_STALL;
    if ((!askers || stall_is_next) && choose_for_allocation(request)) return true;
    if (askers) *request = askers->request;
    if (askers || stalled || !gc_options.stress_concurrent) return askers != NULL;
    *request = (Request){GC_CAUSE_STRESS, COLLECT_CONCURRENT, EFFORT_USUAL};
    return true;
}

bool director_wants_usual(Request *request) {
    pthread_mutex_lock(&lock);
    bool wanted = (!stalled || efforts_spent == EFFORT_USUAL) && choose_for_allocation(request);
    pthread_mutex_unlock(&lock);
    return wanted;
}

static void answer_askers(Request done) {
    for (Waiter **link = &askers, *asker; (asker = *link);) {
        if (asker->arrival < started && asker->request.cause == done.cause && asker->request.scope == done.scope) {
            *link = asker->next;
            answer(asker);
        } else {
            link = &asker->next;
        }
    }
}

// Verifying takes most of a cycle's time, with the world stopped. The program then gets as much for itself.
static void rest_from_stress(int64_t cycle_time) {
    bool verifies = gc_options.verify_before_gc || gc_options.verify_after_gc;
    usleep(STRESS_GAP + (verifies ? (useconds_t)(cycle_time / 1000) : 0));
}

static void *direct(UNUSED void *argument) {
    for (Request request = {0};;) {
        pthread_mutex_lock(&lock);
        while (!choose(&request)) pthread_cond_wait(&work_arrived, &lock);
        started++;
        pthread_mutex_unlock(&lock);

        int64_t start = clock_monotonic();
        collect(request);
        pthread_mutex_lock(&lock);
        answer_askers(request);
        wake_first_stalled();
        pthread_mutex_unlock(&lock);
        if (request.cause == GC_CAUSE_STRESS && gc_options.stress_concurrent)
            rest_from_stress(clock_monotonic() - start);
    }
    return NULL;
}

// A program that needs no collection never has the thread.
static void wake_director(void) {
    if (!has_thread) workers_start_thread("GC Director", direct, NULL);
    has_thread = true;
    pthread_cond_signal(&work_arrived);
}

void director_initialize(GcOptions *options, void (*collect_function)(Request request)) {
    if (!options->conc_gc_threads) options->conc_gc_threads = MAX(processors_available() / 4, 1);
    collect = collect_function;
    pace.window_start = clock_monotonic();
}

// ---- The program's side ----

void director_collect(Mutator *mutator, GcCause cause, CollectionScope scope) {
    Waiter self = {.request = {cause, scope, EFFORT_USUAL}};
    int64_t start = clock_monotonic();
    host_enter_safe(mutator);
    pthread_mutex_lock(&lock);
    join(&askers, &self);
    wake_director();
    while (!self.is_answered) pthread_cond_wait(&self.woken, &lock);
    pthread_mutex_unlock(&lock);
    host_leave_safe(mutator);
    // The program did not ask for these collections. It only defined a class, and had to wait for memory.
    if (cause == GC_CAUSE_METADATA_THRESHOLD || cause == GC_CAUSE_METADATA_CLEAR_SOFT)
        events_emit_stall(STALL_FOR_MEMORY, start);
}

static Object *take(Mutator *mutator, size_t size) {
    Object *object = region_heap_bump(mutator, size);
    if (object || !(object = region_heap_take(mutator, size))) return object;
    efforts_spent = 0;
    sample_rate();
    if (is_due() || gc_options.stress_concurrent) wake_director();
    return object;
}

// Lets go of the lock until the waiter is first and has a reason to try again.
static void await_turn(Mutator *mutator, Waiter *self) {
    host_enter_safe(mutator);
    while (stalled != self || (self->has_failed && !self->is_answered)) pthread_cond_wait(&self->woken, &lock);
    pthread_mutex_unlock(&lock);
    host_leave_safe(mutator);
    pthread_mutex_lock(&lock);
}

static Object *stall(Mutator *mutator, size_t size) {
    Waiter self = {0};
    Object *object = NULL;
    join(&stalled, &self);
    for (;;) {
        await_turn(mutator, &self);
        if ((object = take(mutator, size)) || self.is_answered) break;
        self.has_failed = true;
        wake_director();
    }
    if (!object && regions_left() <= SPARE_REGIONS) region_heap.spare = 0; // Handling the error takes a little memory.
    stalled = self.next;
    wake_first_stalled();
    if (!stalled) wake_director();
    return object;
}

static Object *allocate_slowly(Mutator *mutator, size_t size) {
    pthread_mutex_lock(&lock);
    Object *object = stalled ? NULL : take(mutator, size);
    int64_t stall_start = object ? 0 : clock_monotonic();
    if (!object) object = stall(mutator, size);
    pthread_mutex_unlock(&lock);

    if (stall_start) events_emit_stall(STALL_FOR_MEMORY, stall_start);
    if (object && regions_is_humongous(size)) region_heap_finish_humongous(mutator, object);
    return object;
}

// What is allocated during a cycle must stay out of that cycle's sight until it is zeroed, so no zeroing is passed on.
Object *director_allocate(Mutator *mutator, size_t size) {
    Object *object = region_heap_bump(mutator, size);
    if (UNLIKELY(!object)) object = allocate_slowly(mutator, size);
    if (mutator->unzeroed > 0) memset(object, 0, mutator->unzeroed);
    mutator->unzeroed = 0;
    return object;
}
