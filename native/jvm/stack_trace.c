// Stack traces as Java sees them: those of throwables, and those of other threads.
#include "native/jvm/stack_trace.h"

#include "native/jni/jni_env.h"
#include "vm/classes/loader.h"
#include "vm/classes/modules.h"
#include "vm/concurrency/java_thread.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/stack/inspection.h"
#include "vm/threads/safepoint.h"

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

// ---- Other threads. ----

static Class *element_class(Thread *thread) { return class_load_boot(thread, "java/lang/StackTraceElement"); }

static Handle element_new(Thread *thread, Class *class, BacktraceEntry entry) {
    Handle element = object_new(thread, class);
    return element && stack_trace_fill_element(thread, element, entry) ? element : NULL;
}

Handle stack_trace_new(Thread *thread, Backtrace trace) {
    Class *class = trace.entries ? element_class(thread) : NULL;
    return ARRAY_OF(thread, class, trace.depth, i, element_new(thread, class, trace.entries[i]));
}

typedef struct {
    Thread *asker;
    size_t limit;
    Backtrace trace;
} Question;

static void record_stack(const Thread *target, void *context) {
    Question *question = context;
    question->trace = backtrace_record(question->asker, target, question->limit);
}

// In a stopped world the target is safe, so this costs no wait.
static Backtrace ask_for_stack(Thread *thread, Handle object, size_t limit) {
    Question question = {thread, .limit = limit};
    if (object) inspect_thread(thread, object, record_stack, &question);
    return question.trace;
}

JNIEXPORT jobject JVM_GetStackTrace(JNIEnv *env, jobject target) {
    ENTER_VM(env);
    Backtrace trace = ask_for_stack(thread, target, backtrace_limit());
    Handle elements = stack_trace_new(thread, trace);
    free(trace.entries);
    return elements;
}

// Several threads are shown at one moment, so that a lock never seems to have two owners.
JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass thread_class, jobjectArray targets) {
    ENTER_VM(env);
    int32_t count = array_length(handle_get(targets));
    Class *element = element_class(thread);
    Class *trace_class = element ? class_array_of(thread, element) : NULL;
    if (!trace_class) return NULL;

    AUTO_FREE Backtrace *stacks = allocate_zeroed((size_t)count + 1, sizeof *stacks);
    if (count > 1) safepoint_stop_world(thread, "ThreadDump");
    for (int32_t i = 0; i < count; i++) stacks[i] = ask_for_stack(thread, array_get(thread, targets, i), SIZE_MAX);
    if (count > 1) safepoint_resume_world();

    Handle traces = ARRAY_OF(thread, trace_class, count, i, stack_trace_new(thread, stacks[i]));
    for (int32_t i = 0; i < count; i++) free(stacks[i].entries);
    return traces;
}
