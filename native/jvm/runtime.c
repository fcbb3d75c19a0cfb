// java.lang.Runtime: memory, processors, and the end of the process.
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "native/jni/jni_env.h"
#include "support/clock.h"
#include "support/log.h"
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

static int allowed_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    // The machine has more processors than a cpu_set_t has bits.
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// A container may use `quota` microseconds of processor time in each `period`.
static long container_processors = INT32_MAX;

static void read_container_quota(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file) return;
    char line[64] = "", *rest = line;
    long quota = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0; // "max" reads as 0.
    long period = strtol(rest, NULL, 10);
    if (quota > 0 && period > 0) container_processors = (quota + period - 1) / period;
    fclose(file);
}

JNIEXPORT jint JVM_ActiveProcessorCount(void) {
    if (options.active_processor_count) return (jint)options.active_processor_count;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_container_quota);
    int allowed = allowed_processors();
    return (jint)MIN(allowed, container_processors);
}

// This comes before the shutdown hooks, and gari has nothing to do until after them.
JNIEXPORT void JVM_BeforeHalt(void) {}

JNIEXPORT void JVM_Halt(jint status) {
    safepoint_leave(current_thread);
    vm_halt(status);
}
