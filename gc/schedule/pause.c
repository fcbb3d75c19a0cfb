// The events of a pause, in their order.
#include "gc/schedule/pause.h"

#include <stdio.h>

#include "gc/heap/tlab.h"
#include "gc/host.h"
#include "gc/schedule/driver.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"

// There is one world to stop, so these belong to the process and not to a plan.
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned next_id;
static bool world_is_stopped, last_pause_failed;
static int64_t cpu_time, cpu_time_at_stop; // The second is 0 in a stop by a thread of the collector's own.

static bool is_brief(const Pause *pause) { return pause->whole.event.work & WORK_BRIEF; }

static void verify(const Pause *pause, bool is_wanted, const char *name) {
    if (!is_wanted || last_pause_failed) return;
    if (!gc_collector->verify) fail("the collector %s pauses, so it needs a `verify` function", gc_collector->name);
    Interval verifying = interval_begin(EVENT_VERIFY_START, pause->id, 0, name, GC_CAUSE_NONE);
    gc_collector->verify();
    interval_end(&verifying);
}

void pause_verify_after(const Pause *pause) {
    verify(pause, gc_options.verify_after_gc && is_brief(pause), "Verifying After GC");
}

void pause_lock_heap(Mutator *mutator) { host_lock(mutator, &heap_lock); }
void pause_unlock_heap(void) { pthread_mutex_unlock(&heap_lock); }

bool gc_is_paused(void) { return LOAD_RELAXED(&world_is_stopped); }

// The program runs on while the driver comes to a halt.
void pause_stop_world(Mutator *mutator, const char *operation) {
    assert(lock_is_held(&heap_lock) && !gc_is_paused());
    static char reason[64];
    snprintf(reason, sizeof reason, "%s%s", gc_collector->name, operation);
    cpu_time_at_stop = mutator ? clock_read(CLOCK_THREAD_CPUTIME_ID) : 0;
    if (gc_collector->driver) driver_suspend(gc_collector->driver);
    host_stop_world(mutator, reason);
    STORE_RELAXED(&world_is_stopped, true);
}

void pause_resume_world(void) {
    assert(gc_is_paused());
    STORE_RELAXED(&world_is_stopped, false);
    host_resume_world();
    if (gc_collector->driver) driver_resume(gc_collector->driver);
    if (cpu_time_at_stop) cpu_time += clock_read(CLOCK_THREAD_CPUTIME_ID) - cpu_time_at_stop;
}

int64_t pause_cpu_time(void) { return cpu_time; }

unsigned pause_next_id(void) { return next_id++; }

static Pause begin(unsigned id, Work work, const char *name, GcCause cause) {
    assert(gc_is_paused());
    EventKind kind = work & WORK_BRIEF ? EVENT_BRIEF_PAUSE_START : EVENT_PAUSE_START;
    Pause pause = {id, .whole = interval_begin(kind, id, work, name, cause)};
    workers_begin_counting();
    workers_count(tlab_retire_all(id));
    verify(&pause, gc_options.verify_before_gc && (!is_brief(&pause) || work & WORK_MARK_START), "Verifying Before GC");
    pause.phase_start = clock_monotonic();
    // Those pauses that start a trace.
    if (cause != GC_CAUSE_NONE || work & (WORK_FULL | WORK_MARK_START))
        events_emit(&(Event){.kind = EVENT_ROOTS, .id = id, .name = name});
    return pause;
}

Pause pause_begin(Work work, const char *name, GcCause cause) { return begin(pause_next_id(), work, name, cause); }
Pause pause_begin_in_cycle(unsigned id, Work work, const char *name) { return begin(id, work, name, GC_CAUSE_NONE); }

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

void pause_end(Pause *pause) {
    assert(gc_is_paused());
    end_phase(pause);
    SharedWork shared = workers_end_counting();
    if (shared.workers > 1) events_emit(&(Event){.kind = EVENT_WORK_SHARED, .id = pause->id, .shared = &shared});
    last_pause_failed = pause->has_failed;
    verify(pause, gc_options.verify_after_gc && !is_brief(pause), "Verifying After GC");
    interval_end(&pause->whole);
}
