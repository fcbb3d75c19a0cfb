// The register form that methods are translated to, and the frames that run it. docs/interpreter.md explains both.
//
// A thread's interpreter stack has slots growing up from one end and Frames growing down from the other:
//
//     | locals | operands | locals | operands |  ->     free     <-  | Frame | Frame | Frame |
//                   '-- a call's arguments are the callee's first locals     top         oldest
#pragma once

#include "vm/code/operations.h"
#include "vm/objects/class.h"
#include "vm/threads/thread.h"

// By convention `a` is the slot of the result, and `b`, `c` and `d` are the slots of the operands.
struct Instruction {
    Handler *handler;
    uint16_t a, b, c, d;
    int32_t x, y;
    union {
        Slot constant;
        Class *class;
        Code *callee;
        Instruction *target;
        const void *table;
    };
};

// What the handlers' fast paths have no need of. It lies apart, so that the instructions stay dense in the cache.
typedef struct {
    _Alignas(2) Operation operation;
    uint16_t bci;        // The offset of the bytecode that it came from.
    uint32_t map : 24;   // Which of the Code's `maps` is its reference map.
    bool is_intercepted; // See vm/interpreter/binding.h.
    // The record of a field access or a call, once it is linked: the member that it names. A virtual call has the
    // method that was resolved, whatever the receiver.
    union {
        const Field *field;
        Method *method;
    };
} InstructionInfo;

// One row of the method's exception table.
typedef struct {
    uint32_t start, end; // Bytecode offsets.
    uint16_t catch_type;
    Instruction *target;
} CatchEntry;

// How an unlinked instruction runs in the one thread that is initializing the class that it needs.
typedef struct {
    const Class *initializing; // Or NULL.
    Handler *handler;
} ProvisionalLink;

typedef struct ForeignFrames ForeignFrames;

struct Code {
    Method *method; // NULL in a boundary frame: one through which C, or machine code, has called the interpreter.
    const ForeignFrames *foreign; // In the latter: see vm/stack/frames.h.
    const Intrinsic *intrinsic;   // Or NULL.
    size_t frame_size;            // Of its slots, in bytes.
    InstructionInfo *info;
    const uint8_t *maps;
    const CatchEntry *catches;
    ProvisionalLink *provisional_links; // One for each instruction, or NULL: see vm/interpreter/link.c.
    Code *traced_copy;                  // Or NULL: see code_traced_copy.
    uint32_t instruction_count, catch_count;
    uint16_t slot_count;
    uint16_t stack_start; // The slot of the bottom of the operand stack. A synchronized method's lock is just below.
    bool checks_locking;  // See vm/interpreter/locking.h.
    bool is_watched;      // See bind_watcher.
    bool is_traced_copy;
    uint8_t provisional_runs;

    // For the compiler: see vm/compiler/profile.h.
    bool prefers_bytecode;
    int32_t budget;
    Profile *profile;

    Instruction instructions[];
};

struct Frame {
    Instruction *ip; // The instruction that is running. The top frame's is only written before C code is called.
    Slot *slots;
    Code *code;
};

// Whether a frame for `code`, with these slots, has room above `top`. `margin` is what must stay free.
static inline bool frame_fits(const Frame *top, const Slot *slots, const Code *code, uintptr_t margin) {
    return (uintptr_t)slots + code->frame_size + margin <= (uintptr_t)(top - 1);
}

static inline size_t instruction_number(const Code *code, const Instruction *ip) {
    assert(ip >= code->instructions && ip < code->instructions + code->instruction_count);
    return (size_t)(ip - code->instructions);
}

static inline const InstructionInfo *instruction_info(const Code *code, const Instruction *ip) {
    return &code->info[instruction_number(code, ip)];
}

// Another thread may be linking the instruction. Its operands are in place before its operation changes.
static inline Operation instruction_operation(const Code *code, const Instruction *ip) {
    Operation operation;
    __atomic_load(&instruction_info(code, ip)->operation, &operation, __ATOMIC_ACQUIRE);
    return operation;
}

// A bit for each slot that holds a reference just before the instruction.
static inline const uint8_t *reference_map(const Code *code, const Instruction *ip) {
    return code->maps + instruction_info(code, ip)->map * (((size_t)code->slot_count + 7) / 8);
}

static inline bool map_has_reference(const uint8_t *map, uint32_t slot) { return map[slot / 8] >> (slot % 8) & 1; }

// What follows the two instructions by which a method with an intrinsic tries that first.
enum { INTRINSIC_PROLOGUE = 2 };
