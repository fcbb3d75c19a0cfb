// The instruction set of the register form. In the comments, a to d stand for the slots that those operands name.
#pragma once

#include "classfile/opcodes.h"
#include "vm/interpreter/handler.h"

// ---- arithmetic.c ----

Handler op_move;     // a = b
Handler op_move2;    // a = b, c = d
Handler op_move3;    // a = b, c = d, slot x = slot y
Handler op_constant; // a = constant

typedef struct {
    Handler *on_slots;    // a = b op c, or a = op b
    Handler *on_constant; // a = b op constant, or NULL. A divisor is neither 0 nor -1.
    bool commutes;
} Arithmetic;

// For the opcodes from iadd to dcmpg, except iinc.
extern const Arithmetic arithmetic[OPCODE_COUNT];

// ---- branches.c. Each goes to `target`, and polls for a safepoint when it does. ----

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

extern Handler *const branch_handlers[COMPARISON_COUNT][CONDITION_COUNT];

Handler op_goto;

typedef struct {
    int32_t key;
    Instruction *target;
} SwitchEntry;

// On b. `table` has x entries, sorted by key, and then the default.
Handler op_table_switch, op_lookup_switch;

// ---- memory.c ----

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

// One store of op_put_fields.
typedef struct {
    uint32_t offset;
    uint16_t slot;
    uint8_t storage;
} FieldStore;

// x is a field's offset. A static field's holder is the mirror of `class`.
typedef struct {
    Handler *get_field;                        // a = b.x
    Handler *put_field, *put_volatile_field;   // b.x = c
    Handler *get_static;                       // a = x
    Handler *put_static, *put_volatile_static; // x = c
    Handler *cached_getter; // op_call_cached of a method that only returns the field at offset `constant`
    Handler *load_element;  // a = b[c]
    Handler *store_element; // b[c] = d
} StorageHandlers;

// These exist once for each variant of the barriers.
typedef struct {
    StorageHandlers of[STORAGE_COUNT];
    Handler *get_referent;  // a = b.x, for a java.lang.ref.Reference
    Handler *put_fields;    // Does the x FieldStores of `table` to b; then op_construct_object, if y is set.
    Handler *load_constant; // a = constants[x] of `class`
    Handler *load_mirror;   // a = the mirror of `class`
    Handler *load_appendix; // slot d + x = constants[y] of the running method's class; then op_call_static
} MemoryHandlers;

const MemoryHandlers *memory_handlers(void);

Handler op_array_length; // a = the length of b

// ---- objects.c ----

Handler op_new, op_new_slowly;             // a = an instance of `class`
Handler op_new_array;                      // a = an array of `class`, with length b
Handler op_new_multi_array;                // The same, with x lengths from slot b on.
Handler op_check_cast;                     // a = b, if that is a `class`
Handler op_instance_of;                    // a = whether b is a `class`
Handler op_construct_object;               // On b: Object's constructor, which makes an object finalizable.
Handler op_check_receiver;                 // On b: it is null, or implements `class`.
Handler op_check_null;                     // On b: all that is left of an inlined method with no effect.
Handler op_monitor_enter, op_monitor_exit; // On b.

// For the methods of vm/interpreter/locking.h: at their start, in place of op_monitor_exit, and before a return.
Handler op_start_locking, op_monitor_exit_checked, op_check_locking;

// ---- calls.c. The callee's locals start at d. The first two are copied from b and c, and the result goes to a. ----

Handler op_call_static;     // Calls `callee`.
Handler op_call_direct;     // The same, with a receiver.
Handler op_call_dispatched; // Calls the method with dispatch index y.
Handler op_call_cached;     // Calls `callee` if the receiver's shape id is x; else op_call_dispatched.
Handler op_call_cached_intrinsic;
Handler op_call_native; // The body of a native method: a = its result.
Handler op_linker;      // The body of invokeBasic and the linkTo methods, whose MemberName is in d.

// What follows the two instructions by which a method with an intrinsic tries that first.
enum { INTRINSIC_PROLOGUE = 2 };

Handler op_return_void, op_return_constant;
Handler *return_handler(char type); // Returns b, narrowed to the type.

// ---- control.c ----

Handler op_next, op_retry;
Handler op_link; // Resolves the names in the instruction's bytecode, and rewrites it: see vm/interpreter/link.h.
Handler op_link_unless_null; // A checkcast or instanceof of b that has met nothing but null.
Handler op_trace;            // Prints the next bytecode, and the frame by the types in `table`: see vm/traces/traces.h.
Handler op_throw;            // Throws b.
Handler op_throw_null, op_throw_again; // The second throws an exception like constants[x] of `class`.
Handler op_unwind;                     // Throws the pending exception from the thread's top frame.
Handler op_safepoint;                  // Waits for the world to run again, then runs the instruction.
Handler op_leave;                      // Returns to C.

// ---- pairs.c ----

// Until this is called, no pairs are made.
void pairs_initialize(void);

// Is called once for each instruction that has got its own handler for good. It may join that with its neighbours'.
void pairs_join(Code *code, size_t number);
