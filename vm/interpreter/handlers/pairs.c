// Superinstructions (Proebsting, 1995): one handler for two instructions in a row, which saves the jump between them.
//
// Only the first instruction's handler changes. The second instruction stays as it is, with its operands, bytecode
// offset and reference map. So a branch can still lead to it, and it throws or stops for a safepoint as it would alone.
// Nor can the compiler move the second's accesses ahead of a volatile load in the first: that load's result is stored
// in a slot, which the build lets alias anything.
//
// There is a handler for every pair of the operations below. They are those that run most often in javac, H2, Rhino and
// tests/bench.
#include "vm/interpreter/binding.h"
#include "vm/interpreter/handlers/arithmetic.h"
#include "vm/interpreter/handlers/branches.h"
#include "vm/interpreter/handlers/calls.h"
#include "vm/interpreter/handlers/memory.h"
#include "vm/interpreter/handlers/objects.h"

// Most collectors load a reference as it is, and only they get pairs with such a load.
#define ACCESS(name, storage)                                                                        \
    OPERATION(name##_##storage) {                                                                    \
        name((Form){VARIANT_PLAIN_NARROW, STORAGE_##storage, then, NULL}, ip, slots, frame, thread); \
    }

static bool loads_are_plain(void) {
    return barrier_is_narrow(gc_barriers.set) && !(gc_barriers.set & BARRIER_ANY_LOAD);
}

// clang-format off
ACCESS(get_field, REFERENCE) ACCESS(get_field, WORD) ACCESS(get_field, LONG) ACCESS(get_static, REFERENCE)
ACCESS(put_field, WORD) ACCESS(put_field, LONG)
ACCESS(load_element, REFERENCE) ACCESS(load_element, BYTE) ACCESS(load_element, WORD) ACCESS(load_element, LONG)
ACCESS(store_element, BYTE) ACCESS(store_element, WORD) ACCESS(store_element, LONG)

// Each of these gives X(the operation, its own handler, ...).
#define PLAIN(X, name, ...) X(name, op_##name, __VA_ARGS__)
#define ON_SLOTS(X, opcode, ...) X(opcode, arithmetic[OP_##opcode].on_slots, __VA_ARGS__)
#define ON_CONSTANT(X, opcode, ...) X(opcode##_constant, arithmetic[OP_##opcode].on_constant, __VA_ARGS__)
#define BRANCH(X, comparison, condition, ...) \
    X(comparison##_##condition, branch_handlers[comparison][IF_##condition], __VA_ARGS__)
#define PRIMITIVE(X, name, storage, ...) X(name##_##storage, memory_handlers()->of[STORAGE_##storage].name, __VA_ARGS__)
#define REFERENCE_LOAD(X, name, ...) \
    X(name##_REFERENCE, loads_are_plain() ? memory_handlers()->of[STORAGE_REFERENCE].name : NULL, __VA_ARGS__)

// These may stand first or second.
#define FIRSTS(X, _) \
    PLAIN(X, move, _) PLAIN(X, move2, _) PLAIN(X, constant, _) \
    PLAIN(X, array_length, _) PLAIN(X, check_cast, _) PLAIN(X, new, _) \
    REFERENCE_LOAD(X, get_field, _) REFERENCE_LOAD(X, get_static, _) REFERENCE_LOAD(X, load_element, _) \
    PRIMITIVE(X, get_field, WORD, _) PRIMITIVE(X, get_field, LONG, _) \
    PRIMITIVE(X, put_field, WORD, _) PRIMITIVE(X, put_field, LONG, _) \
    PRIMITIVE(X, load_element, BYTE, _) PRIMITIVE(X, load_element, WORD, _) PRIMITIVE(X, load_element, LONG, _) \
    PRIMITIVE(X, store_element, BYTE, _) PRIMITIVE(X, store_element, WORD, _) PRIMITIVE(X, store_element, LONG, _) \
    ON_SLOTS(X, IADD, _) ON_CONSTANT(X, IADD, _) ON_SLOTS(X, ISUB, _) ON_SLOTS(X, IMUL, _) ON_CONSTANT(X, IMUL, _) \
    ON_SLOTS(X, LADD, _) ON_CONSTANT(X, LMUL, _) ON_SLOTS(X, L2I, _) \
    ON_CONSTANT(X, LAND, _) ON_SLOTS(X, LXOR, _) ON_CONSTANT(X, IUSHR, _) ON_CONSTANT(X, LUSHR, _) \
    ON_SLOTS(X, DADD, _) ON_SLOTS(X, DSUB, _) ON_SLOTS(X, DMUL, _) \
    BRANCH(X, COMPARE_CONSTANT, EQ, _) BRANCH(X, COMPARE_CONSTANT, NE, _)

// These only second.
#define LASTS(X, _) \
    BRANCH(X, COMPARE_CONSTANT, LT, _) BRANCH(X, COMPARE_CONSTANT, GE, _) \
    BRANCH(X, COMPARE_SLOT, EQ, _) BRANCH(X, COMPARE_SLOT, NE, _) \
    BRANCH(X, COMPARE_SLOT, LT, _) BRANCH(X, COMPARE_SLOT, GE, _) \
    BRANCH(X, COUNT_TO_SLOT, LT, _) BRANCH(X, COUNT_TO_CONSTANT, LT, _) BRANCH(X, COUNT_TO_LENGTH, LT, _) \
    PLAIN(X, goto, _) PLAIN(X, call_static, _) PLAIN(X, call_direct, _) PLAIN(X, call_cached, _) \
    PLAIN(X, return_void, _) X(return, return_handler('L'), _)

// A macro cannot be used inside itself. So the inner list is put off, and EXPAND comes back to it.
#define EXPAND(...) __VA_ARGS__
#define NOTHING()
#define SECONDS_LATER() SECONDS
#define SECONDS(X, first) FIRSTS(X, first) LASTS(X, first)
#define WITH_EACH_SECOND(first, handler, X) SECONDS_LATER NOTHING()()(X, first)
#define PAIRS(X) EXPAND(FIRSTS(WITH_EACH_SECOND, X))

#define NUMBER(name, ...) MEMBER_##name,
enum { NO_MEMBER, FIRSTS(NUMBER, ) LASTS(NUMBER, ) MEMBER_COUNT };

#define INLINE_HANDLER(name, ...) ALWAYS_INLINE HANDLER(last_##name) { do_##name(dispatch, ip, slots, frame, thread); }
SECONDS(INLINE_HANDLER, )

#define PAIR(second, handler, first) \
    static HANDLER(op_##first##_then_##second) { do_##first(last_##second, ip, slots, frame, thread); }
PAIRS(PAIR)

#define CELL(second, handler, first) [MEMBER_##first][MEMBER_##second] = op_##first##_then_##second,
static Handler *const pairs[MEMBER_COUNT][MEMBER_COUNT] = {PAIRS(CELL)};
// clang-format on

// Each operation's place in the table of pairs. Operations that share a handler share a place.
static uint8_t members[OPERATION_COUNT][VARIANT_COUNT];

void pairs_initialize(void) {
#define HANDLER_CELL(name, handler, ...) [MEMBER_##name] = (handler),
    Handler *const handlers[MEMBER_COUNT] = {SECONDS(HANDLER_CELL, )};
    for (size_t kind = 0; kind < OPERATION_COUNT; kind++) {
        for (size_t variant = 0; variant < VARIANT_COUNT; variant++) {
            Handler *handler = operation_handlers[kind][variant];
            for (size_t member = 0; handler && member < MEMBER_COUNT; member++)
                if (handlers[member] == handler) members[kind][variant] = (uint8_t)member;
        }
    }
}

Handler *pair_handler(Operation first, Operation second) {
    return pairs[members[first.kind][first.variant]][members[second.kind][second.variant]];
}
