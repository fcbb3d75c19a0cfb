#include "gc/report/legacy_log.h"

#include <stdio.h>

#include "gc/collector.h"
#include "support/clock.h"
#include "support/log.h"

void legacy_log(const Event *event) {
    if (event->kind != EVENT_PAUSE_END && event->kind != EVENT_BRIEF_PAUSE_END) return;
    char start[32] = "";
    if (gc_options.legacy_log_has_times)
        snprintf(start, sizeof start, "%.3f: ", (double)(log_uptime() - event->duration) / NANOS_PER_SECOND);
    log_print(LOG_INFO, LOG_LEGACY, "%s[%s %zuK->%zuK(%zuK), %.7f secs]", start,
              event->work & WORK_FULL ? "Full GC" : "GC", event->before->total.used / KB, event->heap->total.used / KB,
              event->heap->total.committed / KB, (double)event->duration / NANOS_PER_SECOND);
}
