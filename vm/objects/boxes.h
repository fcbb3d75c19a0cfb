// Primitive values inside java.lang.Integer and its kin.
#pragma once

#include "vm/types.h"

// "java/lang/Integer" for I, and so on.
const char *box_class_name(char type);

// A new box. For type L it is the reference itself, and for V it is null.
Handle box_new(Thread *thread, char type, Slot value);

// Returns the type inside a box and stores its value, or returns 0 if the object is no box. It reaches no safepoint.
char box_open(Object *box, Slot *value);
