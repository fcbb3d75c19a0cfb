// java.lang.System and its neighbours: clocks, identity, and what the command line said.
#include "native/jni/jni_env.h"
#include "native/jvm/libraries.h"
#include "support/clock.h"
#include "vm/objects/objects.h"
#include "vm/objects/strings.h"
#include "vm/options/command_line.h"
#include "vm/options/options.h"

JNIEXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass class) {
    return clock_wall() / NANOS_PER_MILLI;
}
JNIEXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass class) { return clock_monotonic(); }

// The nanoseconds since `origin`, a second of the wall clock; or -1 to ask for a nearer origin.
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass class, jlong origin) {
    const int64_t limit = INT64_C(1) << 32;
    int64_t now = clock_wall(), seconds = now / NANOS_PER_SECOND - origin;
    return seconds <= -limit || seconds >= limit ? -1 : seconds * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return object ? object_identity_hash(thread, handle_get(object)) : 0;
}

JNIEXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string ? string_intern(thread, string) : NULL;
}

// The command line is in the locale's encoding, which libjava knows how to decode.
static jobjectArray decode_all(JNIEnv *env, const char *const *texts, size_t count) {
    jstring (*decode)(JNIEnv *, const char *) = libjava_find("JNU_NewStringPlatform");
    jclass string_class = (*env)->FindClass(env, "java/lang/String");
    jobjectArray array = (*env)->NewObjectArray(env, (jsize)count, string_class, NULL);
    for (size_t i = 0; array && i < count; i++) {
        jstring string = decode(env, texts[i]);
        if (!string) return NULL;
        (*env)->SetObjectArrayElement(env, array, (jsize)i, string);
        (*env)->DeleteLocalRef(env, string);
    }
    return array;
}

// Keys and values in turn.
JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    size_t count = options.properties.count;
    AUTO_FREE const char **texts = allocate_zeroed(2 * count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        texts[2 * i] = options.properties.items[i].key;
        texts[2 * i + 1] = options.properties.items[i].value;
    }
    return decode_all(env, texts, 2 * count);
}

JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    return decode_all(env, options.vm_arguments.items, options.vm_arguments.count);
}

// What a tool that attaches can ask for. The management agent adds its address.
JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) {
    AUTO_FREE char *arguments = options_joined_arguments();
    const char *command = options_property("sun.java.command");
    const char *texts[] = {"sun.java.command", command ? command : "", "sun.jvm.args", arguments, "sun.jvm.flags", ""};
    jobjectArray strings = decode_all(env, texts, COUNT_OF(texts));
    ENTER_VM(env);
    for (int32_t i = 0; strings && i < (int32_t)COUNT_OF(texts); i += 2)
        call_virtual(thread, properties, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                     array_get(thread, strings, i), array_get(thread, strings, i + 1));
    return properties;
}

// Where tools look for the files of running VMs, whatever java.io.tmpdir says.
JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) { return (*env)->NewStringUTF(env, "/tmp"); }
