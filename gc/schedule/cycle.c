#include "gc/schedule/cycle.h"

#include "gc/collector.h"
#include "support/clock.h"

bool cycle_pause(Cycle *cycle, const char *name, const char *operation, bool (*work)(Cycle *cycle)) {
    if (cycle->pause) return work(cycle);
    AUTO_FREE char *title = text_format("%s%s", cycle->prefix, name);
    pause_stop_world(NULL, operation);
    Pause pause = pause_begin_brief(cycle->id, title);
    cycle->pause = &pause;
    bool result = work(cycle);
    cycle->pause = NULL;
    pause_end(&pause, true);
    pause_resume_world();
    return result;
}

void cycle_phase(Cycle *cycle, const char *name, void (*work)(Cycle *cycle)) {
    if (cycle->pause) return work(cycle);
    AUTO_FREE char *title = text_format("%s%s", cycle->prefix, name);
    Stretch stretch = cycle_begin_stretch(EVENT_CONCURRENT_START, cycle->id, title, GC_CAUSE_NONE);
    work(cycle);
    cycle_end_stretch(&stretch);
}

Stretch cycle_begin_stretch(EventKind start, unsigned id, const char *name, GcCause cause) {
    Stretch stretch = {
        {.kind = start, .id = id, .name = name, .cause = cause}, gc_collector->snapshot(), clock_monotonic()};
    Event event = stretch.event;
    event.heap = &stretch.before;
    events_emit(&event);
    return stretch;
}

void cycle_end_stretch(Stretch *stretch) {
    HeapSnapshot after = gc_collector->snapshot();
    Event event = stretch->event;
    event.kind++;
    event.before = &stretch->before;
    event.heap = &after;
    event.duration = clock_monotonic() - stretch->start;
    events_emit(&event);
}
