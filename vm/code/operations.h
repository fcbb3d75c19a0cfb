// The instruction table: one row for each operation of the register form.
//
// An instruction's operation says what it means. Its handler only says how the interpreter runs it at the moment, which
// may be together with its neighbour, or by way of a counter. So whatever reads code (the translator, traces, a
// compiler) looks at the operation, and finds here which operands it uses and where control goes next.
#pragma once

#include "classfile/opcodes.h"
#include "vm/types.h"

// What an operation does with its operands, and with control.
enum {
    WRITES_A = 1 << 0,
    READS_B = 1 << 1,
    READS_C = 1 << 2,
    READS_D = 1 << 3,
    CALLS = 1 << 4, // The callee's locals start at d. The first two are copied from b and c. Any result goes to a.
    HAS_CONSTANT = 1 << 5,
    HAS_CLASS = 1 << 6,
    HAS_CALLEE = 1 << 7,
    HAS_TARGET = 1 << 8,
    THROWS = 1 << 9,
    ENDS = 1 << 10, // Control does not go on to the next instruction.
};

// What tells the variants of one operation apart.
typedef enum { BY_NOTHING, BY_OPCODE, BY_TEST, BY_TYPE } VariantKind;

// X(name, variants, operands and effects). In the comments, a to d stand for the slots that those operands name, and
// x is a field's offset unless it is said otherwise. A static field's holder is the mirror of `class`.
// clang-format off
#define OPERATIONS(X) \
    X(MOVE,                BY_NOTHING, WRITES_A | READS_B)                    /* a = b */ \
    X(MOVE2,               BY_NOTHING, WRITES_A | READS_B | READS_D)          /* then c = d */ \
    X(MOVE3,               BY_NOTHING, WRITES_A | READS_B | READS_D)          /* then slot x = slot y */ \
    X(CONSTANT,            BY_TYPE,    WRITES_A | HAS_CONSTANT) \
    X(UNARY,               BY_OPCODE,  WRITES_A | READS_B)                    /* a = op b */ \
    X(BINARY,              BY_OPCODE,  WRITES_A | READS_B | READS_C | THROWS) /* a = b op c */ \
    X(BINARY_CONSTANT,     BY_OPCODE,  WRITES_A | READS_B | HAS_CONSTANT)     /* A divisor is neither 0 nor -1. */ \
    /* Each jump polls for a safepoint. A switch's `table` has x entries, sorted by key, and then the default. */ \
    X(BRANCH,              BY_TEST,    READS_B | READS_C | HAS_TARGET | THROWS) \
    X(GOTO,                BY_NOTHING, HAS_TARGET | ENDS) \
    X(TABLE_SWITCH,        BY_NOTHING, READS_B | ENDS)                        /* The keys count up from y. */ \
    X(LOOKUP_SWITCH,       BY_NOTHING, READS_B | ENDS) \
    X(GET_FIELD,           BY_TYPE,    WRITES_A | READS_B | THROWS)           /* a = b.x */ \
    X(PUT_FIELD,           BY_TYPE,    READS_B | READS_C | THROWS)            /* b.x = c */ \
    X(PUT_VOLATILE_FIELD,  BY_TYPE,    READS_B | READS_C | THROWS) \
    X(GET_STATIC,          BY_TYPE,    WRITES_A | HAS_CLASS)                  /* a = x */ \
    X(PUT_STATIC,          BY_TYPE,    READS_C | HAS_CLASS)                   /* x = c */ \
    X(PUT_VOLATILE_STATIC, BY_TYPE,    READS_C | HAS_CLASS) \
    X(GET_REFERENT,        BY_NOTHING, WRITES_A | READS_B | THROWS)           /* Of a java.lang.ref.Reference. */ \
    /* Does the x FieldStores of `table` to b; then CONSTRUCT_OBJECT, if y is set. */ \
    X(PUT_FIELDS,          BY_NOTHING, CALLS | THROWS) \
    X(LOAD_ELEMENT,        BY_TYPE,    WRITES_A | READS_B | READS_C | THROWS) /* a = b[c] */ \
    X(STORE_ELEMENT,       BY_TYPE,    READS_B | READS_C | READS_D | THROWS)  /* b[c] = d */ \
    X(ARRAY_LENGTH,        BY_NOTHING, WRITES_A | READS_B | THROWS) \
    X(LOAD_CONSTANT,       BY_NOTHING, WRITES_A | HAS_CLASS)                  /* a = constants[x] of `class` */ \
    X(LOAD_MIRROR,         BY_NOTHING, WRITES_A | HAS_CLASS) \
    X(NEW,                 BY_NOTHING, WRITES_A | HAS_CLASS | THROWS) \
    X(NEW_SLOWLY,          BY_NOTHING, WRITES_A | HAS_CLASS | THROWS) \
    X(NEW_ARRAY,           BY_NOTHING, WRITES_A | READS_B | HAS_CLASS | THROWS) /* b is the length. */ \
    X(NEW_MULTI_ARRAY,     BY_NOTHING, WRITES_A | READS_B | HAS_CLASS | THROWS) /* x lengths, from slot b on. */ \
    X(CHECK_CAST,          BY_NOTHING, WRITES_A | READS_B | HAS_CLASS | THROWS) \
    X(INSTANCE_OF,         BY_NOTHING, WRITES_A | READS_B | HAS_CLASS) \
    X(CONSTRUCT_OBJECT,    BY_NOTHING, READS_B | THROWS)  /* Object's constructor, which makes b finalizable. */ \
    X(CHECK_RECEIVER,      BY_NOTHING, READS_B | HAS_CLASS | THROWS)          /* b is null, or implements `class`. */ \
    X(CHECK_NULL,          BY_NOTHING, READS_B | THROWS)  /* All that is left of an inlined method with no effect. */ \
    X(MONITOR_ENTER,       BY_NOTHING, READS_B | THROWS) \
    X(MONITOR_EXIT,        BY_NOTHING, READS_B | THROWS) \
    /* For the methods of locking.h: at their start, in place of MONITOR_EXIT, and before a return. */ \
    X(START_LOCKING,       BY_NOTHING, 0) \
    X(MONITOR_EXIT_CHECKED, BY_NOTHING, READS_B | THROWS) \
    X(CHECK_LOCKING,       BY_NOTHING, THROWS) \
    X(CALL_STATIC,         BY_NOTHING, CALLS | HAS_CALLEE | THROWS) \
    X(CALL_DIRECT,         BY_NOTHING, CALLS | HAS_CALLEE | THROWS)           /* The same, with a receiver. */ \
    X(CALL_INTRINSIC,      BY_NOTHING, CALLS | HAS_CALLEE | THROWS)           /* Tries the callee's intrinsic first. */ \
    /* Slot d + x = constants[y] of the running method's class; then CALL_STATIC. */ \
    X(LOAD_APPENDIX,       BY_NOTHING, CALLS | HAS_CALLEE | THROWS) \
    /* Virtual calls, of the method with dispatch index y. Each has an inline cache for the shape id x. */ \
    X(CALL_CACHED,         BY_NOTHING, CALLS | HAS_CALLEE | THROWS) \
    X(CALL_CACHED_INTRINSIC, BY_NOTHING, CALLS | HAS_CALLEE | THROWS) \
    X(CACHED_GETTER,       BY_TYPE,    CALLS | HAS_CONSTANT | THROWS) /* It returns the field at offset `constant`. */ \
    X(CALL_NATIVE,         BY_NOTHING, WRITES_A | THROWS)                     /* The body of a native method. */ \
    X(LINKER,              BY_NOTHING, READS_D | THROWS | ENDS) /* That of invokeBasic and the linkTo methods. */ \
    /* The bodies of the native methods that mount and unmount continuations. */ \
    X(ENTER_CONTINUATION,  BY_NOTHING, THROWS) \
    X(LEAVE_CONTINUATION,  BY_NOTHING, 0) \
    X(YIELD,               BY_NOTHING, WRITES_A | THROWS) \
    X(WAIT_UNMOUNTED,      BY_NOTHING, THROWS) /* Goes on x instructions later, or with the next if it cannot unmount. */ \
    X(END_WAIT,            BY_NOTHING, THROWS) \
    X(RETURN,              BY_TYPE,    READS_B | ENDS)                        /* Narrows b to the type. */ \
    X(RETURN_CONSTANT,     BY_NOTHING, HAS_CONSTANT | ENDS) \
    X(RETURN_VOID,         BY_NOTHING, ENDS) \
    X(THROW,               BY_NOTHING, READS_B | THROWS | ENDS) \
    X(THROW_NULL,          BY_NOTHING, THROWS | ENDS) \
    X(THROW_AGAIN,         BY_NOTHING, HAS_CLASS | THROWS | ENDS) /* An exception like constants[x] of `class`. */ \
    /* It has not run yet, and will become one of the others: see link.h. Its bytecode says what it reads. */ \
    X(LINK,                BY_NOTHING, THROWS) \
    X(LINK_UNLESS_NULL,    BY_NOTHING, WRITES_A | READS_B | THROWS) /* A type test that has met nothing but null. */ \
    X(TRACE,               BY_NOTHING, 0) /* Announces the next bytecode, in code that is traced. */ \
    /* Does nothing, for a debugger to intercept. It stands for the LocationKind x, with y slots on the operand stack. */ \
    X(LOCATION,            BY_NOTHING, 0)

typedef enum {
    DO_NOTHING, // Not an operation: what a function returns in place of one when it has thrown.
#define X(name, ...) DO_##name,
    OPERATIONS(X)
#undef X
    OPERATION_COUNT
} OperationKind;
// clang-format on

enum { VARIANT_COUNT = 64 };

typedef struct {
    uint8_t kind; // An OperationKind.
    uint8_t variant;
} Operation;

#define DO(name) ((Operation){DO_##name, 0})

typedef struct {
    const char *name;
    VariantKind variants;
    unsigned traits;
} OperationRow;

extern const OperationRow operation_table[OPERATION_COUNT];

static inline bool operation_has(Operation operation, unsigned traits) {
    return operation_table[operation.kind].traits & traits;
}

static inline bool operation_equals(Operation a, Operation b) { return a.kind == b.kind && a.variant == b.variant; }

// As traces show it: "iadd_constant", "compare_slot_lt". To be freed.
char *operation_name(Operation operation);

// ---- BY_OPCODE: the bytecodes from iadd to dcmpg, except iinc. ----

static inline Operation operation_by_opcode(OperationKind kind, Opcode opcode) {
    assert(opcode >= OP_IADD && opcode <= OP_DCMPG);
    return (Operation){kind, (uint8_t)(opcode - OP_IADD)};
}

static inline Opcode operation_opcode(Operation operation) { return OP_IADD + operation.variant; }

// ---- BY_TYPE: the type's letter in descriptors, with L for every reference. ----

#define TYPE_LETTERS "ZBCSIFJDL"

static inline Operation operation_by_type(OperationKind kind, char type) {
    static const uint8_t variants[] = {
        ['B'] = 1, ['C'] = 2, ['S'] = 3, ['I'] = 4, ['F'] = 5, ['J'] = 6, ['D'] = 7, ['L'] = 8, ['['] = 8};
    assert(type != 'V');
    return (Operation){kind, variants[(uint8_t)type]};
}

static inline char operation_type(Operation operation) { return TYPE_LETTERS[operation.variant]; }

// ---- BY_TEST: what a branch compares, and how. ----

// In the order of the opcodes, so that condition ^ 1 is the opposite one.
typedef enum { IF_EQ, IF_NE, IF_LT, IF_GE, IF_GT, IF_LE, CONDITION_COUNT } Condition;

typedef enum {
    COMPARE_SLOT,     // b with c: ints, longs or references
    COMPARE_CONSTANT, // b with x
    COMPARE_LENGTH,   // b with the length of array c
    COUNT_TO_SLOT,    // The same three, after b += y: the end of a counted loop.
    COUNT_TO_CONSTANT,
    COUNT_TO_LENGTH,
    COMPARE_FLOAT, // b with c, where NaN counts as less
    COMPARE_DOUBLE,
    COMPARISON_COUNT,
} Comparison;

static inline Operation operation_by_test(Comparison comparison, Condition condition) {
    return (Operation){DO_BRANCH, (uint8_t)(comparison * CONDITION_COUNT + condition)};
}

static inline Comparison operation_comparison(Operation operation) { return operation.variant / CONDITION_COUNT; }
static inline Condition operation_condition(Operation operation) { return operation.variant % CONDITION_COUNT; }

// Where DO_LOCATION stands, if options.is_debuggable: before each bytecode, at a method's start once it has its lock,
// and behind the call of a native one.
typedef enum { BEFORE_BYTECODE, AT_ENTRY, AT_NATIVE_EXIT } LocationKind;

// ---- What `table` points to. ----

typedef struct {
    int32_t key;
    Instruction *target;
} SwitchEntry;

// How a value lies in the heap.
#define STORAGES(X, ...)    \
    X(BOOLEAN, __VA_ARGS__) \
    X(BYTE, __VA_ARGS__)    \
    X(CHAR, __VA_ARGS__) X(SHORT, __VA_ARGS__) X(WORD, __VA_ARGS__) X(LONG, __VA_ARGS__) X(REFERENCE, __VA_ARGS__)

typedef enum {
#define X(storage, ...) STORAGE_##storage,
    STORAGES(X, )
#undef X
        STORAGE_COUNT
} Storage;

Storage storage_of(char type);

typedef struct {
    uint32_t offset;
    uint16_t slot;
    uint8_t storage;
    const Field *field;
} FieldStore;
