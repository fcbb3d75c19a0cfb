// Runs a concurrent cycle in step with a test. A listener holds the cycle's thread inside one of its events.
#include <sched.h>

#include "gc/collector.h"
#include "tests/unit/gc/mock_host.h"

static const char *marking;
static CyclePoint hold_point;
static bool holding, arrived;
static unsigned markings;

static void hold_at(CyclePoint point) {
    if (!LOAD_ACQUIRE(&holding) || point != hold_point) return;
    STORE_RELEASE(&arrived, true);
    while (LOAD_ACQUIRE(&arrived)) sched_yield();
}

static void listen(const Event *event) {
    if (!event->name || !text_equals(event->name, marking)) return;
    bool starts = event->kind == EVENT_CONCURRENT_START;
    if (!starts) __atomic_add_fetch(&markings, 1, __ATOMIC_RELAXED);
    hold_at(starts ? BEFORE_MARKING : AFTER_MARKING);
}

void mock_start_with_cycles(int configuration, GcOptions options) {
    marking = configurations[configuration].marking;
    options.initiating_heap_occupancy_percent = options.cms_initiating_occupancy_fraction = 100;
    mock_start(options);
    events_listen(listen);
}

static void wait_a_little(void) {
    mock_poll();
    sched_yield();
}

void cycle_run_to(CyclePoint point) {
    hold_point = point;
    STORE_RELEASE(&holding, true);
    while (!gc_cycle_is_running()) gc_collector->collect(&mutator, GC_CAUSE_STRESS, COLLECT_CONCURRENT);
    while (!LOAD_ACQUIRE(&arrived)) wait_a_little();
}

void cycle_release(void) {
    STORE_RELEASE(&holding, false);
    STORE_RELEASE(&arrived, false);
}

void cycle_finish(void) {
    cycle_release();
    while (gc_cycle_is_running()) wait_a_little();
}

unsigned cycle_count(void) { return LOAD_RELAXED(&markings); }
