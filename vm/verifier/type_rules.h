// The verifier's types and the relations between them (JVMS 4.10.1.2).
#pragma once

#include "vm/verifier/verifier.h"

typedef struct Verifier Verifier;

// One word, so that equal types are equal numbers: a kind in the low byte, and above it what the kind needs.
// A long or a double takes two slots, of which the second is VTYPE_TOP.
typedef uint64_t VType;

typedef enum {
    VTYPE_TOP, // Nothing usable.
    VTYPE_INT,
    VTYPE_FLOAT,
    VTYPE_LONG,
    VTYPE_DOUBLE,
    VTYPE_RETURN_ADDRESS, // With the offset to return to, in the code before inlining; or 0 if paths disagree.
    VTYPE_UNINITIALIZED_THIS,
    VTYPE_UNINITIALIZED, // With the offset of its `new`.
    VTYPE_NULL,
    VTYPE_CLASS, // With the name of a class or an array.
} VTypeKind;

static inline VType vtype_make(VTypeKind kind, uint64_t detail) { return detail << 8 | kind; }
static inline VTypeKind vtype_kind(VType type) { return (VTypeKind)(type & UINT8_MAX); }
static inline uint32_t vtype_offset(VType type) { return (uint32_t)(type >> 8); }
static inline VType vtype_of_class(Symbol name) { return vtype_make(VTYPE_CLASS, (uintptr_t)name); }
static inline Symbol vtype_name(VType type) { return (Symbol)(uintptr_t)(type >> 8); }

#define VTYPE_OBJECT vtype_of_class(SYMBOL("java/lang/Object"))
#define VTYPE_THROWABLE vtype_of_class(SYMBOL("java/lang/Throwable"))

static inline bool vtype_is_wide(VType type) { return type == VTYPE_LONG || type == VTYPE_DOUBLE; }
static inline bool vtype_is_reference(VType type) { return vtype_kind(type) >= VTYPE_UNINITIALIZED_THIS; }
static inline bool vtype_is_array(VType type) { return vtype_kind(type) == VTYPE_CLASS && *vtype_name(type) == '['; }
static inline bool vtype_is_reference_array(VType type) {
    return vtype_is_array(type) && (vtype_name(type)[1] == 'L' || vtype_name(type)[1] == '[');
}

// The type of a value whose field descriptor starts at `at`. Booleans, bytes, chars and shorts are ints.
VType vtype_of_descriptor(const char *at);
static inline VType vtype_component(VType array) { return vtype_of_descriptor(vtype_name(array) + 1); }
VType vtype_array_of(Symbol component);

// For messages: as Java source writes it, such as int[] or java.lang.String.
const char *vtype_describe(VType type);

// Asks the host for a class, and leaves the verifier if that fails.
VerifierClass verifier_load(Verifier *verifier, Symbol name);

// Replaces a class by its superclass. Returns false for java.lang.Object.
bool verifier_climb(Verifier *verifier, VerifierClass *class);

// Whether a value of type `from` may be used as a `to`. This loads classes only where their names cannot tell.
bool verifier_is_assignable(Verifier *verifier, VType from, VType to);

// The most exact type that covers both, or VTYPE_TOP.
VType verifier_merge_types(Verifier *verifier, VType known, VType arriving);
