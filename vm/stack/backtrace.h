// A backtrace is the cheap record of a stack that a Throwable carries until someone asks for its elements.
// It is a long[] with one word for each frame, from the newest to the oldest. The throwable's `depth` counts them:
//
//      63                        17       16       15      0
//     +----------------------------+--------------+---------+
//     |  the method's address / 2  | below hidden |   bci   |
//     +----------------------------+--------------+---------+
//
// `below hidden` marks a first word that is not where the exception arose, because that frame was a hidden one.
#pragma once

#include "vm/types.h"

typedef uint64_t BacktraceEntry;

enum { BACKTRACE_METHOD_SHIFT = 16, BACKTRACE_BELOW_HIDDEN = 1 << BACKTRACE_METHOD_SHIFT };

// `bci` is an offset in the method's `bytecode`.
static inline BacktraceEntry backtrace_entry(const Method *method, uint32_t bci) {
    return (uint64_t)(uintptr_t)method << BACKTRACE_METHOD_SHIFT | bci;
}

static inline Method *backtrace_method(BacktraceEntry entry) {
    return (Method *)(uintptr_t)(entry >> BACKTRACE_METHOD_SHIFT & ~(uint64_t)1);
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

// Throwable.fillInStackTrace: records the thread's stack, without hidden frames and without those that are making the
// throwable. It runs no Java code and throws nothing: if the heap has no room, the throwable gets an empty trace.
void backtrace_fill(Thread *thread, Handle throwable);

// The same, but it reaches no safepoint, and returns false, having
// changed nothing, if the thread's allocation buffer is full or the stack has several loaders that can die.
bool backtrace_try_fill(Thread *thread, Object *throwable);

// For an OutOfMemoryError: sets aside room for a short trace, and later records one there without allocating.
bool backtrace_reserve(Thread *thread, Handle throwable);
void backtrace_fill_reserved(Thread *thread, Handle throwable);

// Records at most `limit` frames that are not hidden, and returns their number. With `entries` NULL it
// only counts. The thread is the current one, or the world is stopped. The current thread gets local handles that keep
// the recorded classes from being unloaded.
size_t backtrace_record(const Thread *thread, size_t limit, BacktraceEntry *entries);

// What -XX:MaxJavaStackTraceDepth allows.
size_t backtrace_limit(void);

// Prints the throwable, its trace and its causes to stderr without running Java code, for a boot that fails.
void backtrace_print(Handle throwable);
