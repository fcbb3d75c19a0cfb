// The life of a class: class+load, verification, class+init, class+resolve and class+unload.
#include "support/log.h"
#include "support/printable.h"
#include "vm/tools/logs/logs.h"

void log_class_loaded(const VmEvent *event) {
    if (!log_enabled(LOG_INFO, LOG_CLASS | LOG_LOAD)) return;
    log_print(LOG_INFO, LOG_CLASS | LOG_LOAD, "%s source: %s", class_java_name(event->class),
              event->text ? event->text : "__JVM_DefineClass__");
}

void log_classes_unloaded(const VmEvent *event) {
    if (!log_enabled(LOG_INFO, LOG_CLASS | LOG_UNLOAD)) return;
    for (const Class *class = event->class; class; class = class->next) {
        if (class_is_array(class)) continue;
        log_print(LOG_INFO, LOG_CLASS | LOG_UNLOAD, "unloading class %s 0x%016zx", class_java_name(class),
                  (size_t) class);
    }
}

void log_verification(const VmEvent *event) {
    if (event->kind == VM_METHOD_VERIFYING) {
        AUTO_FREE char *description = method_describe(event->method), *method = printable_text(description);
        return log_print(LOG_INFO, LOG_VERIFICATION, "Verifying method %s", method);
    }
    AUTO_FREE char *name = printable_text(class_java_name(event->class));
    if (event->kind == VM_CLASS_VERIFIED && thread_failed(event->thread)) {
        AUTO_FREE char *error = log_exception_text(event->thread->exception);
        log_print(LOG_INFO, LOG_VERIFICATION, "Verification for %s has error: %s", name, error);
    }
    log_print(LOG_INFO, LOG_VERIFICATION, "%s class verification for: %s",
              event->kind == VM_CLASS_VERIFYING ? "Start" : "End", name);
}

void log_class_initializing(const VmEvent *event) {
    static unsigned count;
    AUTO_FREE char *name = printable_text(event->class->name), *thread = log_thread_name(event->thread);
    log_print(LOG_INFO, LOG_CLASS | LOG_INIT, "%u Initializing '%s'%s (0x%016zx) by thread \"%s\"",
              __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED), name, event->method ? "" : "(no method)",
              (size_t)event->class, thread);
}

// A member is named by the class that declares it, which may be a supertype of the one that the entry names.
void log_resolved(const VmEvent *event) {
    TextStream text;
    FILE *out = text_stream_open(&text);
    fprintf(out, "%s ", class_java_name(event->class));
    if (event->field)
        fprintf(out, "%s.%s", class_java_name(event->field->owner), field_name(event->field));
    else if (event->method)
        fprintf(out, "%s.%s%s", class_java_name(event->method->owner), event->method->name, event->method->descriptor);
    else
        fputs(class_java_name(event->target), out);
    JavaFrame top = frames_of(event->thread);
    if (top.method && top.method->owner == event->class) {
        AUTO_FREE char *place = log_place(&top);
        fprintf(out, " in %s", place);
    }
    AUTO_FREE char *line = text_stream_finish(&text);
    log_print(LOG_INFO, LOG_CLASS | LOG_RESOLVE, "%s", line);
}
