// java.lang.Runtime: memory, processors, and the end of the process.
#include "native/jni/jni_env.h"
#include "support/clock.h"
#include "support/log.h"
#include "support/processors.h"
#include "vm/options/options.h"
#include "vm/vm.h"

static HeapUsage heap_usage(void) {
    ENTER_VM(jni_env(current_thread));
    return gc_usage();
}

JNIEXPORT jlong JVM_TotalMemory(void) { return (jlong)heap_usage().committed; }
JNIEXPORT jlong JVM_MaxMemory(void) { return (jlong)heap_usage().max; }

JNIEXPORT jlong JVM_FreeMemory(void) {
    HeapUsage usage = heap_usage();
    return (jlong)(usage.committed - usage.used);
}

static int64_t last_explicit_collection; // As uptime.

JNIEXPORT void JVM_GC(void) {
    // A request that is ignored counts too, or RMI would repeat it without a pause.
    STORE_RELAXED(&last_explicit_collection, log_uptime());
    if (options.disable_explicit_gc) return;
    ENTER_VM(jni_env(current_thread));
    gc_collect(&thread->mutator, GC_CAUSE_SYSTEM_GC);
}

// RMI calls System.gc() when this many milliseconds exceed its limit.
JNIEXPORT jlong JVM_MaxObjectInspectionAge(void) {
    return (log_uptime() - LOAD_RELAXED(&last_explicit_collection)) / NANOS_PER_MILLI;
}

JNIEXPORT jint JVM_ActiveProcessorCount(void) { return (jint)processors_available(); }

// This comes before the shutdown hooks, and gari has nothing to do until after them.
JNIEXPORT void JVM_BeforeHalt(void) {}

JNIEXPORT void JVM_Halt(jint status) {
    safepoint_leave(current_thread);
    vm_halt(status);
}
