// Stack traces as Java sees them: those of throwables, and those of other threads.
#include "native/jvm/stack_trace.h"

#include "native/jni/jni_env.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

static bool set_text(Thread *thread, Handle element, const char *field, const char *text) {
    if (text) field_set_ref(element, field, string_literal(thread, text));
    return !thread_failed(thread);
}

bool stack_trace_fill_element(Thread *thread, Handle element, BacktraceEntry entry) {
    HANDLE_SCOPE(thread);
    const Method *method = backtrace_method(entry);
    Class *class = method->owner;
    Handle loader = loader_handle(thread, class->loader);
    if (loader) field_set_ref(element, "classLoaderName", field_get_ref(thread, loader, "name"));
    field_set_ref(element, "declaringClassObject", class_handle(thread, class));
    field_set_int(element, "lineNumber", backtrace_line(entry));
    return set_text(thread, element, "declaringClass", class_java_name(class)) &&
           set_text(thread, element, "methodName", method->name) &&
           set_text(thread, element, "fileName", backtrace_file(entry)) &&
           set_text(thread, element, "moduleName", module_name(class->module)) &&
           set_text(thread, element, "moduleVersion", module_version(class->module));
}

// The JDKs that pass a backtrace also pass its depth, which is the length of `elements`.
JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject source) {
    ENTER_VM(env);
    Handle trace = source;
    if (jdk->trace_from_throwable)
        trace = handle_new(thread, object_load(handle_get(source), known_field.Throwable_backtrace));
    int32_t depth = array_length(handle_get(elements));
    if (depth > (trace ? array_length(handle_get(trace)) : 0)) {
        throw_plain(thread, "java/lang/IndexOutOfBoundsException");
        return;
    }
    for (int32_t i = 0; i < depth; i++) {
        HANDLE_SCOPE(thread);
        BacktraceEntry entry = ((const BacktraceEntry *)array_elements(handle_get(trace)))[i];
        if (!stack_trace_fill_element(thread, array_get(thread, elements, i), entry)) return;
    }
}

// ---- Other threads. Nothing can be allocated while the world is stopped, so their stacks go to the C heap first. ----

typedef struct {
    BacktraceEntry *entries; // NULL if the thread is not alive.
    size_t depth;
} Snapshot;

static Snapshot take_snapshot(Object *thread_object, size_t limit) {
    const Thread *target = thread_object ? thread_of(thread_object) : NULL;
    if (!target) return (Snapshot){0};
    size_t depth = backtrace_record(target, limit, NULL);
    BacktraceEntry *entries = allocate_zeroed(depth + 1, sizeof *entries);
    return (Snapshot){entries, backtrace_record(target, depth, entries)};
}

static Class *element_class(Thread *thread) { return class_load_boot(thread, "java/lang/StackTraceElement"); }

// A StackTraceElement[], or null for a thread that is not alive.
static Handle snapshot_elements(Thread *thread, Snapshot snapshot) {
    Class *class = snapshot.entries ? element_class(thread) : NULL;
    Handle elements = class ? array_new_of(thread, class, (int32_t)snapshot.depth) : NULL;
    for (size_t i = 0; elements && i < snapshot.depth; i++) {
        HANDLE_SCOPE(thread);
        Handle element = object_new(thread, class);
        if (!element || !stack_trace_fill_element(thread, element, snapshot.entries[i])) return NULL;
        array_set(elements, (int32_t)i, element);
    }
    return elements;
}

JNIEXPORT jobject JVM_GetStackTrace(JNIEnv *env, jobject target) {
    ENTER_VM(env);
    safepoint_stop_world(thread, "ThreadDump");
    Snapshot snapshot = take_snapshot(handle_get(target), backtrace_limit());
    safepoint_resume_world();
    Handle elements = snapshot_elements(thread, snapshot);
    free(snapshot.entries);
    return elements;
}

JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass thread_class, jobjectArray targets) {
    ENTER_VM(env);
    int32_t count = array_length(handle_get(targets));
    Class *element = element_class(thread);
    Class *trace_class = element ? class_array_of(thread, element) : NULL;
    Handle traces = trace_class ? array_new_of(thread, trace_class, count) : NULL;
    if (!traces) return NULL;

    AUTO_FREE Snapshot *snapshots = allocate_zeroed((size_t)count + 1, sizeof *snapshots);
    safepoint_stop_world(thread, "ThreadDump");
    for (int32_t i = 0; i < count; i++)
        snapshots[i] = take_snapshot(access_load(array_slot(handle_get(targets), (size_t)i)), SIZE_MAX);
    safepoint_resume_world();

    for (int32_t i = 0; i < count; i++) {
        HANDLE_SCOPE(thread);
        if (!thread_failed(thread)) array_set(traces, i, snapshot_elements(thread, snapshots[i]));
        free(snapshots[i].entries);
    }
    return thread_failed(thread) ? NULL : traces;
}
