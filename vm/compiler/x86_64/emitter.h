// From nodes to machine code, shared by the emit files.
//
// A node's inputs are in registers, or are constants that target_takes_constant has accepted. Its result may have the
// same register as an input, so the code writes it last. An int in a register has zeros in the upper half, which lets
// it serve as an index.
//
// What is rare goes to a side path behind the method's main code, which keeps that dense.
#pragma once

#include "vm/compiler/registers/allocation.h"
#include "vm/compiler/runtime/runtime.h"
#include "vm/compiler/runtime/sites.h"
#include "vm/compiler/x86_64/assembler.h"

typedef struct Emitter Emitter;
typedef struct SidePath SidePath;

struct SidePath {
    void (*emit)(Emitter *e, const SidePath *path);
    Node *node;
    Label *entry, *back;
    Operand operand; // For `emit` to use as it likes.
    Location reg;
};

typedef struct {
    Label *label;
    int64_t bits;
} Literal;

typedef struct {
    uint32_t offset;
    const Origin *origin; // Or NULL.
} SourceMark;

// The instruction that has computed this value has also compared it with zero. That holds while the code ends here.
typedef struct {
    const Node *value;
    uint32_t offset;
} ZeroFlag;

struct Emitter {
    Assembler as;
    Graph *graph;
    const Allocation *allocation;
    Node *node;
    Label **block_labels; // By number.
    LIST(SidePath *) side_paths;
    LIST(Literal) literals;
    LIST(SourceMark) source;
    ZeroFlag zero_flag;
    uint32_t instructions_end;
    MachineCode *machine;
};

typedef struct {
    bool bmi2, lzcnt, fma, avx2;
} Features;

extern Features features;
void detect_features(void);

// Stubs that keep all registers. They take their operands in RAX and RDX, and leave the result in RAX.
typedef struct {
    const uint8_t *runtime[RUNTIME_CALL_COUNT];                      // At a safepoint.
    const uint8_t *load_barrier, *weak_load_barrier, *store_barrier; // These take a BarrierSet and a slot.
    const uint8_t *search_supertypes;
} Helpers;

extern Helpers helpers;

// ---- emit.c ----

static inline uint32_t node_position(const Emitter *e) { return e->allocation->positions[e->node->id]; }

// Of the present node. The first is NOWHERE for a constant.
Location input_at(const Emitter *e, uint32_t input);
Location result_at(const Emitter *e);

static inline X86Opcode width_of(Type type) { return type == TYPE_INT || type == TYPE_FLOAT ? 0 : WIDE; }

// Sixteen bytes of memory that start with these bits.
Operand literal(Emitter *e, int64_t bits);

// A path that `emit` will write. Unless that leaves for good, it ends by jumping to `back`, which the caller binds.
SidePath *side_path(Emitter *e, void (*emit)(Emitter *e, const SidePath *path));

// Compares the present node's first two inputs, and returns the condition under which they pass its test.
ConditionCode emit_test(Emitter *e);

// A path on which the present node leaves for the interpreter.
Label *exit_label(Emitter *e);

// ---- emit_moves.c ----

Operand operand_at(Location location);

// All 64 bits, between any two locations. It may use RAX, and leaves the flags alone.
void emit_move(Emitter *e, Location to, Location from);

// The same for a node's value; `from` is NOWHERE if it is a constant.
void emit_move_of(Emitter *e, Location to, Location from, const Node *node);
static inline void emit_input_to(Emitter *e, Location to, uint32_t input) {
    emit_move_of(e, to, input_at(e, input), e->node->inputs[input]);
}

// Does all at once. It uses RDX too.
void emit_moves(Emitter *e, MoveList moves);

// ---- emit_arithmetic.c, emit_memory.c, emit_objects.c and emit_calls.c: each has the code for some kinds of node.
// ----

void emit_arithmetic(Emitter *e);
void emit_access(Emitter *e);
void emit_load_object(Emitter *e);
void emit_allocation(Emitter *e);
void emit_lock(Emitter *e);
void emit_unlock(Emitter *e);
void emit_subtype_test(Emitter *e);
void emit_find_method(Emitter *e);
void emit_vector_loop(Emitter *e);

void emit_prologue(Emitter *e);
void emit_epilogue(Emitter *e);
void emit_java_call(Emitter *e);
void emit_intrinsic(Emitter *e);
void emit_intrinsic_result(Emitter *e);

// Writes inputs to the thread's free slots, whose address it leaves in RDX.
void emit_store_inputs(Emitter *e, uint32_t first_input, uint32_t first_slot);

// Calls a function on C's stack. Its arguments are in place.
void emit_c_call(Emitter *e, const void *function);

// Calls the runtime with RAX and RDX, and describes the present node's frame.
void emit_runtime_call(Emitter *e, RuntimeCall call);
