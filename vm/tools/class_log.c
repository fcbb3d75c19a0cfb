#include "vm/tools/class_log.h"

#include "support/log.h"
#include "vm/events.h"
#include "vm/objects/class.h"

static void log_loaded(const VmEvent *event) {
    if (!log_enabled(LOG_INFO, LOG_CLASS | LOG_LOAD)) return;
    log_print(LOG_INFO, LOG_CLASS | LOG_LOAD, "%s source: %s", class_java_name(event->class),
              event->text ? event->text : "__JVM_DefineClass__");
}

static void log_unloaded(const VmEvent *event) {
    if (!log_enabled(LOG_INFO, LOG_CLASS | LOG_UNLOAD)) return;
    for (const Class *class = event->class; class; class = class->next) {
        if (class_is_array(class)) continue;
        log_print(LOG_INFO, LOG_CLASS | LOG_UNLOAD, "unloading class %s 0x%016zx", class_java_name(class),
                  (size_t) class);
    }
}

void class_log_attach(void) {
    vm_listen(VM_CLASS_LOADED, log_loaded);
    vm_listen(VM_CLASSES_UNLOADED, log_unloaded);
}
