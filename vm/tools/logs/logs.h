// The VM's own tags of -Xlog, each written by a listener to its events. The collectors' are in gc/report.
#pragma once

#include "vm/events.h"
#include "vm/stack/frames.h"

// Listens for the tags that are on. Call it again when the log has been reconfigured.
void logs_attach(void);

// ---- Within this folder ----

VmListener log_class_loaded, log_classes_unloaded, log_class_initializing, log_resolved, log_verification;
VmListener log_exception, log_monitor;

// These return printable text, to be freed.
char *log_thread_name(const Thread *thread);
char *log_place(const JavaFrame *frame);     // "Main.main (Main.java:12)"
char *log_exception_text(Object *exception); // "java.lang.ArithmeticException: / by zero"
