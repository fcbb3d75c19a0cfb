/* The native half of NativeCalls.java. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_NativeCalls_##name

static JavaVM *vm;
static jclass owner;
static jobject strong_ref;
static jweak weak_ref;

NATIVE(jboolean, flip__Z)(JNIEnv *env, jclass cls, jboolean z) { return !z; }
NATIVE(jbyte, flip__B)(JNIEnv *env, jclass cls, jbyte b) { return ~b; }
NATIVE(jchar, flip__C)(JNIEnv *env, jclass cls, jchar c) { return ~c; }
NATIVE(jshort, flip__S)(JNIEnv *env, jclass cls, jshort s) { return ~s; }
NATIVE(jfloat, flip__F)(JNIEnv *env, jclass cls, jfloat f) { return -f; }

NATIVE(jstring, everything)
(JNIEnv *env, jclass cls, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jstring text) {
    char line[200];
    const char *utf = (*env)->GetStringUTFChars(env, text, NULL);
    snprintf(line, sizeof line, "%d %d %d %d %d %lld %.2f %.1f, %d chars in %d bytes ending %s", z, b, c, s, i,
             (long long)j, f, d, (*env)->GetStringLength(env, text), (*env)->GetStringUTFLength(env, text), utf + 4);
    (*env)->ReleaseStringUTFChars(env, text, utf);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jdouble, crowded)
(JNIEnv *env, jobject self, jint i1, jdouble d1, jlong i2, jfloat d2, jint i3, jdouble d3, jlong i4, jfloat d4, jint i5,
 jdouble d5, jlong i6, jfloat d6, jbyte i7, jdouble d7, jshort i8, jfloat d8, jchar i9, jdouble d9, jfloat d10) {
    double all[] = {i1, d1, i2, d2, i3, d3, i4, d4, i5, d5, i6, d6, i7, d7, i8, d8, i9, d9, d10}, sum = 0;
    for (int n = 0; n < 19; n++) sum += all[n] * (n + 1);
    return sum;
}

NATIVE(jlong, touchFields)(JNIEnv *env, jobject self) {
    jfieldID counter = (*env)->GetStaticFieldID(env, owner, "counter", "J"),
             weight = (*env)->GetFieldID(env, owner, "weight", "D");
    jlong before = (*env)->GetStaticLongField(env, owner, counter);
    (*env)->SetStaticLongField(env, owner, counter, -before);
    (*env)->SetDoubleField(env, self, weight, (*env)->GetDoubleField(env, self, weight) * 3);
    return before + 1;
}

NATIVE(jstring, callBack)(JNIEnv *env, jobject self, jint depth) {
    jmethodID again = (*env)->GetMethodID(env, owner, "again", "(IFJ)Ljava/lang/String;");
    jvalue values[] = {{.i = depth}, {.f = 0.75f}, {.j = -5000000000}};
    (*env)->CallObjectMethodA(env, self, again, values);
    if ((*env)->ExceptionCheck(env)) return NULL;
    return (*env)->CallObjectMethod(env, self, again, depth, 0.75f, (jlong)-5000000000);
}

NATIVE(jstring, survive)(JNIEnv *env, jclass cls, jobject failing, jboolean replace) {
    (*env)->CallVoidMethod(env, failing, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, failing), "run", "()V"));
    jthrowable caught = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    if (replace) {
        (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/ArithmeticException"), "from C");
        return NULL;
    }
    return (*env)->CallObjectMethod(
        env, caught, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, caught), "toString", "()Ljava/lang/String;"));
}

NATIVE(void, hold)(JNIEnv *env, jclass cls, jobject strong, jobject weak) {
    strong_ref = (*env)->NewGlobalRef(env, strong);
    weak_ref = (*env)->NewWeakGlobalRef(env, weak);
}

NATIVE(jobject, held)(JNIEnv *env, jclass cls, jboolean strong) {
    return (*env)->NewLocalRef(env, strong ? strong_ref : weak_ref);
}

NATIVE(jlong, doubleAll)(JNIEnv *env, jclass cls, jintArray array) {
    jsize length = (*env)->GetArrayLength(env, array);
    jint *values = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    jlong sum = 0;
    for (int n = 0; n < length; n++) sum += values[n] *= 2;
    (*env)->ReleasePrimitiveArrayCritical(env, array, values, 0);
    return sum;
}

NATIVE(jobjectArray, split)(JNIEnv *env, jclass cls, jstring text) {
    jsize length = (*env)->GetStringLength(env, text);
    (*env)->PushLocalFrame(env, length + 2);
    jobjectArray parts = (*env)->NewObjectArray(env, length, (*env)->GetObjectClass(env, text), NULL);
    for (int n = 0; n < length; n++) {
        jchar c;
        (*env)->GetStringRegion(env, text, n, 1, &c);
        (*env)->SetObjectArrayElement(env, parts, n, (*env)->NewString(env, &c, 1));
    }
    return (*env)->PopLocalFrame(env, parts);
}

static void *visitor(void *result) {
    JNIEnv *env;
    JavaVMAttachArgs attach = {JNI_VERSION_1_8, "visitor", NULL};
    jint detached = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    (*vm)->AttachCurrentThread(vm, (void **)&env, &attach);
    *(jint *)result =
        (*env)->CallStaticIntMethod(env, owner, (*env)->GetStaticMethodID(env, owner, "visit", "(I)I"), detached);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(jint, fromNativeThread)(JNIEnv *env, jclass cls) {
    pthread_t thread;
    jint result = 0;
    pthread_create(&thread, NULL, visitor, &result);
    pthread_join(thread, NULL);
    return result;
}

static jint add_one(JNIEnv *env, jclass cls, jint n) { return n + 1; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loaded, void *reserved) {
    JNIEnv *env;
    JNINativeMethod method = {"registered", "(I)I", (void *)add_one};
    vm = loaded;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    owner = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "NativeCalls"));
    (*env)->RegisterNatives(env, owner, &method, 1);
    return JNI_VERSION_1_8;
}
