// The handlers of the operations in vm/code/operations.h, which says what each does.
#pragma once

#include "vm/interpreter/handler.h"

// X(operation, handler), for those that have one handler whatever the collector.
// clang-format off
#define SIMPLE_HANDLERS(X) \
    X(MOVE, op_move) X(MOVE2, op_move2) X(MOVE3, op_move3) \
    X(GOTO, op_goto) X(TABLE_SWITCH, op_table_switch) X(LOOKUP_SWITCH, op_lookup_switch) \
    X(ARRAY_LENGTH, op_array_length) X(NEW, op_new) X(NEW_SLOWLY, op_new_slowly) X(NEW_ARRAY, op_new_array) \
    X(NEW_MULTI_ARRAY, op_new_multi_array) X(CHECK_CAST, op_check_cast) X(INSTANCE_OF, op_instance_of) \
    X(CONSTRUCT_OBJECT, op_construct_object) X(CHECK_RECEIVER, op_check_receiver) X(CHECK_NULL, op_check_null) \
    X(MONITOR_ENTER, op_monitor_enter) X(MONITOR_EXIT, op_monitor_exit) X(START_LOCKING, op_start_locking) \
    X(MONITOR_EXIT_CHECKED, op_monitor_exit_checked) X(CHECK_LOCKING, op_check_locking) \
    X(CALL_STATIC, op_call_static) X(CALL_DIRECT, op_call_direct) X(CALL_INTRINSIC, op_call_intrinsic) \
    X(CALL_CACHED, op_call_cached) X(CALL_CACHED_INTRINSIC, op_call_cached_intrinsic) \
    X(CALL_NATIVE, op_call_native) X(LINKER, op_linker) \
    X(ENTER_CONTINUATION, op_enter_continuation) X(LEAVE_CONTINUATION, op_leave_continuation) X(YIELD, op_yield) \
    X(WAIT_UNMOUNTED, op_wait_unmounted) X(END_WAIT, op_end_wait) \
    X(RETURN_CONSTANT, op_return_constant) X(RETURN_VOID, op_return_void) \
    X(THROW, op_throw) X(THROW_NULL, op_throw_null) X(THROW_AGAIN, op_throw_again) \
    X(LINK, op_link) X(LINK_UNLESS_NULL, op_link_unless_null) X(TRACE, op_trace) X(LOCATION, op_next)
// clang-format on

#define X(operation, handler) Handler handler;
SIMPLE_HANDLERS(X)
#undef X

// ---- arithmetic.c and branches.c ----

Handler op_constant;

typedef struct {
    Handler *on_slots;
    Handler *on_constant; // NULL for an operation with one operand.
    bool commutes;
} Arithmetic;

// For the opcodes from iadd to dcmpg, except iinc.
extern const Arithmetic arithmetic[OPCODE_COUNT];

extern Handler *const branch_handlers[COMPARISON_COUNT][CONDITION_COUNT];

// ---- memory.c ----

typedef struct {
    Handler *get_field, *put_field, *put_volatile_field;
    Handler *get_static, *put_static, *put_volatile_static;
    Handler *cached_getter, *load_element, *store_element;
} StorageHandlers;

// These exist once for each barrier kind.
typedef struct {
    StorageHandlers of[STORAGE_COUNT];
    Handler *get_referent, *put_fields, *load_constant, *load_mirror, *load_appendix;
} MemoryHandlers;

const MemoryHandlers *memory_handlers(void);

// ---- calls.c ----

Handler op_call_dispatched; // A virtual call that has missed its inline cache.
Handler *return_handler(char type);

// ---- control.c: where a handler may go on, other than to the next instruction. ----

Handler op_retry;
Handler op_unwind;    // Throws the pending exception from the thread's top frame.
Handler op_safepoint; // Waits for the world to run again, then runs the instruction.
Handler op_leave;     // Returns to C.

// ---- pairs.c ----

// Until this is called, there are no pairs.
void pairs_initialize(void);

// One handler for the two operations in a row, or NULL.
Handler *pair_handler(Operation first, Operation second);

// MONITOR_ENTER, for a virtual thread that finds the monitor taken.
Handler op_enter_unmounted;
