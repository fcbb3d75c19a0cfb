// Resolution: from the names in a constant pool to classes, fields, methods and objects (JVMS 5.4.3).
//
// Classes are compiled apart, so bytecode cannot hold an offset or an address. It holds the number of an entry in its
// class's *constant pool*, which spells out a name. Resolving an entry loads the class that it names, finds the member,
// and checks that access is allowed. That is done when an instruction first needs the entry, and not before: a program
// may well name a class that does not exist, in code that never runs.
#pragma once

#include "vm/objects/class.h"

// An entry is resolved once. A LinkageError is remembered, and thrown again at each later attempt.
Class *resolve_class(Thread *thread, Pool from, uint32_t index);
Field *resolve_field(Thread *thread, Pool from, uint32_t index);

// The method must not be signature polymorphic.
Method *resolve_method(Thread *thread, Pool from, uint32_t index);

// Any loadable constant. Numbers come boxed.
Handle resolve_constant(Thread *thread, Pool from, uint32_t index);

// The class of this entry if it has been resolved, else NULL. It reaches no safepoint.
Class *resolved_class(Pool from, uint32_t index);

// The field of this entry if the class itself declares it, which cannot fail; else NULL. It reaches no safepoint.
Field *resolve_own_field(Pool from, uint32_t index);

// Where a constant that is no number lies in the class's `constants`; -1 on failure.
int32_t resolve_constant_position(Thread *thread, Pool from, uint32_t index);

// Adds an object to the class's `constants`, and returns its position; -1 on failure.
int32_t class_add_constant(Thread *thread, Class *class, Handle value);
Handle class_get_constant(Thread *thread, Class *class, int32_t position); // It reaches no safepoint.

// Adds the pending exception, which stays pending unless this fails.
int32_t class_remember_exception(Thread *thread, Class *class);

// Makes `kept` live as long as `keeper`, for a class that `keeper` uses without having asked its loader.
bool class_keep(Thread *thread, Class *keeper, Class *kept);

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

// A hidden native method with the name of such a declaration, and a descriptor of its own.
Method polymorphic_instance(const Method *declaration, Symbol descriptor);
