// sun.management.VMManagementImpl, from which the JDK's beans get what the VM supports and most of its counters.
#include <unistd.h>

#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/management/census.h"
#include "support/clock.h"
#include "support/log.h"
#include "vm/compiler_door.h"
#include "vm/tools_door.h"

static void declare_support(JNIEnv *env, jclass class) {
    static const char *const supported[] = {"compTimeMonitoringSupport",    "currentThreadCpuTimeSupport",
                                            "otherThreadCpuTimeSupport",    "objectMonitorUsageSupport",
                                            "synchronizerUsageSupport",     "threadContentionMonitoringSupport",
                                            "threadAllocatedMemorySupport", "remoteDiagnosticCommandsSupport"};
    for (size_t i = 0; i < COUNT_OF(supported) - !vm_tools; i++) { // The last one is the tools'.
        jfieldID field = (*env)->GetStaticFieldID(env, class, supported[i], "Z");
        if (!field) return;
        (*env)->SetStaticBooleanField(env, class, field, JNI_TRUE);
    }
}

static jboolean answer_true(void) { return JNI_TRUE; }
static jboolean answer_false(void) { return JNI_FALSE; }

static jint process_id(void) { return getpid(); }
static jlong uptime(void) { return log_uptime() / NANOS_PER_MILLI; }
static jlong start_time(void) { return (clock_wall() - log_uptime()) / NANOS_PER_MILLI; }

static jlong compile_time(void) { return vm_compiler ? vm_compiler->compile_nanos() / NANOS_PER_MILLI : 0; }

static jlong classes_loaded(void) { return census_read().classes_loaded; }
static jlong classes_unloaded(void) { return census_read().classes_unloaded; }

static jlong threads_started(void) { return census_read().started; }
static jint threads_live(void) { return census_read().live; }
static jint threads_peak(void) { return census_read().peak; }
static jint threads_daemon(void) { return census_read().daemons; }

// ---- The `verbose` attributes stand for the log's tags gc and class+load. ----

static void set_verbose(JNIEnv *env, const char *tags, bool verbose) {
    ENTER_VM(env);
    AUTO_FREE char *option = text_format("%s=%s", tags, verbose ? "info" : "warning");
    free(log_reconfigure(option));
}

static jboolean is_verbose(JNIEnv *env, LogTags tags) {
    ENTER_VM(env);
    return log_enabled(LOG_INFO, tags);
}

static jboolean is_verbose_gc(JNIEnv *env) { return is_verbose(env, LOG_GC); }
static jboolean is_verbose_class(JNIEnv *env) { return is_verbose(env, LOG_CLASS | LOG_LOAD); }
static void set_verbose_gc(JNIEnv *env, UNUSED jobject bean, jboolean verbose) { set_verbose(env, "gc", verbose); }

static void set_verbose_class(JNIEnv *env, UNUSED jclass class, jboolean verbose) {
    set_verbose(env, "class+load", verbose);
}

#define MANAGEMENT "sun/management/VMManagementImpl"

const Builtin runtime_bean_builtins[] = {
    {MANAGEMENT, "initOptionalSupportFields", NULL, declare_support},
    // These are the first states of switches that the thread bean keeps itself.
    {MANAGEMENT, "isThreadCpuTimeEnabled", NULL, answer_true},
    {MANAGEMENT, "isThreadAllocatedMemoryEnabled", NULL, answer_true},
    {MANAGEMENT, "isThreadContentionMonitoringEnabled", NULL, answer_false},
    {MANAGEMENT, "getProcessId", NULL, process_id},
    {MANAGEMENT, "getUptime0", NULL, uptime},
    {MANAGEMENT, "getStartupTime", NULL, start_time},
    {MANAGEMENT, "getTotalCompileTime", NULL, compile_time},
    {MANAGEMENT, "getTotalClassCount", NULL, classes_loaded},
    {MANAGEMENT, "getUnloadedClassCount", NULL, classes_unloaded},
    {MANAGEMENT, "getTotalThreadCount", NULL, threads_started},
    {MANAGEMENT, "getLiveThreadCount", NULL, threads_live},
    {MANAGEMENT, "getPeakThreadCount", NULL, threads_peak},
    {MANAGEMENT, "getDaemonThreadCount", NULL, threads_daemon},
    {MANAGEMENT, "getVerboseGC", NULL, is_verbose_gc},
    {MANAGEMENT, "getVerboseClass", NULL, is_verbose_class},
    {"sun/management/MemoryImpl", "setVerboseGC", NULL, set_verbose_gc},
    {"sun/management/ClassLoadingImpl", "setVerboseClass", NULL, set_verbose_class},
    {0},
};
