// A backtrace is the cheap record of a stack that a Throwable carries until someone asks for its elements.
// It is a long[] with one word for each frame, from the newest to the oldest. The throwable's `depth` counts them:
//
//      63                        19 18     17       16       15      0
//     +----------------------------+---------+--------------+---------+
//     |  the method's address / 8  | version | below hidden |   bci   |
//     +----------------------------+---------+--------------+---------+
//
// The version finds the bytecode that the bci belongs to, even if a tool has redefined the method since.
// `below hidden` marks a first word that is not where the exception arose, because that frame was a hidden one.
#pragma once

#include "vm/objects/class.h"

typedef uint64_t BacktraceEntry;

enum { BACKTRACE_METHOD_SHIFT = 16, BACKTRACE_BELOW_HIDDEN = 1 << BACKTRACE_METHOD_SHIFT };

// `bci` is an offset in the method's `bytecode`.
static inline BacktraceEntry backtrace_entry(const Method *method, uint32_t bci) {
    assert(bci <= UINT16_MAX);
    return ((uint64_t)(uintptr_t)method | (method->version & 3) << 1) << BACKTRACE_METHOD_SHIFT | bci;
}

static inline Method *backtrace_method(BacktraceEntry entry) {
    uintptr_t bits = entry >> BACKTRACE_METHOD_SHIFT;
    Method *method = (Method *)(bits & ~(uintptr_t)7);
    while (UNLIKELY((method->version & 3) != (bits >> 1 & 3))) method = method->older;
    return method;
}

static inline uint32_t backtrace_bci(BacktraceEntry entry) { return (uint16_t)entry; }

// The source line; -1 if it is unknown, and -2 in a native method.
int backtrace_line(BacktraceEntry entry);

// The source file's name, or NULL.
const char *backtrace_file(BacktraceEntry entry);

// The entry's line of a printed trace, with its newline. This takes no memory and no lock, so a crash can use it.
typedef struct {
    char text[2048];
} FrameLine;

FrameLine backtrace_describe(BacktraceEntry entry);

// backtrace_fill with no safepoint. It returns false, having changed nothing, if the thread's allocation buffer is full
// or the stack has several loaders that can die.
bool backtrace_try_fill(Thread *thread, Object *throwable);

// A thread's stack, recorded in the C heap because nothing can be allocated in Java's while it stands still.
typedef struct {
    BacktraceEntry *entries; // To be freed. NULL in a record of no thread.
    size_t depth;
} Backtrace;

// Records at most `limit` frames that are not hidden, of a target that stands still. `thread` gets local handles that
// keep the recorded classes from being unloaded. It reaches no safepoint.
Backtrace backtrace_record(Thread *thread, const Thread *target, size_t limit);

// What -XX:MaxJavaStackTraceDepth allows.
size_t backtrace_limit(void);

// Prints the throwable, its trace and its causes to stderr without running Java code, for a boot that fails.
void backtrace_print(Handle throwable);
