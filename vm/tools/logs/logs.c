#include "vm/tools/logs/logs.h"

#include "support/log.h"
#include "support/printable.h"
#include "vm/objects/strings.h"
#include "vm/stack/backtrace.h"
#include "vm/tools/traces/values.h"

char *log_thread_name(const Thread *thread) {
    TextStream text;
    print_thread_name(text_stream_open(&text), thread);
    return text_stream_finish(&text);
}

char *log_place(const JavaFrame *frame) {
    if (!frame->method) return text_format("native code");
    BacktraceEntry entry = backtrace_entry(frame->method, frame_bci(frame));
    TextStream text;
    FILE *out = text_stream_open(&text);
    fprintf(out, "%s.%s", class_java_name(frame->method->owner), frame->method->name);
    if (backtrace_file(entry) && backtrace_line(entry) >= 0)
        fprintf(out, " (%s:%d)", backtrace_file(entry), backtrace_line(entry));
    return text_stream_finish(&text);
}

// It does not call getMessage, so that logging runs none of the program's code.
char *log_exception_text(Object *exception) {
    const Class *throwable = object_class(exception);
    while (throwable->super->super) throwable = throwable->super;
    Object *string = object_load(exception, class_declared_field(throwable, SYMBOL("detailMessage"), NULL)->offset);
    AUTO_FREE char *message = string ? string_to_text((Handle)&string) : NULL;
    AUTO_FREE char *text =
        text_format("%s%s%s", class_java_name(object_class(exception)), message ? ": " : "", message ? message : "");
    for (char *end = text; (end = strchr(end, '\n'));) *end = ' ';
    return printable_text(text);
}

// A row with no tags always listens, because a program can turn its tags on through the beans.
void logs_attach(void) {
    static struct {
        LogTags tags;
        VmListener *listener;
        VmEventKind kind;
        bool is_listening;
    } rows[] = {
        {0, log_class_loaded, VM_CLASS_LOADED, false},
        {0, log_classes_unloaded, VM_CLASSES_UNLOADED, false},
        {LOG_CLASS | LOG_INIT, log_class_initializing, VM_CLASS_INITIALIZING, false},
        {LOG_CLASS | LOG_RESOLVE, log_resolved, VM_RESOLVED, false},
        {LOG_VERIFICATION, log_verification, VM_CLASS_VERIFYING, false},
        {LOG_VERIFICATION, log_verification, VM_METHOD_VERIFYING, false},
        {LOG_VERIFICATION, log_verification, VM_CLASS_VERIFIED, false},
        {LOG_EXCEPTIONS, log_exception, VM_EXCEPTION_THROWN, false},
        {LOG_EXCEPTIONS, log_exception, VM_FRAME_UNWOUND, false},
        {LOG_EXCEPTIONS, log_exception, VM_EXCEPTION_CAUGHT, false},
        {LOG_MONITORINFLATION, log_monitor, VM_MONITOR_CONTENDED, false},
        {LOG_MONITORINFLATION, log_monitor, VM_MONITOR_ENTERED, false},
        {LOG_MONITORINFLATION, log_monitor, VM_MONITOR_UNMOUNTS, false},
        {LOG_MONITORINFLATION, log_monitor, VM_MONITOR_WAIT, false},
        {LOG_MONITORINFLATION, log_monitor, VM_MONITOR_WAITED, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        bool is_wanted = !rows[i].tags || log_enabled(LOG_INFO, rows[i].tags);
        if (is_wanted && !__atomic_exchange_n(&rows[i].is_listening, true, __ATOMIC_RELAXED))
            vm_listen(rows[i].kind, rows[i].listener);
    }
}
