// A thread's JNIEnv is a member of its Thread, so each is found from the other.
#pragma once

#include <jni.h>

#include "support/symbol.h"
#include "vm/threads/safepoint.h"

static inline JNIEnv *jni_env(Thread *thread) { return (JNIEnv *)&thread->jni_functions; }
static inline Thread *jni_thread(JNIEnv *env) { return (Thread *)((char *)env - offsetof(Thread, jni_functions)); }

static inline void jni_leave_vm(Thread **thread) { safepoint_enter(*thread); }

// Opens every JNI and JVM_* function that touches the heap. It declares `thread`, and keeps it out of native state
// until the function returns. Handles made meanwhile belong to the native method that is running, and
// symbols last until it returns.
#define ENTER_VM(env)                                                        \
    Thread *thread __attribute__((cleanup(jni_leave_vm))) = jni_thread(env); \
    SYMBOL_SCOPE();                                                          \
    safepoint_leave(thread)
