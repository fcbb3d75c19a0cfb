// The events of a pause, in their order.
#include "gc/parts/pause.h"

#include "gc/collector.h"
#include "gc/parts/tlab.h"
#include "support/clock.h"

static unsigned next_id;
static bool heap_is_verifiable = true;

static void verify(const Pause *pause, const char *name) {
    if (!heap_is_verifiable) return;
    int64_t start = clock_monotonic();
    events_emit(&(Event){.kind = EVENT_VERIFY_START, .id = pause->id, .name = name});
    gc_collector->verify();
    int64_t duration = clock_monotonic() - start;
    events_emit(&(Event){.kind = EVENT_VERIFY_END, .id = pause->id, .name = name, .duration = duration});
}

Pause pause_begin(const char *name, GcCause cause) {
    Pause pause = {.id = next_id++, .name = name, .cause = cause, .start = clock_monotonic()};
    pause.before = gc_collector->snapshot();
    events_emit(
        &(Event){.kind = EVENT_PAUSE_START, .id = pause.id, .name = name, .cause = cause, .heap = &pause.before});
    tlab_retire_all();
    if (gc_options.verify_before_gc) verify(&pause, "Verifying Before GC");
    return pause;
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
    if (gc_options.verify_after_gc) verify(pause, "Verifying After GC");
    HeapSnapshot after = gc_collector->snapshot();
    events_emit(&(Event){.kind = EVENT_PAUSE_END,
                         .id = pause->id,
                         .name = pause->name,
                         .cause = pause->cause,
                         .duration = clock_monotonic() - pause->start,
                         .heap = &after,
                         .before = &pause->before});
}
