// A handler for each operation of arithmetic.h.
#include "vm/interpreter/handlers/arithmetic.h"

#include "vm/interpreter/failures.h"

SLOW_PATH(op_divided_by_zero) {
    throw_division_by_zero(thread);
    return op_unwind;
}

// clang-format off
HANDLER_OF(move) HANDLER_OF(move2) HANDLER_OF(move3) HANDLER_OF(constant)

#define BINARY_HANDLERS(opcode, ...) static HANDLER_OF(opcode) static HANDLER_OF(opcode##_constant)
#define UNARY_HANDLER(opcode, ...) static HANDLER_OF(opcode)
BINARY_OPERATIONS(BINARY_HANDLERS) DIVISIONS(BINARY_HANDLERS) UNARY_OPERATIONS(UNARY_HANDLER)

#define BINARY_ROW(opcode, Operand, Result, expression, commutes) \
    [OP_##opcode] = {op_##opcode, op_##opcode##_constant, commutes},
#define DIVISION_ROW(opcode, ...) [OP_##opcode] = {op_##opcode, op_##opcode##_constant, false},
#define UNARY_ROW(opcode, ...) [OP_##opcode] = {op_##opcode, NULL, false},

const Arithmetic arithmetic[OPCODE_COUNT] = {
    BINARY_OPERATIONS(BINARY_ROW) DIVISIONS(DIVISION_ROW) UNARY_OPERATIONS(UNARY_ROW)
    // An int is kept sign-extended, and these three keep it so.
    [OP_IAND] = {op_LAND, op_LAND_constant, true},
    [OP_IOR] = {op_LOR, op_LOR_constant, true},
    [OP_IXOR] = {op_LXOR, op_LXOR_constant, true},
};
// clang-format on
