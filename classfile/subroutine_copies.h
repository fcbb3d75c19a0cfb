// What passes between the two halves of subroutine inlining: a graph of copied instructions, to be made into code.
#pragma once

#include "classfile/bytecode.h"

// The limit of a class file's own code, for bytes and for exception handlers alike.
#define TOO_LONG "Code exceeds 65535 bytes or handlers once its subroutines are inlined"

// An exception handler that covers a copy.
typedef struct Guard {
    const struct Guard *next; // One that stands earlier in the table.
    uint32_t entry;           // In the original exception table.
    const struct Copy *handler;
} Guard;

typedef struct Copy {
    const Bytecode *original;
    const struct Call *call; // The chain of subroutine calls that it runs in.
    uint32_t call_number;    // 0 in the method's own body.
    struct Copy *next;       // Where control falls through to, or NULL.
    struct Copy *target;     // Of a branch, a jsr or a ret, or a switch's default.
    struct Copy **cases;
    const Guard *guards;

    // Set while assembling.
    uint32_t start, end; // In the new code, without the goto that may lead on to `next`.
    bool near_target, near_next;
} Copy;

typedef VECTOR(Copy *) Copies;

// Orders the copies and encodes them, with their exception table. Returns NULL if that would pass LONGEST_CODE.
const MethodCode *subroutine_copies_assemble(Arena *arena, const MethodCode *original, Copies *copies);
