// The native methods of java.lang.Object.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/jvm/threads.h"
#include "vm/concurrency/monitor.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

static jint hash_code(JNIEnv *env, jobject self) {
    ENTER_VM(env);
    return object_identity_hash(thread, handle_get(self));
}

static jobject clone_object(JNIEnv *env, jobject self) {
    ENTER_VM(env);
    return object_clone(thread, self);
}

static void notify_one(JNIEnv *env, jobject self) {
    ENTER_VM(env);
    monitor_notify(thread, self, false);
}

static void notify_all(JNIEnv *env, jobject self) {
    ENTER_VM(env);
    monitor_notify(thread, self, true);
}

static void wait_for_notify(JNIEnv *env, jobject self, jlong millis) {
    ENTER_VM(env);
    if (millis < 0)
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
    else
        monitor_wait(thread, self, millis ? deadline_after_millis(millis) : NO_DEADLINE);
}

const Builtin object_builtins[] = {
    {"java/lang/Object", "hashCode", NULL, hash_code},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/Object", "notify", NULL, notify_one},
    {"java/lang/Object", "notifyAll", NULL, notify_all},
    {"java/lang/Object", "wait", NULL, wait_for_notify},
    {"java/lang/Object", "wait0", NULL, wait_for_notify},
    {0},
};
