// The register form that methods are translated to, and the frames that run it. docs/interpreter.md explains both.
//
// A thread's interpreter stack has slots growing up from one end and Frames growing down from the other:
//
//     | locals | operands | locals | operands |  ->     free     <-  | Frame | Frame | Frame |
//                   '-- a call's arguments are the callee's first locals     top         oldest
#pragma once

#include "vm/classes/class.h"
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

// What only the slow paths need to know about an instruction.
typedef struct {
    uint16_t bci;        // The offset of the bytecode that it came from.
    uint8_t pair_member; // Which operation it is among those of handlers/pairs.c, or 0.
    uint32_t map;        // Where its reference map starts in the Code's `maps`.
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

struct Code {
    Method *method;     // NULL in the frame through which C calls Java.
    Handler *intrinsic; // Or NULL.
    size_t frame_size;  // Of its slots, in bytes.
    InstructionInfo *info;
    const uint8_t *maps;
    const CatchEntry *catches;
    ProvisionalLink *provisional_links; // One for each instruction, or NULL: see vm/interpreter/link.c.
    uint32_t instruction_count, catch_count;
    uint16_t slot_count;
    uint16_t stack_start; // The slot of the bottom of the operand stack. A synchronized method's lock is just below.
    bool checks_locking;  // See vm/interpreter/locking.h.
    uint8_t provisional_runs;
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

// Points `frame` to each of a thread's Java frames, from the newest to the oldest. The thread is the current one, or
// the world is stopped.
#define FOR_EACH_FRAME(frame, thread) \
    for (Frame *frame = frame_skip_to_java(thread, (thread)->frame); frame; frame = frame_caller(thread, frame))

// The first Java frame at or below `frame`, or NULL.
static inline Frame *frame_skip_to_java(const Thread *thread, Frame *frame) {
    while (frame < thread->stack_base && !frame->code->method) frame++;
    return frame < thread->stack_base ? frame : NULL;
}

static inline Frame *frame_caller(const Thread *thread, Frame *frame) { return frame_skip_to_java(thread, frame + 1); }
static inline Method *frame_method(const Frame *frame) { return frame->code->method; }

// The offset in the method's `bytecode`; 0 in a native method.
static inline uint32_t frame_bci(const Frame *frame) {
    return frame->code->info[frame->ip - frame->code->instructions].bci;
}

// The object in a local variable, or NULL if that holds no reference at this moment.
Object *frame_reference(const Frame *frame, uint32_t local);
