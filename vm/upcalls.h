// What the lower layers of vm/ need from the upper ones.
//
// Includes point down: the interpreter knows classes, and classes know objects. But a Java VM is recursive by nature.
// To throw, it constructs an exception, which runs Java code, which loads classes, which makes objects, which may
// throw. So a few calls have to go up. They are all declared here, as those from the collectors to the VM are in
// gc/host.h.
#pragma once

#include "vm/types.h"

// ---- vm/interpreter: calling Java from C. ----

// Runs exactly this method, whose class is initialized or being initialized. `arguments` are laid out as its locals.
// They are copied before any safepoint, so they may hold raw pointers; a reference in the result is raw too.
Slot call_with_slots(Thread *thread, Method *method, const Slot *arguments);

// What a call gives back. A reference is in `handle`, and all else in `value`. Both are zero after an exception.
typedef struct {
    Slot value;
    Handle handle;
} Result;

// The following take their arguments as C passes them: an `int` for Z, B, C, S and I, an `int64_t` for J, a `double`
// for F and D, and a Handle for a reference. A missing method throws NoSuchMethodError. With an exception already
// pending they do nothing, so a series of calls needs one check at its end.

// Loads the class from the boot loader and initializes it.
Result call_static(Thread *thread, const char *class_name, const char *name, const char *descriptor, ...);

// Dispatches on the receiver's class.
Result call_virtual(Thread *thread, Handle receiver, const char *name, const char *descriptor, ...);

// Runs the method that `class` declares or inherits, such as a constructor.
Result call_special(Thread *thread, Handle receiver, Class *class, const char *name, const char *descriptor, ...);

// Makes an instance of a class of the boot loader, and runs a constructor on it.
Handle call_new(Thread *thread, const char *class_name, const char *descriptor, ...);

// What a concatenation that the VM has linked runs: see vm/invoke/concat.h.
extern const Intrinsic *const concat_intrinsic;

// ---- vm/classes: an object needs its class. ----

// The loader of the JDK's basic classes, which Java code sees as null.
extern Loader boot_loader;

// `name` has slashes. A missing class throws NoClassDefFoundError.
Class *class_load_boot(Thread *thread, const char *name);

// Links the class and runs its static initializer, once. Also succeeds if this thread is in the middle of that.
bool class_initialize(Thread *thread, Class *class);

Class *class_array_of(Thread *thread, Class *component);

// ---- vm/stack: the errors for which no constructor can run need their stack traces. ----

// Throwable.fillInStackTrace: records the thread's stack, without hidden frames and without those that are making the
// throwable. It runs no Java code and throws nothing: if the heap has no room, the throwable gets an empty trace.
void backtrace_fill(Thread *thread, Handle throwable);

// For an OutOfMemoryError: sets aside room for a short trace, and later records one there without allocating.
bool backtrace_reserve(Thread *thread, Handle throwable);
void backtrace_fill_reserved(Thread *thread, Handle throwable);

// ---- vm/invoke: some entries of a constant pool are made by java.lang.invoke. ----

// A CONSTANT_MethodType, CONSTANT_MethodHandle or CONSTANT_Dynamic. The last may be null, and is boxed if primitive.
Handle invoke_make_constant(Thread *thread, Pool from, uint32_t index);
