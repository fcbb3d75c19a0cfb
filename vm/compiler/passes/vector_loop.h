// What a VECTOR_LOOP node does: some rounds of a simple loop, several at a time.
//
// Each step computes one of the loop's values for `lanes` neighbouring rounds. Vectors exist only inside this node. So
// the register allocator, the safepoints and deoptimisation know nothing of them, and see it as a call.
//
// The node's first input is the number of rounds, a multiple of `lanes`. It writes the lanes of each sum to the
// thread's free slots, where ordinary nodes add them up.
#pragma once

#include "vm/compiler/graph/graph.h"

enum { VECTOR_BYTES = 32, MOST_VECTOR_STEPS = 48 };

typedef struct {
    // Besides the nodes of arithmetic, these kinds have a meaning here:
    //   PARAMETER     The node's input number `input`, in each lane.
    //   COPY          The same, plus the number of the round.
    //   PHI           A sum. It starts as a PARAMETER does, and is then its operand of the round before.
    //   LOAD, STORE   Elements of the array that is `input`, from the index that is the next input.
    uint8_t kind, type, detail;
    uint8_t input;
    uint8_t operand_count, operands[4]; // The numbers of other steps.
} VectorStep;

typedef struct VectorLoop {
    uint32_t lanes, count;
    VectorStep steps[MOST_VECTOR_STEPS];
} VectorLoop;

// In the free slots, for the sum that this step is.
static inline int64_t vector_result_offset(const VectorLoop *loop, const VectorStep *sum) {
    return (sum - loop->steps) * VECTOR_BYTES;
}
