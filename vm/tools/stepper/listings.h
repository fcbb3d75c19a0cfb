// The code in a step recording: each method's bytecode, its two register forms, and what the compiler made of it.
// The caller has the stepper's lock.
#pragma once

#include "vm/code/code.h"
#include "vm/events.h"

typedef struct {
    uint64_t id; // Its Method's address, by which the compiler's listings know it too.
    Code *code;
    char **types; // See slot_types_infer.
    unsigned compilations;
} SteppedMethod;

// `code` has a traced copy. This does nothing for a method that is known.
void listings_add_method(Code *code);

SteppedMethod *listings_find(const Code *copy);

// For VM_METHOD_COMPILED. Without room, and after a method's first few, only the fact is recorded.
void listings_add_compilation(const VmEvent *event, bool has_room);

// Records the register forms of all methods, or of those that are being unloaded. It is done last because by then
// their instructions have been linked.
void listings_finish(bool only_dead);
