// The native half of Mishaps.java.
#include <jni.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static int descend(const volatile char *above) {
    volatile char here[256] = {*above};
    return *above ? 0 : descend(here) + here[1];
}

static void forbid_more_memory(void) { setrlimit(RLIMIT_AS, &(struct rlimit){1, 1}); }

JNIEXPORT void JNICALL Java_1x_run(void) {}

JNIEXPORT void JNICALL Java_Mishaps_crash(JNIEnv *env, jclass class, jstring manner, jstring text) {
    (void)class;
    const char *how = (*env)->GetStringUTFChars(env, manner, NULL);
    if (strcmp(how, "fault") == 0) *(volatile int *)16 = 1;
    if (strcmp(how, "recursion") == 0) descend("");
    if (strcmp(how, "misuse") == 0) (*env)->GetObjectClass(env, NULL);
    if (strcmp(how, "abort") == 0) abort();
    if (strcmp(how, "fatal") == 0) (*env)->FatalError(env, "on purpose");
    if (strcmp(how, "capacity") == 0 && (*env)->EnsureLocalCapacity(env, 2000000000) >= 0) abort();
    if (strcmp(how, "frame") == 0 && (*env)->PushLocalFrame(env, 2000000000) >= 0) abort();
    if (text) forbid_more_memory();
    if (strcmp(how, "chars") == 0 && (*env)->GetStringChars(env, text, NULL)) abort();
    if (strcmp(how, "utf") == 0 && (*env)->GetStringUTFChars(env, text, NULL)) abort();
}
