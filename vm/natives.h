// What the VM needs from native/, which lies above it.
//
// Some of the JDK's methods have no bytecode, and are written in C. Calling one means knowing JNI and the C calling
// convention, and the VM proper knows neither. So native/ hands it this table at start-up.
#pragma once

#include "vm/types.h"

typedef struct NativeInterface {
    // The JNI function table, which each thread's JNIEnv points to.
    const void *jni_functions;

    // Runs once, before any Java code: loads libjava and installs signal handlers. Failure ends the process.
    void (*start)(Thread *thread);

    // Calls a native method, binding it first if need be. Its frame is the thread's top one, and `arguments` are that
    // frame's slots, which the collector keeps up to date. If the method is synchronized, its monitor is already held.
    Slot (*call)(Thread *thread, Method *method, Slot *arguments);

    // The intrinsic for a method of the boot loader, or NULL. Asked when the method is translated.
    const Intrinsic *(*find_intrinsic)(const Method *method);
} NativeInterface;

extern const NativeInterface *vm_natives;
