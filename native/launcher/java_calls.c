// Calls by name, so that each step of the launcher is one line.
#include "native/launcher/java_calls.h"

void launcher_check(JNIEnv *env, const char *format, ...) {
    jthrowable exception = (*env)->ExceptionOccurred(env);
    if (!exception) return;
    (*env)->ExceptionClear(env);
    va_list arguments;
    va_start(arguments, format);
    char *context = text_vformat(format, arguments);
    va_end(arguments);
    fail("%s: %s", context, launcher_describe(env, exception));
}

static char *describe_alone(JNIEnv *env, jthrowable exception) {
    jstring description = launcher_call(env, exception, "toString", "()Ljava/lang/String;");
    (*env)->ExceptionClear(env);
    return description ? launcher_text(env, description) : text_format("an exception that cannot be printed");
}

// An exception with no message of its own, such as ExceptionInInitializerError, is explained by its cause.
char *launcher_describe(JNIEnv *env, jthrowable exception) {
    AUTO_FREE char *text = describe_alone(env, exception);
    jthrowable cause = strchr(text, ':') ? NULL : launcher_call(env, exception, "getCause", "()Ljava/lang/Throwable;");
    (*env)->ExceptionClear(env);
    AUTO_FREE char *reason = cause ? describe_alone(env, cause) : NULL;
    return reason ? text_format("%s: %s", text, reason) : text_format("%s", text);
}

jclass launcher_class(JNIEnv *env, const char *name) {
    jclass class = (*env)->FindClass(env, name);
    launcher_check(env, "cannot load the JDK's class %s", name);
    return class;
}

jobject launcher_call(JNIEnv *env, jobject receiver, const char *name, const char *descriptor, ...) {
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, receiver), name, descriptor);
    launcher_check(env, "cannot find the JDK's method %s", name);
    va_list arguments;
    va_start(arguments, descriptor);
    jobject result = (*env)->CallObjectMethodV(env, receiver, method, arguments);
    va_end(arguments);
    return result;
}

jobject launcher_call_static(JNIEnv *env, const char *class_name, const char *name, const char *descriptor, ...) {
    jclass class = launcher_class(env, class_name);
    jmethodID method = (*env)->GetStaticMethodID(env, class, name, descriptor);
    launcher_check(env, "cannot find the JDK's method %s.%s", class_name, name);
    jobject result = NULL;
    va_list arguments;
    va_start(arguments, descriptor);
    if (strstr(descriptor, ")V"))
        (*env)->CallStaticVoidMethodV(env, class, method, arguments);
    else
        result = (*env)->CallStaticObjectMethodV(env, class, method, arguments);
    va_end(arguments);
    (*env)->DeleteLocalRef(env, class);
    return result;
}

jstring launcher_string(JNIEnv *env, const char *text) {
    jsize length = (jsize)strlen(text);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    launcher_check(env, "cannot pass on the command line");
    (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    jstring string =
        launcher_call_static(env, LAUNCHER_HELPER, "makePlatformString", "(Z[B)Ljava/lang/String;", JNI_TRUE, bytes);
    launcher_check(env, "cannot decode the command line");
    (*env)->DeleteLocalRef(env, bytes);
    return string;
}

char *launcher_text(JNIEnv *env, jstring string) {
    const char *characters = (*env)->GetStringUTFChars(env, string, NULL);
    if (!characters) fail("out of native memory: cannot read a string");
    char *text = text_format("%s", characters);
    (*env)->ReleaseStringUTFChars(env, string, characters);
    return text;
}
