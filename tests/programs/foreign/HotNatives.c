// The C side of HotNatives.java.
#include <jni.h>
#include <xmmintrin.h>

#define NATIVE(Type, name, ...)                                                                                      \
    JNIEXPORT Type Java_HotNatives_##name(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject self, \
                                          __VA_ARGS__)

// Java declares narrower results, so the upper bits are rubbish.
NATIVE(jlong, asBoolean, jlong bits) { return bits; }
NATIVE(jlong, asByte, jlong bits) { return bits; }
NATIVE(jlong, asChar, jlong bits) { return bits; }
NATIVE(jlong, asShort, jlong bits) { return bits; }
NATIVE(jlong, asInt, jlong bits) { return bits; }

NATIVE(jfloat, crowd, jbyte a, jfloat b, jintArray c, jdouble d, jlong e, jdouble f, jchar g, jdouble h, jintArray i,
       jdouble j, jshort k, jdouble l, jdouble m, jdouble n, jfloat o, jobject p) {
    double values[] = {
        a, b, (*env)->GetArrayLength(env, c), d, (double)e, f, g, h, (*env)->GetArrayLength(env, i), j, k, l, m, n,
        o, !p};
    double sum = 0;
    for (int at = 0; at < 16; at++) sum += values[at] * (at + 1);
    return (jfloat)sum;
}

NATIVE(jobject, afterCallBack, jobject object, jint i) {
    (*env)->CallStaticVoidMethod(env, self, (*env)->GetStaticMethodID(env, self, "calledBack", "(I)V"), i);
    return (*env)->ExceptionCheck(env) || (*env)->GetObjectRefType(env, self) != JNILocalRefType ? NULL : object;
}

NATIVE(void, beUntidy, jint i) {
    if (i % 2) (*env)->PushLocalFrame(env, 4);
    for (int n = 0; n < 100; n++) (*env)->NewLocalRef(env, self);
    if (i % 3 == 0) _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON);
}

NATIVE(jint, bound, jint i) { return i + 1; }
static jint twice(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass class, jint i) { return 2 * i; }

NATIVE(void, rebind, jboolean to_twice) {
    if (to_twice)
        (*env)->RegisterNatives(env, self, &(JNINativeMethod){"bound", "(I)I", twice}, 1);
    else
        (*env)->UnregisterNatives(env, self);
}
