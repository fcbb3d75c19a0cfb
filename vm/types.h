// The VM's main types, and the two conventions that all its C code follows. docs/tour.md is a good place to start.
//
// Objects move. A collector may copy an object elsewhere, and then corrects every reference that it knows of. It does
// not know of C's variables. So an `Object *` is good only until the next *safepoint*, a point at which the thread lets
// a collection happen. Any function that takes a `Thread *` may reach one, unless its comment says otherwise. To keep
// an object across such a call, hold a Handle: see vm/objects/handle.h.
//
// Java's exceptions pass through C. A function that fails leaves a *pending* exception in the thread, and returns false
// or NULL. Its caller must check, and return too. Where NULL is also a result, or nothing is returned, ask
// thread_failed().
#pragma once

#include "gc/object.h"

typedef struct Class Class;
typedef struct Code Code;
typedef struct Field Field;
typedef struct Frame Frame;
typedef struct Instruction Instruction;
typedef struct Intrinsic Intrinsic;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Module Module;
typedef struct Profile Profile;
typedef struct Thread Thread;

// Where an index into a constant pool belongs. A class has only one pool, unless a tool redefines it: then the methods
// that were running go on with the old file's.
typedef struct {
    Class *class;
    const struct ClassFile *file;
} Pool;

// A reference that the collector knows about. NULL stands for null. It is the same type as JNI's jobject.
typedef struct _jobject *Handle; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): jni.h's name.

// One local variable or operand. Booleans, bytes, chars, shorts and ints are extended to all 64 bits of `i`, so the
// same instruction can compare ints, longs and references. A long or a double lies whole in the first of its two slots.
typedef union Slot {
    int64_t i;
    float f;
    double d;
    Object *ref;
} Slot;

static inline Slot slot_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (Slot){.i = bits};
}

// The code of one kind of instruction. It ends by jumping to the next one's: see vm/interpreter/handler.h.
typedef void Handler(Instruction *ip, Slot *slots, Frame *frame, Thread *thread);
