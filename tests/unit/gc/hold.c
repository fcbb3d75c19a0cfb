#include "tests/unit/gc/hold.h"

#include <sched.h>

static CollectionScope asked_scope;
static const char *phase_name;
static int points_left;
static bool is_armed, is_ours, is_held, has_ended;
static pthread_t asker;

GcOptions moving_options(int n, size_t heap_size) {
    GcOptions options = mock_configuration(mock_concurrent_configurations() + n, heap_size);
    options.stress_interval = UINT64_MAX;
    return options;
}

static bool is_the_point(const Event *event) {
    if (phase_name) return event->kind == EVENT_CONCURRENT_START && text_equals(event->name, phase_name);
    return (event->kind == EVENT_CONCURRENT_START || event->kind == EVENT_CONCURRENT_END) && points_left-- == 0;
}

static void listen(const Event *event) {
    if (!LOAD_ACQUIRE(&is_armed)) return;
    if (event->kind == EVENT_COLLECTION_START) is_ours = event->cause == GC_CAUSE_SYSTEM_GC;
    if (!is_ours || !is_the_point(event)) return;
    STORE_RELEASE(&is_held, true);
    while (LOAD_ACQUIRE(&is_armed)) sched_yield();
}

void hold_start(GcOptions options) {
    mock_start(options);
    events_listen(listen);
}

static void *ask(UNUSED void *argument) {
    gc_collector->collect(NULL, GC_CAUSE_SYSTEM_GC, asked_scope);
    STORE_RELEASE(&has_ended, true);
    return NULL;
}

void hold_yield(void) {
    mock_poll();
    sched_yield();
}

static bool hold(CollectionScope scope, const char *name, int point) {
    asked_scope = scope;
    phase_name = name;
    points_left = point;
    is_ours = is_held = has_ended = false;
    STORE_RELEASE(&is_armed, true);
    ck_assert_int_eq(pthread_create(&asker, NULL, ask, NULL), 0);
    while (!LOAD_ACQUIRE(&is_held) && !LOAD_ACQUIRE(&has_ended)) hold_yield();
    return is_held;
}

bool hold_at_point(CollectionScope scope, int point) { return hold(scope, NULL, point); }
void hold_at_phase(CollectionScope scope, const char *name) { ck_assert(hold(scope, name, 0)); }

void hold_finish(void) {
    STORE_RELEASE(&is_armed, false);
    while (!LOAD_ACQUIRE(&has_ended)) hold_yield();
    pthread_join(asker, NULL);
}
