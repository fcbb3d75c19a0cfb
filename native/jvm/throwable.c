// The natives of Throwable and NullPointerException.
#include "classfile/null_message.h"
#include "native/jni/jni_env.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/stack/backtrace.h"

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    backtrace_fill(thread, throwable);
}

// The message is worked out only when it is asked for, from the instruction at the top of the backtrace.
JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    Object *trace = object_load(handle_get(exception), known_field.Throwable_backtrace);
    if (!options.show_null_details || !trace || array_length(trace) == 0) return NULL;
    BacktraceEntry top = *(const BacktraceEntry *)array_elements(trace);
    const Method *method = backtrace_method(top);
    if (top & BACKTRACE_BELOW_HIDDEN || !method->bytecode) return NULL;
    AUTO_FREE char *message = null_message(method->file, method->info, method->bytecode, backtrace_bci(top));
    return string_new(thread, message);
}
