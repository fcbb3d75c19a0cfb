// JNI: throwing and catching.
#include "vm/objects/exceptions.h"

#include <stdio.h>

#include "native/jni/functions.h"
#include "vm/objects/strings.h"
#include "vm/upcalls.h"

static jint throw_existing(JNIEnv *env, jthrowable exception) {
    ENTER_JNI(env);
    if (!handle_get(exception)) return JNI_ERR;
    throw_object(thread, exception);
    return JNI_OK;
}

static jint throw_with_message(JNIEnv *env, jclass mirror, const char *message) {
    ENTER_JNI(env);
    Class *class = class_of_mirror(mirror);
    Handle exception = class ? object_new(thread, class) : NULL;
    if (!exception) return JNI_ERR;
    Symbol descriptor = message ? SYMBOL("(Ljava/lang/String;)V") : SYMBOL("()V");
    if (class_declared_method(class, SYMBOL("<init>"), descriptor)) {
        call_special(thread, exception, class, "<init>", descriptor, string_new(thread, message));
    } else {
        AUTO_FREE char *constructor = descriptor_method_to_java(class->name, "<init>", descriptor);
        throw_new(thread, "java/lang/NoSuchMethodError", "'%s'", constructor);
    }
    if (thread_failed(thread)) return JNI_ERR;
    throw_object(thread, exception);
    return JNI_OK;
}

static jthrowable exception_occurred(JNIEnv *env) {
    ENTER_VM(env);
    return local_new(thread, thread->exception);
}

// The collector may move the exception meanwhile, but never changes whether there is one.
static jboolean exception_check(JNIEnv *env) { return LOAD_RELAXED(&jni_thread(env)->exception) != NULL; }

static void exception_clear(JNIEnv *env) {
    ENTER_VM(env);
    thread->exception = NULL;
}

static void exception_describe(JNIEnv *env) {
    ENTER_VM(env);
    if (!thread_failed(thread)) return;
    HANDLE_SCOPE(thread);
    Handle exception = exception_take(thread);
    AUTO_FREE char *name = thread_object_name(thread->current);
    fprintf(stderr, "Exception in thread \"%s\" ", name ? name : "");
    call_virtual(thread, exception, "printStackTrace", "()V");
    thread->exception = NULL;
}

// The report of the abort adds the Java stack.
static void fatal_error(UNUSED JNIEnv *env, const char *message) {
    fprintf(stderr, "FATAL ERROR in native method: %s\n", message);
    abort();
}

void jni_add_exceptions(JniFunctions *table) {
    table->Throw = throw_existing;
    table->ThrowNew = throw_with_message;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionCheck = exception_check;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
