// The native methods of java.lang.Object, and the few of other classes that HotSpot binds by itself.
#include <sched.h>

#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/jvm/threads.h"
#include "vm/interpreter/code.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/threads/monitor.h"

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

// ---- ScopedMemoryAccess. ----

// Each access to a scope's memory is a method of ScopedMemoryAccess that has the scope among its arguments.
static bool is_accessing(Thread *thread, const Class *accessors, const Object *scope) {
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame_method(frame);
        if (method->owner != accessors || !method->bytecode) continue;
        for (uint32_t local = 0; local < method->argument_slots; local++) {
            if (frame_reference(frame, local) == scope) return true;
        }
    }
    return false;
}

// The scope is marked as closed already, so no new access passes its check. Its memory is freed when this returns, so
// the accesses that are past the check must end first.
static jboolean close_scope(JNIEnv *env, jobject self, jobject scope) {
    ENTER_VM(env);
    for (;;) {
        bool in_use = false;
        safepoint_stop_world(thread, "CloseScopedMemory");
        for (Thread *other = safepoint_threads(); other && !in_use; other = other->next)
            in_use = other != thread && is_accessing(other, handle_class(self), handle_get(scope));
        safepoint_resume_world();
        if (!in_use) return true;
        safepoint_enter(thread);
        sched_yield();
        safepoint_leave(thread);
    }
}

// ---- VectorSupport. With no vector instructions to offer, the Vector API computes lane by lane in Java. ----

static jint max_lane_count(UNUSED JNIEnv *env, UNUSED jclass class, UNUSED jclass element) { return -1; }
static jstring cpu_features(JNIEnv *env, UNUSED jclass class) { return (*env)->NewStringUTF(env, ""); }

// ---- registerNatives. Built-in methods are found without it; an unsupported feature is stopped at it. ----

static jint register_nothing(UNUSED JNIEnv *env, UNUSED jclass class) { return 0; }

static void refuse_foreign_linker(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    throw_unsupported(thread, "The foreign linker");
}

static void refuse_flight_recorder(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    throw_unsupported(thread, "The flight recorder (JFR)");
}

const Builtin object_builtins[] = {
    {"java/lang/Object", "hashCode", NULL, hash_code},
    {"java/lang/Object", "clone", NULL, clone_object},
    {"java/lang/Object", "notify", NULL, notify_one},
    {"java/lang/Object", "notifyAll", NULL, notify_all},
    {"java/lang/Object", "wait", NULL, wait_for_notify},
    {"java/lang/Object", "wait0", NULL, wait_for_notify},
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", NULL, max_lane_count},
    {"jdk/internal/vm/vector/VectorSupport", "getCPUFeatures", NULL, cpu_features},

    {"java/lang/invoke/MethodHandleNatives", "registerNatives", NULL, register_nothing},
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", NULL, register_nothing},
    {"jdk/internal/misc/Unsafe", "registerNatives", NULL, register_nothing},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", NULL, register_nothing},

    {"jdk/internal/foreign/abi/NativeEntryPoint", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/internal/foreign/abi/UpcallLinker", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/internal/foreign/abi/UpcallStubs", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/internal/invoke/NativeEntryPoint", "registerNatives", NULL, refuse_foreign_linker},
    {"jdk/jfr/internal/JVM", "registerNatives", NULL, refuse_flight_recorder},
    {0},
};
