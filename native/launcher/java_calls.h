// The launcher's calls into the JDK. It is a JNI client like any other, and an exception that it does not expect
// ends the process with a message.
#pragma once

#include <jni.h>

#include "support/base.h"

#define LAUNCHER_HELPER "sun/launcher/LauncherHelper"

// Ends the process if an exception is pending. The message says what the launcher was doing, and names the exception.
void launcher_check(JNIEnv *env, const char *format, ...) PRINTF_LIKE(2);

// The exception's toString, to be freed.
char *launcher_describe(JNIEnv *env, jthrowable exception);

jclass launcher_class(JNIEnv *env, const char *name);

// These call a method that returns an object (or, if static, nothing), and leave its exception pending.
jobject launcher_call(JNIEnv *env, jobject receiver, const char *name, const char *descriptor, ...);
jobject launcher_call_static(JNIEnv *env, const char *class_name, const char *name, const char *descriptor, ...);

// Decodes text from the command line, which is in the encoding of the locale.
jstring launcher_string(JNIEnv *env, const char *text);

// Returns a copy, to be freed.
char *launcher_text(JNIEnv *env, jstring string);
