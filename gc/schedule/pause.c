// The events of a pause, in their order.
#include "gc/schedule/pause.h"

#include <stdio.h>

#include "gc/collector.h"
#include "gc/heap/tlab.h"
#include "gc/host.h"
#include "gc/schedule/concurrent.h"
#include "support/clock.h"

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned next_id;
static bool heap_is_verifiable = true;

static void verify(const Pause *pause, const char *name) {
    if (!heap_is_verifiable) return;
    if (!gc_collector->verify) fail("the collector %s pauses, so it needs a `verify` function", gc_collector->name);
    int64_t start = clock_monotonic();
    events_emit(&(Event){.kind = EVENT_VERIFY_START, .id = pause->id, .name = name});
    gc_collector->verify();
    int64_t duration = clock_monotonic() - start;
    events_emit(&(Event){.kind = EVENT_VERIFY_END, .id = pause->id, .name = name, .duration = duration});
}

void pause_verify_before(const Pause *pause) {
    if (gc_options.verify_before_gc) verify(pause, "Verifying Before GC");
}

void pause_verify_after(const Pause *pause) {
    if (gc_options.verify_after_gc) verify(pause, "Verifying After GC");
}

void pause_lock_heap(Mutator *mutator) { host_lock(mutator, &heap_lock); }
void pause_unlock_heap(void) { pthread_mutex_unlock(&heap_lock); }

// The program runs on while the concurrent thread comes to a halt.
void pause_stop_world(Mutator *mutator, const char *operation) {
    static char reason[64];
    snprintf(reason, sizeof reason, "%s%s", gc_collector->name, operation);
    concurrent_suspend();
    host_stop_world(mutator, reason);
}

void pause_resume_world(void) {
    host_resume_world();
    concurrent_resume();
}

unsigned pause_next_id(void) { return next_id++; }

static Pause begin(unsigned id, const char *name, GcCause cause, bool is_brief) {
    Pause pause = {.id = id, .name = name, .cause = cause, .is_brief = is_brief, .start = clock_monotonic()};
    pause.before = gc_collector->snapshot();
    EventKind kind = is_brief ? EVENT_BRIEF_PAUSE_START : EVENT_PAUSE_START;
    events_emit(&(Event){.kind = kind, .id = pause.id, .name = name, .cause = cause, .heap = &pause.before});
    tlab_retire_all();
    if (!is_brief) pause_verify_before(&pause);
    pause.phase_start = clock_monotonic();
    return pause;
}

void pause_announce_roots(const Pause *pause) {
    events_emit(&(Event){.kind = EVENT_ROOTS, .id = pause->id, .name = pause->name});
}

Pause pause_begin(const char *name, GcCause cause) {
    Pause pause = begin(pause_next_id(), name, cause, false);
    pause_announce_roots(&pause);
    return pause;
}

Pause pause_begin_in_cycle(unsigned id, const char *name) { return begin(id, name, GC_CAUSE_NONE, false); }
Pause pause_begin_brief(unsigned id, const char *name) { return begin(id, name, GC_CAUSE_NONE, true); }

void pause_workers(const Pause *pause, unsigned count, const char *task) {
    events_emit(&(Event){.kind = EVENT_WORKERS, .id = pause->id, .name = task, .count = count});
}

int64_t pause_step_done(Pause *pause, const char *name) {
    int64_t duration = clock_monotonic() - pause->phase_start;
    pause->phase_start += duration;
    events_emit(&(Event){.kind = EVENT_STEP_END, .id = pause->id, .name = name, .duration = duration});
    return duration;
}

static void end_phase(const Pause *pause) {
    if (!pause->phase) return;
    int64_t duration = clock_monotonic() - pause->phase_start;
    events_emit(&(Event){.kind = EVENT_PHASE_END, .id = pause->id, .name = pause->phase, .duration = duration});
}

void pause_phase(Pause *pause, const char *name) {
    end_phase(pause);
    pause->phase = name;
    pause->phase_start = clock_monotonic();
    events_emit(&(Event){.kind = EVENT_PHASE_START, .id = pause->id, .name = name});
}

void pause_end(Pause *pause, bool verifiable) {
    end_phase(pause);
    heap_is_verifiable = verifiable;
    if (!pause->is_brief) pause_verify_after(pause);
    HeapSnapshot after = gc_collector->snapshot();
    events_emit(&(Event){.kind = pause->is_brief ? EVENT_BRIEF_PAUSE_END : EVENT_PAUSE_END,
                         .id = pause->id,
                         .name = pause->name,
                         .cause = pause->cause,
                         .note = pause->note,
                         .duration = clock_monotonic() - pause->start,
                         .heap = &after,
                         .before = &pause->before});
}
