// Nobody can see an object die: a collection only finds that it has died. So this works as a census does. Now and then
// it collects the whole heap, and asks of each range of ages: of the bytes that were allocated that long ago, how many
// are alive? The answers of all censuses add up to the curve, which can thus be finer than the gap between two of them.
//
// As is usual in the field, the clock is allocation itself: an object's age is the bytes allocated since its own.
//
// It follows one byte of each kilobyte, with a weak handle to the object that has it. That byte, and the moment of
// each census, are chosen at random, or they might keep step with a loop of the program.
#include "vm/tools/traces/lifetimes.h"

#include <stdio.h>

#include "support/figure.h"
#include "vm/classes/loader.h"
#include "vm/events.h"
#include "vm/objects/handle.h"
#include "vm/options/options.h"

#define TICK KB // Of the clock, in bytes. Each has one sample.

// Ages and gaps are in ticks. The first range of ages is below FIRST_AGE, and each further one ends at twice its start.
enum { FIRST_AGE = 16, RANGES = 40, SHORTEST_GAP = 64 };

// The gap between censuses is this fraction of the time so far, so a long run has only some hundreds.
enum { GAP_DIVISOR = 40 };

enum { BAR_WIDTH = 50 };

typedef struct {
    Handle object;
    uint64_t birth;
} Sample;

static struct {
    pthread_mutex_t lock; // Never held across a safepoint.
    unsigned short random[3];
    uint64_t bytes, next_sampled_byte, ticks;
    VECTOR(Sample) samples; // Those that no census has found dead.
    uint64_t last_census, next_census, censuses;
    double born[RANGES], alive[RANGES];
} curve = {PTHREAD_MUTEX_INITIALIZER, {1, 2, 3}, .next_census = SHORTEST_GAP};

static uint64_t random_below(uint64_t limit) { return (uint64_t)(erand48(curve.random) * (double)limit); }

static uint64_t range_start(size_t range) { return range == 0 ? 0 : (uint64_t)FIRST_AGE << (range - 1); }

static size_t range_of(uint64_t age) {
    size_t range = 0;
    while (range_start(range + 1) <= age) range++;
    return range;
}

static void take_samples(const VmEvent *event) {
    pthread_mutex_lock(&curve.lock);
    for (curve.bytes += event->size; curve.next_sampled_byte < curve.bytes;) {
        VECTOR_PUSH(&curve.samples, (Sample){global_new((Object *)event->memory, HANDLE_WEAK), curve.ticks});
        STORE_RELAXED(&curve.ticks, curve.ticks + 1);
        curve.next_sampled_byte = curve.ticks * TICK + random_below(TICK);
    }
    pthread_mutex_unlock(&curve.lock);
}

// A census stands for the time since the one before, so that each part of the run counts by its length. What other
// threads have allocated since `now` is left for the next.
static void count_survivors(uint64_t now) {
    double weight = (double)(now - curve.last_census);
    for (size_t range = 0; range_start(range) < now; range++)
        curve.born[range] += weight * (double)(MIN(range_start(range + 1), now) - range_start(range));
    size_t kept = 0;
    for (size_t i = 0; i < curve.samples.count; i++) {
        Sample sample = curve.samples.items[i];
        if (!handle_get(sample.object)) {
            global_delete(sample.object);
            continue;
        }
        if (sample.birth < now) curve.alive[range_of(now - 1 - sample.birth)] += weight;
        curve.samples.items[kept++] = sample;
    }
    curve.samples.count = kept;
}

static void take_census_if_due(const VmEvent *event) {
    uint64_t now = LOAD_RELAXED(&curve.ticks), due = LOAD_RELAXED(&curve.next_census);
    if (now < due || !COMPARE_AND_SWAP(&curve.next_census, &due, UINT64_MAX)) return;
    gc_collect(&event->thread->mutator, GC_CAUSE_HEAP_INSPECTION);
    pthread_mutex_lock(&curve.lock);
    count_survivors(now);
    uint64_t gap = MAX(now / GAP_DIVISOR, SHORTEST_GAP);
    curve.last_census = now;
    curve.censuses++;
    STORE_RELAXED(&curve.next_census, now + gap / 2 + random_below(gap));
    pthread_mutex_unlock(&curve.lock);
}

static Figure age_figure(uint64_t ticks) {
    Figure figure;
    size_t unit = 0;
    for (; ticks >= KB; ticks /= KB) unit++;
    snprintf(figure.text, sizeof figure.text, "%lu %cB", ticks, "KMGTPEZ"[unit]);
    return figure;
}

static void print_curve(UNUSED const VmEvent *event) {
    printf("Lifetimes of the %s that the program allocated, from %lu full collection%s\n",
           figure_size(curve.bytes).text, curve.censuses, curve.censuses == 1 ? "" : "s");
    if (curve.censuses == 0)
        printf("A curve needs more than %s.\n", age_figure(SHORTEST_GAP).text);
    else
        printf("An object's age is the bytes allocated after it.\n%17s  %6s\n", "age", "alive");
    for (size_t range = 0; curve.born[range] > 0; range++) {
        double share = curve.alive[range] / curve.born[range];
        printf("%7s to %6s  %5.1f%%", age_figure(range_start(range)).text, age_figure(range_start(range + 1)).text,
               100 * share);
        for (int i = 0; i < (int)(share * BAR_WIDTH + 0.5); i++) fputs(i == 0 ? "  #" : "#", stdout);
        putchar('\n');
    }
    fflush(stdout);
}

// What the JDK allocates while it starts, or compiles a source file, is not the program's.
static void start_with_program(const VmEvent *event) {
    static bool has_started;
    if (!class_is_programs(event->class) || __atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED)) return;
    vm_listen(VM_SLOW_ALLOCATION, take_samples);
    vm_listen(VM_ALLOCATING, take_census_if_due);
}

void lifetimes_attach(void) {
    const char *collector = options.gc.collector ? gc_collector_name(options.gc.collector) : "";
    if (text_equals(collector, "Epsilon") || text_equals(collector, "RefCount"))
        fail("-XX:+PrintLifetimes needs a collector that finds all garbage, and -XX:+Use%sGC does not", collector);
    options.gc.use_tlab = options.compiler.removes_allocations = false;
    vm_listen(VM_CLASS_INITIALIZING, start_with_program);
    vm_listen(VM_EXIT, print_curve);
}
