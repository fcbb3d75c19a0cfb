#include <jni.h>
#include <xmmintrin.h>

enum { DENORMALS_ARE_ZERO = 0x0040, FLUSH_TO_ZERO = 0x8000 };

__attribute__((constructor)) static void set_fast_math(void) {
    _mm_setcsr(_mm_getcsr() | DENORMALS_ARE_ZERO | FLUSH_TO_ZERO);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)vm, (void)reserved;
    set_fast_math();
    return JNI_VERSION_1_8;
}

JNIEXPORT jboolean JNICALL Java_SubnormalsAfterLoad_callBackInFastMode(JNIEnv *env, jclass class) {
    set_fast_math();
    (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "calledBack", "()V"));
    (*env)->FindClass(env, "SubnormalsAfterLoad$Late");
    return (_mm_getcsr() & FLUSH_TO_ZERO) != 0;
}
