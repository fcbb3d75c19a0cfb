// Calling Java from C.
#pragma once

#include "vm/types.h"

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
