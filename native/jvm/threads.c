// java.lang.Thread.
#include "native/jvm/threads.h"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "native/jni/jni_env.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/monitor.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    thread_start(thread, object);
}

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return handle_new(thread, thread->current);
}

JNIEXPORT jobject JVM_CurrentCarrierThread(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return handle_new(thread, thread->object);
}

JNIEXPORT void JVM_SetCurrentThread(JNIEnv *env, UNUSED jobject carrier, jobject current) {
    ENTER_VM(env);
    thread->current = handle_get(current);
}

JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return threads_snapshot(thread);
}

// The JDK counts thread IDs at this address. The lower ones are reserved for the main thread.
JNIEXPORT jlong JVM_GetNextThreadIdOffset(UNUSED JNIEnv *env, UNUSED jclass class) {
    static int64_t next_id = 4;
    return (jlong)&next_id;
}

// The JDK has stored the priority. As in HotSpot on Linux, it does not affect scheduling.
JNIEXPORT void JVM_SetThreadPriority(UNUSED JNIEnv *env, UNUSED jobject object, UNUSED jint priority) {}

// The name of the process's first thread is the name of the process, so that one is left alone.
JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, jstring name) {
    ENTER_VM(env);
    if (handle_get(object) != thread->object) return;
    thread_update_name(thread);
    if (gettid() == getpid()) return;
    AUTO_FREE char *text = string_to_text(name);
    prctl(PR_SET_NAME, text);
}

JNIEXPORT void JVM_Yield(UNUSED JNIEnv *env, UNUSED jclass class) { sched_yield(); }

static void sleep_for(JNIEnv *env, jlong time, int64_t (*deadline_of)(int64_t)) {
    ENTER_VM(env);
    if (time < 0)
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    else
        thread_sleep(thread, deadline_of(time));
}

JNIEXPORT void JVM_Sleep(JNIEnv *env, UNUSED jclass class, jlong time) {
    sleep_for(env, time, jdk->sleep_takes_nanos ? deadline_after : deadline_after_millis);
}

JNIEXPORT void JVM_SleepNanos(JNIEnv *env, UNUSED jclass class, jlong nanos) { sleep_for(env, nanos, deadline_after); }

JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    Thread *target = thread_of(handle_get(object));
    if (target) thread_interrupt(target);
}

// Thread.suspend is unsupported, so there is never anything to resume. JDK 17's Thread.stop calls this first.
JNIEXPORT void JVM_ResumeThread(UNUSED JNIEnv *env, UNUSED jobject object) {}

// Early updates of JDK 17 ask the VM; later ones read `eetop` themselves.
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return thread_of(handle_get(object)) != NULL;
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, UNUSED jclass class, jobject object) {
    ENTER_VM(env);
    if (object) return monitor_is_held(thread, handle_get(object));
    throw_null_pointer(thread);
    return false;
}

JNIEXPORT jobject JVM_ScopedValueCache(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return handle_new(thread, thread->scoped_value_cache);
}

JNIEXPORT void JVM_SetScopedValueCache(JNIEnv *env, UNUSED jclass class, jobject cache) {
    ENTER_VM(env);
    thread->scoped_value_cache = handle_get(cache);
}

// This keeps a compiler from optimising an object away. Being passed to a native method does that already.
JNIEXPORT void JVM_EnsureMaterializedForStackWalk_func(UNUSED JNIEnv *env, UNUSED jobject owner, UNUSED jobject value) {
}
