// From the VM's methods and fields to the objects of java.lang.reflect, and back. Such an object names its member by
// its class and a `slot`, which is the member's index in that class's array.
#pragma once

#include "vm/objects/class.h"

// A java.lang.reflect.Method, or a Constructor.
Handle reflect_method_new(Thread *thread, Method *method);
Handle reflect_field_new(Thread *thread, Field *field);
Handle reflect_record_component_new(Thread *thread, Class *record, const FieldInfo *info);

// ---- The parts that reflection's answers are made of. ----

Handle reflect_class_array(Thread *thread, Class *const *classes, size_t count);
Handle reflect_string_array(Thread *thread, const char *const *texts, size_t count);

// A byte[] with the attribute's body, which the JDK parses itself; null if the attribute is absent.
Handle reflect_attribute(Thread *thread, Attribute attribute);

// The interned string of a CONSTANT_Utf8; null for index 0.
Handle reflect_utf8(Thread *thread, const ClassFile *file, uint32_t index);

// ---- Primitive values. These throw IllegalArgumentException, and reach a safepoint only then. ----

// A widening primitive conversion (JLS 5.1.2), or none if the types are the same.
bool reflect_widen(Thread *thread, char from, char to, Slot *value);

// Unboxes, then widens.
bool reflect_unbox(Thread *thread, Object *box, char to, Slot *value);

// ---- Nothing below reaches a safepoint. ----

Method *reflect_method_of(Handle executable);
Field *reflect_field_of(Handle field);

// The Class[] of a Method or a Constructor.
Object *reflect_parameter_types(Handle executable);

bool class_is_record(const Class *class);

// Whether not even reflection may write the field: it is final, and static or a member of a record or hidden class.
bool field_is_trusted_final(const Field *field);
