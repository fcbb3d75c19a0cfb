// What interrupts a thread's straight run: the tags exceptions and monitorinflation.
#include "support/clock.h"
#include "support/log.h"
#include "support/printable.h"
#include "vm/objects/handle.h"
#include "vm/tools/logs/logs.h"
#include "vm/tools/traces/values.h"

void log_exception(const VmEvent *event) {
    LogLevel level = event->kind == VM_FRAME_UNWOUND ? LOG_DEBUG : LOG_INFO;
    if (!log_enabled(level, LOG_EXCEPTIONS)) return;
    const char *step = event->kind == VM_EXCEPTION_THROWN   ? "thrown in"
                       : event->kind == VM_EXCEPTION_CAUGHT ? "caught in"
                                                            : "leaves";
    JavaFrame top = frames_of(event->thread);
    AUTO_FREE char *exception = log_exception_text(handle_get(event->object));
    AUTO_FREE char *place = log_place(&top), *thread = log_thread_name(event->thread);
    log_print(level, LOG_EXCEPTIONS, "Exception <%s> %s %s at bci %u for thread \"%s\"", exception, step, place,
              top.method ? frame_bci(&top) : 0, thread);
}

// HotSpot's tag is for the moment at which a contended lock gets a record of its own. Here a thread joins a queue.
void log_monitor(const VmEvent *event) {
    static _Thread_local int64_t blocked_since; // 0 if the log was off then.
    LogLevel level = event->kind == VM_MONITOR_WAIT || event->kind == VM_MONITOR_WAITED ? LOG_DEBUG : LOG_INFO;
    if (!log_enabled(level, LOG_MONITORINFLATION)) return;
    TextStream text;
    FILE *out = text_stream_open(&text);
    fputs("Thread \"", out);
    print_thread_name(out, event->thread);
    switch (event->kind) {
    case VM_MONITOR_CONTENDED: fputs("\" blocks on ", out); break;
    case VM_MONITOR_ENTERED: fputs("\" has locked ", out); break;
    case VM_MONITOR_UNMOUNTS: fputs("\" unmounts a virtual thread that blocks on ", out); break;
    case VM_MONITOR_WAIT: fputs("\" waits on ", out); break;
    default: fputs(event->has_timed_out ? "\" has timed out on " : "\" is woken on ", out);
    }
    print_object(out, handle_get(event->object));
    JavaFrame top = frames_of(event->thread);
    while (top.method && top.method->owner->name == SYMBOL("java/lang/Object")) frame_to_caller(&top);
    AUTO_FREE char *place = log_place(&top);
    fprintf(out, " in %s", place);
    if (event->kind == VM_MONITOR_ENTERED && blocked_since)
        fprintf(out, " after %.3fms", (double)(clock_monotonic() - blocked_since) / NANOS_PER_MILLI);
    blocked_since = event->kind == VM_MONITOR_CONTENDED ? clock_monotonic() : 0;
    AUTO_FREE char *line = text_stream_finish(&text);
    log_print(level, LOG_MONITORINFLATION, "%s", line);
}
