// The C side of HotJniCall.java.
#include <jni.h>

JNIEXPORT jint Java_HotJniCall_add(JNIEnv *env, jclass class, jint a, jint b) {
    (void)env, (void)class;
    return a + b;
}

JNIEXPORT jdouble Java_HotJniCall_scale(JNIEnv *env, jobject self, jdouble value, jlong factor) {
    (void)env, (void)self;
    return value * (jdouble)factor;
}
