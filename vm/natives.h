// What the VM needs from native/, which lies above it.
//
// Some of the JDK's methods have no bytecode, and are written in C. Calling one means knowing JNI and the C calling
// convention, and the VM proper knows neither. So native/ hands it this table at start-up.
#pragma once

#include "support/cpu.h"
#include "vm/types.h"

// ---- How a native method is called. native/ works that out and follows it; the compiler may turn it into code. ----

// These words follow those of the C call (support/cpu.h). A downcall gets their values as arguments, for the VM's use.
enum {
    WORD_FUNCTION = C_MOST_WORDS,
    WORD_RESULT_BUFFER, // Memory for a result that takes two registers.
    WORD_CALL_STATE,    // Memory for errno.
    WORD_UNUSED,
    WORD_COUNT,
};

// JNI passes a reference as a handle, which is the address of its slot, or NULL for null. In a downcall a reference is
// the array of a heap segment, or null, and is passed as its address plus the offset in the next slot.
typedef struct {
    uint16_t slot, word;
    char type;
} NativeParameter;

typedef struct NativeCall {
    void *function; // JNI only. NULL while it is unbound.
    const NativeParameter *parameters;
    uint16_t parameter_count;
    bool
        is_jni; // Else it is a downcall of the foreign linker. JNI also passes the JNIEnv, and a static method's class.
    // The function promises to be brief and to call no Java. So the thread stays running, and no object moves.
    bool is_critical;
    bool wants_stub; // The above says all there is to do, and the compiler has not looked at it yet.
    uint32_t stub_size;
    const uint8_t *stub; // The compiler's machine code for it, or NULL.
} NativeCall;

// The local references that a JNI method has made: see native/jni/locals.h. The thread's jni_state is the newest.
typedef struct LocalFrame {
    struct LocalFrame *outer;
    Object **base;
    size_t holes;
    size_t cursor; // Where the search for a hole goes on, counted from `base`.
    bool pushed;   // By PushLocalFrame, which allocated it.
} LocalFrame;

// ---- The table. ----

typedef struct NativeInterface {
    // The JNI function table, which each thread's JNIEnv points to.
    const void *jni_functions;

    // Runs once, before any Java code: loads libjava and installs signal handlers. Failure ends the process.
    void (*start)(Thread *thread);

    // Calls a native method, binding it first if need be. Its frame is the thread's top one, and `arguments` are that
    // frame's slots, which the collector keeps up to date. If the method is synchronized, its monitor is already held.
    Slot (*call)(Thread *thread, Method *method, Slot *arguments);

    // The last part of that, for whoever has called the function itself, and is no longer safe. It polls, ends JNI's
    // local frame, and makes a Slot of the bits that the function has returned.
    Slot (*finish_call)(Thread *thread, uint64_t result, LocalFrame *locals);

    // A class of the boot loader is about to be initialized. This loads any library that its intrinsics need.
    void (*prepare_class)(Thread *thread, const Class *class);

    // The intrinsic for a method of the boot loader, or NULL. Asked when the method is translated.
    const Intrinsic *(*find_intrinsic)(const Method *method);
} NativeInterface;

extern const NativeInterface *vm_natives;
