// All that the rest of the compiler knows of the processor. A port is another folder with this header.
//
// Compiled frames lie on the thread's Java stack, among the interpreter's Frames, and not on C's. While compiled code
// runs the processor's stack pointer points there, so calls and returns are the processor's own. It goes back to C's
// stack for each call of a C function, and whenever the interpreter takes over.
//
//     newer  |  Frame of the interpreter    |
//            |  Frame of no method          |  A boundary: compiled code has called the interpreter, or C.
//            |  (saved registers)           |  Only if it has called the runtime.
//            |  return address              |  Leads to the Site that describes the frame below.
//            |  slots of a compiled frame   |
//            |  return address              |
//            |  slots of a compiled frame   |
//            |  return address              |  Of the stub that returns to the interpreter.
//     older  |  Frame of the interpreter    |
//
// No frame points to another and no register survives a call, so frames can be walked, replaced or moved one by one.
//
// Arguments are passed as the Slots that would be the callee's locals: the first in registers, and the rest at the
// thread's free_slots. The result is a Slot too. So the ways between the two kinds of code need know no signature.
#pragma once

#include <signal.h>

#include "vm/compiler/graph/graph.h"

// A register, or from FIRST_SLOT on a slot of the frame.
typedef int16_t Location;
typedef uint32_t RegisterSet;

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, XMM0, XMM15 = XMM0 + 15 };
enum { NOWHERE = -1, REGISTER_COUNT = 32, FIRST_SLOT = REGISTER_COUNT, MOST_FRAME_SLOTS = 1000 };

// RAX, RDX and XMM15 are scratch registers, which any node's code may use. R15 holds the Thread.
static inline RegisterSet allocatable_registers(Type type) {
    return type_is_real(type) ? 0x7FFF0000U : 0x7FFFU & ~(1U << RAX | 1U << RDX | 1U << RSP);
}

#define PRESERVED_BY_C (1U << RBX | 1U << RBP | 1U << R12 | 1U << R13 | 1U << R14)

enum { ARGUMENT_REGISTER_COUNT = 8 };
static const Location argument_registers[ARGUMENT_REGISTER_COUNT] = {RSI, RDI, RCX, R8, R9, R10, R11, RBX};

// ---- What nodes need. ----

// Finds out what the processor can do, and writes the stubs. The code cache is open.
void target_initialize(void);

bool target_supports(NodeKind kind);
bool target_updates_references(void);

// Whether a node has a form that works on a vector of values, and whether a whole loop of them finds enough registers.
bool target_vectorizes(const Node *node);
bool target_fits_vector_loop(const struct VectorLoop *loop);

// Whether the constant that is this input can be part of the node's code.
bool target_takes_constant(const Node *node, uint32_t input);

// Whether the node moves its inputs to places of its own, and so does not need them in registers.
bool target_moves_inputs(const Node *node);

typedef enum { CALL_NONE, CALL_C, CALL_JAVA, CALL_KIND_COUNT } CallKind;
CallKind target_call_kind(const Node *node);

// ---- Frames. Each is known by the place of the return address that points into its code. ----

typedef const uint8_t **MachineFrame;

enum { SAVED_REGISTER_BYTES = REGISTER_COUNT * sizeof(Slot), RESULT_REGISTER = RAX, SECOND_OPERAND_REGISTER = RDX };

// A register is there only if the frame has called the runtime.
static inline Slot *machine_frame_place(MachineFrame frame, Location location) {
    return location < FIRST_SLOT ? (Slot *)frame - 1 - location : (Slot *)frame + 1 + (location - FIRST_SLOT);
}

static inline MachineFrame machine_frame_caller(MachineFrame frame, uint32_t slot_count) {
    return frame + 1 + slot_count;
}

// Behind each call is an instruction of eight bytes that does nothing, and whose last three hold the Site's number.
// Discarding code turns its first five into a call of `stubs.deoptimize`, so a frame leaves as soon as it is returned
// to.
enum { MARKER_SIZE = 8, CALL_SIZE = 5 };

static inline uint32_t site_number_at(const uint8_t *return_address) {
    return *(const uint32_t *)(return_address + 4) >> 8;
}
void target_patch_site(const uint8_t *return_address);

// ---- The stubs. ----

typedef struct {
    // Handlers that start machine code, given in place of `ip`, for the top Frame. That Frame goes. The second is for a
    // method without a result.
    Handler *enter[2];
    const uint8_t *returns[2]; // The return addresses that those leave.
    Handler *resume;           // Returns from a boundary Frame to the compiled frame below it.
    const uint8_t *interpret;  // The entry of a method that has no machine code.
    const uint8_t *deoptimize;
} Stubs;

extern Stubs stubs;

// For the holder of code_lock. Gives a native method an entry of its own, if the code cache has room.
void target_write_native_stub(Method *method);

// ---- Machine code. ----

typedef struct MachineCode MachineCode;
MachineCode *target_emit(Graph *graph);

// Copies the code to its place. Each constant object has its cell by then.
void target_place(const MachineCode *machine, const uint8_t *address);

// Prints the code with the source lines that it came from.
void target_print(FILE *out, const MachineCode *machine, const uint8_t *address, bool with_origins);

static inline const uint8_t **target_interrupted_at(ucontext_t *context) {
    return (const uint8_t **)&context->uc_mcontext.gregs[REG_RIP];
}

// The frame as it would be known if the interrupted code had made a call at this moment.
static inline MachineFrame target_interrupted_frame(const ucontext_t *context, uint32_t missing_slots) {
    return (MachineFrame)context->uc_mcontext.gregs[REG_RSP] - 1 - missing_slots;
}
