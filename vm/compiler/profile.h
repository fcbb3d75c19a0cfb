// What the interpreter has seen a method do, which the compiler takes as a forecast of what it will do.
//
// A method starts cold, and only its calls and loop rounds are counted. Once it is warm it gets a Profile, and the
// instructions whose outcome matters are intercepted, to record it. Threads update the counts without a lock. A count
// may thus be lost, which makes a guess worse and never a result wrong, since compiled code checks what it guesses.
#pragma once

#include "vm/code/code.h"

typedef struct CompiledCode CompiledCode;

// Why compiled code leaves for the interpreter. The first eight are remembered for each instruction, so that the next
// compilation does not make the same guess there.
// clang-format off
#define REASONS(X) \
    X(NULL, "null") \
    X(RANGE, "index out of range") \
    X(FAILS, "the operation fails") \
    X(CLASS, "unexpected class") \
    X(UNREACHED, "path not taken before") \
    X(EXCEPTION, "exception") \
    X(HOISTED, "check moved out of a loop") \
    X(INTRINSIC, "intrinsic declined") \
    X(UNLINKED, "code that had not run") \
    /* Compiling again would not help with these. */ \
    X(RARE, "work left to the interpreter") \
    X(ASSUMPTION, "assumption broken") \
    X(STRESS, "stress")

typedef enum {
#define X(name, text) REASON_##name,
    REASONS(X)
#undef X
    REASON_COUNT
} Reason;
// clang-format on

extern const char *const reason_names[REASON_COUNT];

enum { RECEIVER_ROWS = 3 };

// The counts of one instruction. Only as much of it exists as the instruction needs.
typedef struct {
    uint32_t visits;
    union {
        uint32_t taken; // A branch.
        struct {        // A virtual call's receiver, a type test's object, or the array that a reference is stored in.
            uint32_t nulls;
            struct {
                uint32_t shape_id, count;
            } rows[RECEIVER_ROWS];
        };
        __extension__ uint32_t cases[0]; // A switch, in the order of its table.
    };
} Counts;

typedef struct {
    uint32_t counts : 23; // Where its Counts start among the profile's cells. Zero if it has none.
    bool is_loop_header : 1;
    uint8_t failures; // A bit for each Reason.
} InstructionProfile;

struct Profile {
    // Under code_lock.
    CompiledCode *compiled; // Which calls enter, or NULL.
    CompiledCode *loops;    // Which running loops enter, chained through `next_loop`.
    uint8_t compilations;
    bool is_given_up;

    bool has_tangled_loop; // One with two entries. Only the compiler's thread uses this.

    struct Task *tasks[2]; // Under the queue's lock: the one for the method and the one for a loop, or NULL.
    uint32_t calls_seen;   // When the budget last ran out.

    uint32_t *cells;
    InstructionProfile instructions[];
};

// Starts to count the calls and loop rounds of new code.
void profile_watch(Code *code);

// Gives the code a profile, unless it has one.
Profile *profile_start(Code *code);

// Removes all interceptors, so that the interpreter runs the code at its full speed.
void profile_stop(Code *code);

// For the holder of code_lock: does that, or undoes it.
void profile_set_given_up(Code *code, bool is_given_up);

static inline Profile *profile_of(const Code *code) { return LOAD_ACQUIRE(&code->profile); }

// NULL if there are none.
static inline Counts *profile_counts(const Code *code, size_t instruction) {
    const Profile *profile = profile_of(code);
    uint32_t start = profile ? profile->instructions[instruction].counts : 0;
    return start ? (Counts *)&profile->cells[start] : NULL;
}

static inline bool profile_has_failed(const Code *code, size_t instruction, Reason reason) {
    const Profile *profile = profile_of(code);
    return profile && LOAD_RELAXED(&profile->instructions[instruction].failures) >> reason & 1;
}

void profile_note_failure(Code *code, size_t instruction, Reason reason);

// The first instruction of the method's own body, behind the attempt at its intrinsic.
static inline uint32_t code_body(const Code *code) { return code->intrinsic ? INTRINSIC_PROLOGUE : 0; }

// For the holder of code_lock: sets the interceptor that an instruction needs at present.
void profile_intercept(Code *code, size_t instruction);

// How many instructions this one may jump to, and each of them.
uint32_t jump_count(const Code *code, const Instruction *ip);
const Instruction *jump_target(const Code *code, const Instruction *ip, uint32_t which);
