// Moves, arithmetic and conversions. The build makes signed overflow wrap around, as Java's does.
#pragma once

#include <math.h>

#include "vm/interpreter/handlers/handlers.h"

Handler op_divided_by_zero;

OPERATION(move) {
    slots[ip->a] = slots[ip->b];
    THEN(then);
}

OPERATION(move2) {
    slots[ip->a] = slots[ip->b];
    slots[ip->c] = slots[ip->d];
    THEN(then);
}

OPERATION(move3) {
    slots[ip->a] = slots[ip->b];
    slots[ip->c] = slots[ip->d];
    slots[ip->x] = slots[ip->y];
    THEN(then);
}

OPERATION(constant) {
    slots[ip->a] = ip->constant;
    THEN(then);
}

// Each Java type's C type, and the ways out of and into a slot.
typedef int32_t Int;
typedef int64_t Long;
typedef float Float;
typedef double Double;

ALWAYS_INLINE Int read_Int(const Slot *slot) { return (Int)slot->i; }
ALWAYS_INLINE Long read_Long(const Slot *slot) { return slot->i; }
ALWAYS_INLINE Float read_Float(const Slot *slot) { return slot->f; }
ALWAYS_INLINE Double read_Double(const Slot *slot) { return slot->d; }
ALWAYS_INLINE void write_Int(Slot *slot, Int value) { slot->i = value; }
ALWAYS_INLINE void write_Long(Slot *slot, Long value) { slot->i = value; }
ALWAYS_INLINE void write_Float(Slot *slot, Float value) { *slot = slot_of_float(value); }
ALWAYS_INLINE void write_Double(Slot *slot, Double value) { slot->d = value; }

// Java saturates where C leaves the result undefined, and makes NaN zero.
ALWAYS_INLINE Int to_int(double v) {
    return LIKELY(fabs(v) < 0x1p31) ? (Int)v : v > 0 ? INT32_MAX : v < 0 ? INT32_MIN : 0;
}
ALWAYS_INLINE Long to_long(double v) {
    return LIKELY(fabs(v) < 0x1p63) ? (Long)v : v > 0 ? INT64_MAX : v < 0 ? INT64_MIN : 0;
}

// clang-format off
// X(opcode, operand type, result type, expression in l and r, commutes)
#define BINARY_OPERATIONS(X) \
    X(IADD,  Int,    Int,    l + r, true) \
    X(LADD,  Long,   Long,   l + r, true) \
    X(FADD,  Float,  Float,  l + r, true) \
    X(DADD,  Double, Double, l + r, true) \
    X(ISUB,  Int,    Int,    l - r, false) \
    X(LSUB,  Long,   Long,   l - r, false) \
    X(FSUB,  Float,  Float,  l - r, false) \
    X(DSUB,  Double, Double, l - r, false) \
    X(IMUL,  Int,    Int,    l * r, true) \
    X(LMUL,  Long,   Long,   l * r, true) \
    X(FMUL,  Float,  Float,  l * r, true) \
    X(DMUL,  Double, Double, l * r, true) \
    X(FDIV,  Float,  Float,  l / r, false) \
    X(DDIV,  Double, Double, l / r, false) \
    X(FREM,  Float,  Float,  fmodf(l, r), false) \
    X(DREM,  Double, Double, fmod(l, r), false) \
    X(ISHL,  Int,    Int,    (Int)((uint32_t)l << (r & 31)), false) \
    X(LSHL,  Long,   Long,   (Long)((uint64_t)l << (r & 63)), false) \
    X(ISHR,  Int,    Int,    l >> (r & 31), false) \
    X(LSHR,  Long,   Long,   l >> (r & 63), false) \
    X(IUSHR, Int,    Int,    (Int)((uint32_t)l >> (r & 31)), false) \
    X(LUSHR, Long,   Long,   (Long)((uint64_t)l >> (r & 63)), false) \
    X(LAND,  Long,   Long,   l & r, true) \
    X(LOR,   Long,   Long,   l | r, true) \
    X(LXOR,  Long,   Long,   l ^ r, true) \
    X(LCMP,  Long,   Int,    (l > r) - (l < r), false) \
    X(FCMPL, Float,  Int,    (l > r) - !(l >= r), false) \
    X(FCMPG, Float,  Int,    !(l <= r) - (l < r), false) \
    X(DCMPL, Double, Int,    (l > r) - !(l >= r), false) \
    X(DCMPG, Double, Int,    !(l <= r) - (l < r), false)

// X(opcode, type, expression, its value for a divisor of -1, where the processor would trap on the smallest dividend)
#define DIVISIONS(X) \
    X(IDIV, Int,  l / r, -l) \
    X(LDIV, Long, l / r, -l) \
    X(IREM, Int,  l % r, 0) \
    X(LREM, Long, l % r, 0)

// X(opcode, operand type, result type, expression in v)
#define UNARY_OPERATIONS(X) \
    X(INEG, Int,    Int,    -v) \
    X(LNEG, Long,   Long,   -v) \
    X(FNEG, Float,  Float,  -v) \
    X(DNEG, Double, Double, -v) \
    X(I2L,  Int,    Long,   v) \
    X(I2F,  Int,    Float,  (Float)v) \
    X(I2D,  Int,    Double, v) \
    X(L2I,  Long,   Int,    (Int)v) \
    X(L2F,  Long,   Float,  (Float)v) \
    X(L2D,  Long,   Double, (Double)v) \
    X(F2I,  Float,  Int,    to_int(v)) \
    X(F2L,  Float,  Long,   to_long(v)) \
    X(F2D,  Float,  Double, v) \
    X(D2I,  Double, Int,    to_int(v)) \
    X(D2L,  Double, Long,   to_long(v)) \
    X(D2F,  Double, Float,  (Float)v) \
    X(I2B,  Int,    Int,    (int8_t)v) \
    X(I2C,  Int,    Int,    (uint16_t)v) \
    X(I2S,  Int,    Int,    (int16_t)v)
// clang-format on

#define BINARY_OPERATION(name, Operand, Result, right, expression)            \
    OPERATION(name) {                                                         \
        Operand l = read_##Operand(&slots[ip->b]), r = read_##Operand(right); \
        write_##Result(&slots[ip->a], expression);                            \
        THEN(then);                                                           \
    }

#define X(opcode, Operand, Result, expression, commutes)                 \
    BINARY_OPERATION(opcode, Operand, Result, &slots[ip->c], expression) \
    BINARY_OPERATION(opcode##_constant, Operand, Result, &ip->constant, expression)
BINARY_OPERATIONS(X)
#undef X

#define X(opcode, Type, expression, by_minus_one)                                       \
    OPERATION(opcode) {                                                                 \
        Type l = read_##Type(&slots[ip->b]), r = read_##Type(&slots[ip->c]);            \
        if (UNLIKELY(r == 0)) CONTINUE_IN(op_divided_by_zero);                          \
        write_##Type(&slots[ip->a], UNLIKELY(r == -1) ? (by_minus_one) : (expression)); \
        THEN(then);                                                                     \
    }                                                                                   \
    BINARY_OPERATION(opcode##_constant, Type, Type, &ip->constant, expression)
DIVISIONS(X)
#undef X

#define X(opcode, Operand, Result, expression)     \
    OPERATION(opcode) {                            \
        Operand v = read_##Operand(&slots[ip->b]); \
        write_##Result(&slots[ip->a], expression); \
        THEN(then);                                \
    }
UNARY_OPERATIONS(X)
#undef X
