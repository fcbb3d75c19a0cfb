// From the VM's methods and fields to the objects of java.lang.reflect, and back. Such an object names its member by
// its class and a `slot`, which is the member's index in that class's array.
#pragma once

#include "vm/types.h"

// A java.lang.reflect.Method, or a Constructor.
Handle reflect_method_new(Thread *thread, Method *method);
Handle reflect_field_new(Thread *thread, Field *field);

// ---- Nothing below reaches a safepoint. ----

Method *reflect_method_of(Handle executable);
Field *reflect_field_of(Handle field);

// Whether not even reflection may write the field: it is final, and static or a member of a record or hidden class.
bool field_is_trusted_final(const Field *field);
