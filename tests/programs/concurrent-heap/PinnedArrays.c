#include <jni.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int holders, released;

// Keeps writing through the one pointer until it is told to stop. Returns how often, or -1 if a value was lost.
JNIEXPORT jint JNICALL Java_PinnedArrays_hold(JNIEnv *env, jclass class, jintArray array, jstring text) {
    (void)class;
    jsize length = (*env)->GetArrayLength(env, array);
    volatile jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    const volatile jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    jint rounds = 0, lost = 0;
    holders++;
    do {
        lost |= elements[0] != rounds || elements[length - 1] != rounds || chars[0] != 0x3c0;
        elements[0] = elements[length - 1] = ++rounds;
        sched_yield();
    } while (!released);
    (*env)->ReleaseStringCritical(env, text, (const jchar *)chars);
    (*env)->ReleasePrimitiveArrayCritical(env, array, (void *)elements, 0);
    holders--;
    return lost ? -1 : rounds;
}

JNIEXPORT jint JNICALL Java_PinnedArrays_holders(JNIEnv *env, jclass class) {
    (void)env, (void)class;
    return holders;
}

JNIEXPORT void JNICALL Java_PinnedArrays_setReleased(JNIEnv *env, jclass class, jboolean value) {
    (void)env, (void)class;
    released = value;
}
