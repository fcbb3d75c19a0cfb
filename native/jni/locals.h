// JNI's local references. They are handles on the thread's one stack, which local frames divide: each call of a native
// method has a frame, and PushLocalFrame adds more. The thread's jni_state points to the newest.
//
// DeleteLocalRef leaves a hole, a null entry, in the stack. New references fill holes once these are half of the frame,
// so a frame stays within twice what it holds, and finding a hole takes constant time on average.
#pragma once

#include "native/jni/jni_env.h"
#include "vm/natives.h"
#include "vm/objects/handle.h"

// None of these reaches a safepoint.

static inline void local_frame_open(Thread *thread, LocalFrame *frame) {
    *frame = (LocalFrame){.outer = thread->jni_state, .base = thread->handles_top};
    thread->jni_state = frame;
}

// Also ends the frames that native code has pushed since and not popped.
void local_frame_close(Thread *thread, LocalFrame *frame);

void local_frame_push(Thread *thread);

// Does nothing, and returns false, unless the newest frame is a pushed one.
bool local_frame_pop(Thread *thread);

jobject local_new(Thread *thread, Object *object);
void local_delete(Thread *thread, jobject local);

// One call of a JNI function.
typedef struct {
    Thread *thread;
    Object **top;
    Handle earlier_exception;
    unsigned callers_float_mode; // The function may run Java, if only a class's initializer.
} JniScope;

JniScope jni_scope_open(JNIEnv *env);
void jni_scope_close(JniScope *scope);
jobject jni_scope_result(JniScope *scope, Handle result);

// ENTER_VM for a function that native code may call any number of times: it leaves no handle behind except the one that
// it returns through JNI_RESULT. Much native code calls JNI with an exception pending, which the VM's functions would
// take for a failure of their own. So that exception is set aside, and is pending again unless a new one replaces it.
#define ENTER_JNI(env)                                                                  \
    JniScope jni_scope __attribute__((cleanup(jni_scope_close))) = jni_scope_open(env); \
    SYMBOL_SCOPE();                                                                     \
    UNUSED Thread *thread = jni_scope.thread

// Ends the use of all the function's other handles.
#define JNI_RESULT(handle) jni_scope_result(&jni_scope, handle)
