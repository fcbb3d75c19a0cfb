/* The native half of JniCorners.java. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_JniCorners_##name(JNIEnv *env, jclass cls, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define TEXT(string) ((string) ? JNI(GetStringUTFChars, string, NULL) : NULL)
// clang-format off
#define PRIMITIVES(X) X(Boolean, jboolean, "z", "Z") X(Byte, jbyte, "b", "B") X(Char, jchar, "c", "C") \
    X(Short, jshort, "s", "S") X(Int, jint, "i", "I") X(Long, jlong, "j", "J") X(Float, jfloat, "f", "F") \
    X(Double, jdouble, "d", "D")
// clang-format on

NATIVE(jobject, findClass, jstring name) { return JNI(FindClass, TEXT(name)); }

NATIVE(jobject, member, jclass owner, jstring name, jstring type, jint kind) {
    const char *n = TEXT(name), *t = TEXT(type);
    if (kind < 2) {
        jmethodID id = kind ? JNI(GetStaticMethodID, owner, n, t) : JNI(GetMethodID, owner, n, t);
        return id ? JNI(ToReflectedMethod, owner, id, kind) : NULL;
    }
    jfieldID id = kind == 3 ? JNI(GetStaticFieldID, owner, n, t) : JNI(GetFieldID, owner, n, t);
    return id ? JNI(ToReflectedField, owner, id, kind == 3) : NULL;
}

NATIVE(jobject, roundTrip, jobject member, jint is_field) {
    jclass owner = JNI(FindClass, "JniCorners$Base");
    return is_field ? JNI(ToReflectedField, owner, JNI(FromReflectedField, member), 0)
                    : JNI(ToReflectedMethod, owner, JNI(FromReflectedMethod, member), 0);
}

NATIVE(jobject, call, jobject receiver, jclass owner, jstring name, jboolean dispatch) {
    jmethodID id = JNI(GetMethodID, owner, TEXT(name), "()Ljava/lang/String;");
    return dispatch ? JNI(CallObjectMethod, receiver, id) : JNI(CallNonvirtualObjectMethod, receiver, owner, id);
}

NATIVE(jobject, allocate, jclass type) { return JNI(AllocObject, type); }

static jobject call_with_list(JNIEnv *env, jclass cls, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    jobject result = JNI(CallStaticObjectMethodV, cls, id, list);
    va_end(list);
    return result;
}

NATIVE(jobject, threeForms) {
    jmethodID id = JNI(GetStaticMethodID, cls, "all", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
    jobject first = JNI(CallStaticObjectMethod, cls, id, 1, -1, 65535, -2, -3, (jlong)1 << 40, 0.5F, -0.0, NULL);
    jobject second = call_with_list(env, cls, id, 0, 127, 1, 32767, 4, (jlong)-5, 1.5F, 2.5, first);
    jvalue values[] = {{.z = 1}, {.b = -128}, {.c = 9}, {.s = -9},    {.i = 9},
                       {.j = 9}, {.f = 9},    {.d = 9}, {.l = second}};
    return JNI(CallStaticObjectMethodA, cls, id, values);
}

JNIEXPORT void JNICALL Java_JniCorners_fields(JNIEnv *env, jobject self) {
    jclass cls = JNI(GetObjectClass, self);
#define X(Name, Type, name, type)                                                       \
    {                                                                                   \
        jfieldID own = JNI(GetFieldID, cls, name, type);                                \
        jfieldID shared = JNI(GetStaticFieldID, cls, "s" name, type);                   \
        JNI(Set##Name##Field, self, own, (Type)-3);                                     \
        JNI(SetStatic##Name##Field, cls, shared, JNI(Get##Name##Field, self, own));     \
        JNI(Set##Name##Field, self, own, JNI(GetStatic##Name##Field, cls, shared) + 2); \
    }
    PRIMITIVES(X)
#undef X
}

NATIVE(jobject, arrays, jint kind, jint start, jint count) {
    if (kind == 1) return JNI(NewIntArray, count);
    if (kind == 2) {
        jobjectArray classes = JNI(NewObjectArray, count, JNI(GetObjectClass, cls), cls);
        JNI(SetObjectArrayElement, classes, start, classes);
        return classes;
    }
    jobjectArray all = JNI(NewObjectArray, 8, JNI(FindClass, "java/lang/Object"), NULL);
    int next = 0;
#define X(Name, Type, name, type)                                                          \
    {                                                                                      \
        Type values[4] = {1, 0, 1, 1};                                                     \
        jarray array = JNI(New##Name##Array, 4);                                           \
        JNI(Set##Name##ArrayRegion, array, start, count, values);                          \
        if (JNI(ExceptionCheck)) return NULL;                                              \
        JNI(Get##Name##ArrayRegion, array, 0, 4, values);                                  \
        Type *elements = JNI(Get##Name##ArrayElements, array, NULL);                       \
        elements[0] = sizeof(Type) == 2 ? 'A' : values[1];                                 \
        if (sizeof(Type) == 2) elements[1] += 'A', elements[2] += 'A', elements[3] += 'A'; \
        JNI(Release##Name##ArrayElements, array, elements, 0);                             \
        JNI(SetObjectArrayElement, all, next++, array);                                    \
    }
    PRIMITIVES(X)
#undef X
    return all;
}

NATIVE(jobject, releaseModes) {
    jintArray array = JNI(NewIntArray, 2);
    jint *elements = JNI(GetIntArrayElements, array, NULL);
    elements[0] = 1;
    JNI(ReleaseIntArrayElements, array, elements, JNI_COMMIT);
    elements[1] = 2;
    JNI(ReleaseIntArrayElements, array, elements, JNI_ABORT);
    return array;
}

// Libraries that compress in place take one array as input and as output, and release the input with JNI_ABORT.
NATIVE(void, overlap, jbyteArray first, jbyteArray second) {
    jbyte *in = JNI(GetPrimitiveArrayCritical, first, NULL), *out = JNI(GetPrimitiveArrayCritical, second, NULL);
    for (int i = 1; i < 4; i++) out[i] = (jbyte)(out[i] + in[i - 1]);
    JNI(ReleasePrimitiveArrayCritical, second, out, 0);
    JNI(ReleasePrimitiveArrayCritical, first, in, JNI_ABORT);
}

NATIVE(jstring, utf, jstring text, jint start, jint count) {
    char bytes[40], line[200], *at = line;
    JNI(GetStringUTFRegion, text, start, count, bytes);
    if (JNI(ExceptionCheck)) return NULL;
    for (const char *byte = bytes; *byte; byte++) at += snprintf(at, 4, "%02x ", (unsigned char)*byte);
    jstring back = JNI(NewStringUTF, bytes);
    const jchar *chars = JNI(GetStringChars, back, NULL), *critical = JNI(GetStringCritical, text, NULL);
    snprintf(at, 10, "%d", memcmp(chars, critical + start, count * sizeof(jchar)) == 0);
    JNI(ReleaseStringCritical, text, critical);
    JNI(ReleaseStringChars, back, chars);
    return JNI(NewStringUTF, line);
}

NATIVE(jstring, references, jobject kept) {
    JNI(PushLocalFrame, 4);
    jweak lost = JNI(NewWeakGlobalRef, JNI(NewIntArray, 1)), weak = JNI(NewWeakGlobalRef, kept);
    for (int i = 0; i < 50000; i++) JNI(NewLocalRef, kept);
    jobject survivor = JNI(PopLocalFrame, JNI(NewStringUTF, "survivor"));
    for (int i = 0; i < 2500000; i++) JNI(DeleteLocalRef, JNI(NewLocalRef, kept));
    jobject global = JNI(NewGlobalRef, weak);
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
    char line[100];
    snprintf(line, sizeof line, "%s %d %d %d %d, kinds %d %d %d %d, room %d %d", TEXT(survivor),
             JNI(IsSameObject, lost, NULL), JNI(NewLocalRef, lost) == NULL, JNI(NewGlobalRef, lost) == NULL,
             JNI(IsSameObject, weak, global), JNI(GetObjectRefType, kept), JNI(GetObjectRefType, global),
             JNI(GetObjectRefType, lost), JNI(GetObjectRefType, NULL), JNI(EnsureLocalCapacity, 1000),
             JNI(EnsureLocalCapacity, -1));
    JNI(DeleteGlobalRef, global);
    JNI(DeleteWeakGlobalRef, lost);
    JNI(DeleteWeakGlobalRef, weak);
    JNI(DeleteGlobalRef, NULL);
    JNI(DeleteLocalRef, NULL);
    return JNI(NewStringUTF, line);
}

NATIVE(jint, monitors, jobject lock) {
    JNI(MonitorEnter, lock);
    JNI(MonitorEnter, cls);
    JNI(MonitorEnter, lock);
    JNI(CallVoidMethod, lock, JNI(GetMethodID, cls, "wait", "(J)V"), (jlong)1);
    if (JNI(MonitorExit, lock) || JNI(MonitorExit, cls) || JNI(MonitorExit, lock)) JNI(FatalError, "not held");
    return JNI(MonitorExit, lock);
}

NATIVE(jint, throwNew, jclass type, jstring message) {
    JNI(ThrowNew, type, TEXT(message));
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return JNI(Throw, thrown);
}

NATIVE(jobject, define, jstring name, jobject loader, jbyteArray bytes) {
    return JNI(DefineClass, TEXT(name), loader, JNI(GetByteArrayElements, bytes, NULL), JNI(GetArrayLength, bytes));
}

NATIVE(jobject, buffers, jobject other, jlongArray out) {
    static char memory[] = {5, 6, 7};
    jlong facts[] = {JNI(GetDirectBufferAddress, other) != NULL, JNI(GetDirectBufferCapacity, other)};
    JNI(SetLongArrayRegion, out, 0, 2, facts);
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

NATIVE(jstring, relations, jclass from, jclass to) {
    char line[10];
    snprintf(line, sizeof line, "%d%d%d%d%d", JNI(IsAssignableFrom, from, to),
             JNI(IsSameObject, JNI(GetSuperclass, from), to), JNI(IsInstanceOf, from, to), JNI(IsInstanceOf, NULL, to),
             JNI(IsSameObject, JNI(GetModule, from), JNI(GetModule, to)));
    return JNI(NewStringUTF, line);
}

static JavaVM *vm;
static JavaVMAttachArgs description = {.version = JNI_VERSION_1_8};
static jboolean as_daemon;
static jobject shared_lock;

// Leaves with a monitor held and an exception pending.
static void *visit(void *unused) {
    JNIEnv *env;
    int before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    (as_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &description);
    (*vm)->AttachCurrentThread(vm, (void **)&env, NULL);
    jclass cls = JNI(FindClass, "JniCorners");
    JNI(CallStaticVoidMethod, cls, JNI(GetStaticMethodID, cls, "describeThread", "()V"));
    JNI(MonitorEnter, shared_lock);
    JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), before == JNI_EDETACHED ? "was detached" : "was attached");
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, attach, jstring name, jboolean daemon, jobject group, jobject lock) {
    JNI(GetJavaVM, &vm);
    description.name = (char *)TEXT(name);
    description.group = JNI(NewGlobalRef, group);
    as_daemon = daemon;
    shared_lock = JNI(NewGlobalRef, lock);
    pthread_t thread;
    pthread_create(&thread, NULL, visit, NULL);
    pthread_join(thread, NULL);
}

NATIVE(jint, recurse, jint depth) {
    return JNI(CallStaticIntMethod, cls, JNI(GetStaticMethodID, cls, "bounce", "(I)I"), depth);
}

static jint answer(JNIEnv *env, jclass cls) { return 42; }

NATIVE(jint, bind, jstring name, jstring descriptor) {
    JNINativeMethod method = {(char *)TEXT(name), (char *)TEXT(descriptor), answer};
    return JNI(RegisterNatives, cls, &method, 1);
}

NATIVE(jint, sloppyBoolean, jint value) { return value; }

NATIVE(jboolean, holdsOwnClass) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
               cls);
}

NATIVE(jint, a_000e7_000e3o_1_00024) { return 1; }
