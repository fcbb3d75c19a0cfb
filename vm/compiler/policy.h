// When a method is profiled, compiled, and compiled again.
#pragma once

#include "vm/compiler/profile.h"
#include "vm/events.h"
#include "vm/interpreter/handler.h"

// Each Code has a budget, from which a call takes this much, and a round of a loop one.
enum { CALL_COST = 4 };

VmListener policy_note_start;
int32_t policy_first_budget(void);

// The budget has run out at the instruction, which is an entry or a loop's header.
void policy_budget_spent(Thread *thread, Code *code, size_t instruction);

// How many of its guards may fail before the method's next code is retired.
uint32_t policy_most_failures(const Code *code);
bool policy_is_cautious(const Code *code);

// `frames` are those that a compiled one has turned into, from the oldest.
void policy_note_deoptimization(CompiledCode *compiled, const Frame *frames, size_t count, Reason reason);

// The method's code did not fit.
void policy_note_full_cache(Code *code);

// For the holder of code_lock. The second must come before a dead class's profiles are freed.
void policy_code_retired(Code *code);
void policy_code_freed(void);

// ---- handlers.c: the interceptors. ----

Handler op_count_call, op_count_round;     // Of cold code.
Handler op_profile;                        // Records the instruction's outcome, if it has Counts.
Handler op_profile_call, op_profile_round; // Both at once.
Handler op_enter_method, op_enter_loop;

// ---- queue.c ----

// Asks for the method to be compiled, or for an entry at a loop's header. With -Xbatch it waits until that is done.
void queue_compilation(Thread *thread, Code *code, int32_t osr_instruction);

// ---- compile.c ----

// Returns false if there is no use in trying again.
bool compile_method(Thread *thread, Code *code, int32_t osr_instruction);

int64_t compile_nanos(void);
