// The native methods of Continuation and VirtualThread. Those that move frames are instructions of the interpreter.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/stack/continuation.h"

JNIEXPORT jboolean JVM_IsContinuationsSupported(void) { return true; }

// The JDK takes a list, and this is one of one.
JNIEXPORT jobject JVM_TakeVirtualThreadListToUnblock(JNIEnv *env, UNUSED jclass class) {
    Handle global = virtual_thread_take_unblocked();
    ENTER_VM(env);
    Handle virtual = handle_new(thread, handle_get(global));
    global_delete(global);
    field_set_int(virtual, "onWaitingList", true);
    return virtual;
}

static void announce(JNIEnv *env, VmEventKind kind) {
    if (!vm_is_listening(kind)) return;
    ENTER_VM(env);
    VM_EVENT(kind, thread);
}

JNIEXPORT void JVM_VirtualThreadStart(JNIEnv *env) { announce(env, VM_VIRTUAL_THREAD_RUNS); }
JNIEXPORT void JVM_VirtualThreadEnd(JNIEnv *env) { announce(env, VM_VIRTUAL_THREAD_LEAVES); }

// These tell HotSpot's tools of steps that gari's need not hear of.
JNIEXPORT void JVM_RegisterContinuationMethods(void) {}
JNIEXPORT void JVM_VirtualThreadMount(void) {}
JNIEXPORT void JVM_VirtualThreadUnmount(void) {}
JNIEXPORT void JVM_VirtualThreadHideFrames(void) {}
JNIEXPORT void JVM_VirtualThreadDisableSuspend(void) {}
JNIEXPORT void JVM_VirtualThreadPinnedEvent(void) {}

static void pin(JNIEnv *env) {
    ENTER_VM(env);
    thread->pins++;
}

static void unpin(JNIEnv *env) {
    ENTER_VM(env);
    if (thread->pins > 0)
        thread->pins--;
    else
        throw_new(thread, "java/lang/IllegalStateException", "Not pinned");
}

static jint why_pinned(JNIEnv *env) {
    ENTER_VM(env);
    Pinned pinned;
    continuation_find_entry(thread, &pinned);
    return pinned;
}

#define CONTINUATION "jdk/internal/vm/Continuation"

const Builtin continuation_builtins[] = {
    {CONTINUATION, "pin", NULL, pin},
    {CONTINUATION, "unpin", NULL, unpin},
    {CONTINUATION, "isPinned0", NULL, why_pinned},
    {0},
};
