// A java.lang.invoke.MemberName is the JDK's name for a method or a field. Resolving one stores the VM's own record in
// its vmTarget, where the interpreter finds it.
#pragma once

#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

// The bits of its `flags`, above the member's modifiers.
enum {
    MEMBER_IS_METHOD = 0x10000,
    MEMBER_IS_CONSTRUCTOR = 0x20000,
    MEMBER_IS_FIELD = 0x40000,
    MEMBER_CALLER_SENSITIVE = 0x100000,
    MEMBER_TRUSTED_FINAL = 0x200000,
    MEMBER_HIDDEN = 0x400000,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 0xF,
};

static inline ReferenceKind member_flags_kind(int32_t flags) { return flags >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK; }

// The Method or the Field; NULL if the name is not resolved.
static inline void *member_name_target(Handle member_name) {
    return FIELD_AT(void *, handle_get(member_name), known_field.MemberName_vmTarget);
}

// Where a linker finds its target. The last argument of linkToNative is no MemberName, but a NativeEntryPoint.
static inline uint32_t linker_target_offset(LinkerKind kind) {
    return kind == LINKER_TO_NATIVE ? known_field.NativeEntryPoint_downcallStubAddress
                                    : known_field.MemberName_vmTarget;
}

static inline bool linker_has_receiver(LinkerKind kind) { return kind != LINKER_TO_STATIC && kind != LINKER_TO_NATIVE; }

// With `dispatch`, a method that can be overridden is chosen by its receiver; without, exactly this one is meant.
int32_t member_flags_of_method(const Method *method, bool dispatch);

// A new java.lang.invoke.ResolvedMethodName.
Handle resolved_method_name_new(Thread *thread, Method *method);

// These fill in the class, the flags and the target. The JDK asks for the name and the type when it needs them.
bool member_name_set_method(Thread *thread, Handle member_name, Method *method, bool dispatch);
void member_name_set_field(Thread *thread, Handle member_name, Field *field, bool is_setter);

// Looks up the class, name and type that it holds. With a `caller`, a method is checked as for that class's bytecode;
// the JDK checks fields itself. A public lookup imposes no loader constraints.
bool member_name_resolve(Thread *thread, Handle member_name, Class *caller, bool is_public_lookup);

// Fills in what is still null of a resolved member's class, name and type.
bool member_name_expand(Thread *thread, Handle member_name);

// A method or field as a method handle names it.
typedef struct {
    ReferenceKind kind;
    Class *named;
    Symbol name, descriptor;
} MemberReference;

// Reads a CONSTANT_MethodHandle, and resolves the class that it names.
bool member_read_constant(Thread *thread, Pool from, uint32_t index, MemberReference *reference);

// What the bytecode of the same kind would resolve to, in `caller`, which may be NULL.
Method *member_resolve_method(Thread *thread, Class *caller, const MemberReference *reference);

// The class that the JDK takes to declare the method. For a virtual call that resolves to an interface's method, that
// is the class which inherits it.
Class *member_holder(const MemberReference *reference, const Method *method);
