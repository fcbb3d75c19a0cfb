// Branches. Every loop takes one, so this is where a thread that makes no call notices a safepoint.
#pragma once

#include "vm/interpreter/handlers/handlers.h"

#define TAKE_BRANCH(to)                                                       \
    do {                                                                      \
        ip = (to);                                                            \
        if (UNLIKELY(LOAD_RELAXED(&thread->poll))) CONTINUE_IN(op_safepoint); \
        GO_TO(ip);                                                            \
    } while (0)

OPERATION(goto) { TAKE_BRANCH(ip->target); }

// clang-format off
// X(condition, its test of l and r, comparison). Each test also gives the answer for NaN that "less" would.
#define CONDITIONS(X, comparison) \
    X(EQ, l == r,    comparison) \
    X(NE, l != r,    comparison) \
    X(LT, !(l >= r), comparison) \
    X(GE, l >= r,    comparison) \
    X(GT, l > r,     comparison) \
    X(LE, !(l > r),  comparison)

#define COMPARISONS(X) \
    X(COMPARE_SLOT) X(COMPARE_CONSTANT) X(COMPARE_LENGTH) X(COUNT_TO_SLOT) X(COUNT_TO_CONSTANT) X(COUNT_TO_LENGTH) \
    X(COMPARE_FLOAT) X(COMPARE_DOUBLE)

// How each comparison gets l and r.
#define LEFT_SLOT    int64_t l = slots[ip->b].i
#define LEFT_COUNTED int64_t l = slots[ip->b].i = (int32_t)slots[ip->b].i + ip->y
#define RIGHT_LENGTH \
    if (UNLIKELY(!slots[ip->c].ref)) CONTINUE_IN(op_throw_null); \
    int64_t r = array_length(slots[ip->c].ref)

#define OPERANDS_COMPARE_SLOT      LEFT_SLOT, r = slots[ip->c].i
#define OPERANDS_COMPARE_CONSTANT  LEFT_SLOT, r = ip->x
#define OPERANDS_COMPARE_LENGTH    LEFT_SLOT; RIGHT_LENGTH
#define OPERANDS_COUNT_TO_SLOT     LEFT_COUNTED, r = slots[ip->c].i
#define OPERANDS_COUNT_TO_CONSTANT LEFT_COUNTED, r = ip->x
#define OPERANDS_COUNT_TO_LENGTH   LEFT_COUNTED; RIGHT_LENGTH
#define OPERANDS_COMPARE_FLOAT     float l = slots[ip->b].f, r = slots[ip->c].f
#define OPERANDS_COMPARE_DOUBLE    double l = slots[ip->b].d, r = slots[ip->c].d
// clang-format on

#define BRANCH_OPERATION(condition, test, comparison) \
    OPERATION(comparison##_##condition) {             \
        OPERANDS_##comparison;                        \
        if (test) TAKE_BRANCH(ip->target);            \
        THEN(then);                                   \
    }

#define BRANCH_OPERATIONS(comparison) CONDITIONS(BRANCH_OPERATION, comparison)
COMPARISONS(BRANCH_OPERATIONS)
