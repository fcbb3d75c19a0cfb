// Resolution: from the names in a constant pool to classes, fields, methods and objects (JVMS 5.4.3).
#pragma once

#include "vm/classes/class.h"

// An entry is resolved once. A LinkageError is remembered, and thrown again at each later attempt.
Class *resolve_class(Thread *thread, Class *from, uint32_t index);
Field *resolve_field(Thread *thread, Class *from, uint32_t index);

// The method must not be signature polymorphic.
Method *resolve_method(Thread *thread, Class *from, uint32_t index);

// Any loadable constant. Numbers come boxed.
Handle resolve_constant(Thread *thread, Class *from, uint32_t index);

// Resolves a member of `named`, with the checks of access and loader constraints for `from`; with `from` NULL there are
// none. `as_interface` says which kind of class the reference expects.
Field *resolve_field_in(Thread *thread, Class *from, Class *named, Symbol name, Symbol descriptor);
Method *resolve_method_in(Thread *thread, Class *from, Class *named, Symbol name, Symbol descriptor, bool as_interface);

// The method that invokespecial runs when `from` calls `resolved` through class `named`. `from` may be NULL.
Method *resolve_special(Thread *thread, Class *from, Class *named, Method *resolved);

// The declaration of a signature polymorphic method of MethodHandle or VarHandle (JVMS 2.9.3), or NULL.
Method *polymorphic_declaration(const Class *named, Symbol name);

// For invokeBasic and the four linkTo methods, the one with this descriptor, which the interpreter can run like any
// method. For other names, NULL.
Method *polymorphic_linker(const Method *declaration, Symbol descriptor);
