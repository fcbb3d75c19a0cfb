// Compiling an instruction costs about as much as interpreting it a thousand times. Nobody knows how long a method will
// go on running, so it is compiled once interpreting it has cost that much: at worst twice the price of having known.
// The same reasoning decides how many guards may fail before the code is worth replacing.
#include "vm/compiler/policy.h"

#include "vm/compiler/commands.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/options/options.h"

enum {
    COLD_BUDGET = 250 * CALL_COST,
    PROFILING_BUDGET = 1000 * CALL_COST,
    MOST_FAILURES = 60,
    CAUTIOUS_AFTER = 8, // Compilations of one method.
    LAST_COMPILATION = 24,
};

static int32_t scaled(int32_t budget) { return (int32_t)MIN(budget * options.compiler.threshold_scaling, 1e9); }

// What the JDK runs while it starts is over too soon to be worth a compiler's thread.
static bool has_started;
void policy_note_start(UNUSED const VmEvent *event) { STORE_RELAXED(&has_started, true); }

int32_t policy_first_budget(void) { return scaled(COLD_BUDGET); }
bool policy_is_cautious(const Code *code) { return code->profile->compilations > CAUTIOUS_AFTER; }

uint32_t policy_most_failures(const Code *code) {
    uint8_t compilations = code->profile->compilations;
    return compilations >= LAST_COMPILATION ? UINT32_MAX : (uint32_t)MAX(scaled(MOST_FAILURES), 1) << compilations / 2;
}

// Code that is entered from a loop serves few activations. So it is made only if one has spent a whole budget by
// itself, and waiting for the next call would not do.
static void choose_compilation(Thread *thread, Code *code, size_t instruction) {
    Profile *profile = code->profile;
    const Counts *counts = profile_counts(code, code_body(code));
    uint32_t calls = counts ? counts->visits : 0;
    bool is_compiled = LOAD_RELAXED(&profile->compiled), has_been_called = calls != LOAD_RELAXED(&profile->calls_seen);
    STORE_RELAXED(&profile->calls_seen, calls);
    if (!is_compiled && (instruction <= code_body(code) || has_been_called)) queue_compilation(thread, code, NO_OSR);
    if (instruction > code_body(code) && !has_been_called && options.compiler.enters_loops)
        queue_compilation(thread, code, (int32_t)instruction);
}

void policy_budget_spent(Thread *thread, Code *code, size_t instruction) {
    Profile *profile = profile_of(code);
    STORE_RELAXED(&code->budget, scaled(PROFILING_BUDGET));
    if (!profile && !LOAD_RELAXED(&has_started) && options.compiler.threshold_scaling >= 1) {
        STORE_RELAXED(&code->budget, policy_first_budget());
    } else if (!profile) {
        profile_start(code);
    } else if (command_applies(COMMAND_EXCLUDE, code->method) || !command_applies(COMMAND_COMPILE_ONLY, code->method) ||
               LOAD_RELAXED(&profile->compilations) >= 2 * LAST_COMPILATION) {
        profile_stop(code);
    } else {
        choose_compilation(thread, code, instruction);
    }
}

void policy_code_retired(Code *code) { STORE_RELAXED(&code->budget, scaled(PROFILING_BUDGET / 4)); }

// ---- A full code cache. What found no room is left to the interpreter until an eighth of the code has been freed, so
// that no method is compiled in vain again and again. All this is under code_lock. ----

static VECTOR(Code *) waiting;
static size_t used_when_full;

void policy_note_full_cache(Code *code) {
    pthread_mutex_lock(&code_lock);
    STORE_RELAXED(&code->profile->compilations, code->profile->compilations - 1); // It was no bad guess.
    if (!code->profile->is_given_up) VECTOR_PUSH(&waiting, code);
    profile_set_given_up(code, true);
    used_when_full = code_cache_usage().used;
    pthread_mutex_unlock(&code_lock);
}

void policy_code_freed(void) {
    bool has_room = code_cache_usage().used < used_when_full - used_when_full / 8;
    size_t kept = 0;
    for (size_t i = 0; i < waiting.count; i++) {
        Code *code = waiting.items[i];
        if (code->method->owner->is_dead) continue;
        if (has_room)
            profile_set_given_up(code, false);
        else
            waiting.items[kept++] = code;
    }
    waiting.count = kept;
}

// ---- Failed guesses. ----

// An exception that the code could not handle concerns each call that it came through.
void policy_note_deoptimization(CompiledCode *compiled, const Frame *frames, size_t count, Reason reason) {
    if (reason > REASON_UNLINKED) return;
    for (size_t i = reason == REASON_EXCEPTION ? 0 : count - 1; i < count; i++)
        profile_note_failure(frames[i].code, instruction_number(frames[i].code, frames[i].ip), reason);
    if (__atomic_add_fetch(&compiled->failures, 1, __ATOMIC_RELAXED) != compiled->most_failures) return;
    pthread_mutex_lock(&code_lock);
    code_retire(compiled, reason_names[reason]);
    pthread_mutex_unlock(&code_lock);
}
