// Under -XX:+Repeatable, threads take turns.
//
// Even a program with one thread is not alone: the JDK has *helpers* that enqueue references and run finalizers and
// cleaners. They allocate, load classes and count towards compilations, so where they get to run changes every later
// address. With turns only one thread runs at a time, and a fixed rule says which:
//
//   - A helper runs until it blocks. Of those that are ready, the oldest goes first.
//   - The main thread runs while no helper is ready. If it wakes one, it gives way at its next poll.
//
// Whoever wakes a thread marks it as ready, so the order never depends on how soon the system runs that thread.
#pragma once

#include "vm/types.h"

extern bool turns_are_taken;
static inline bool turns_are_on(void) { return UNLIKELY(LOAD_RELAXED(&turns_are_taken)); }

// The calling thread becomes the main one, and has the turn.
void turns_begin(Thread *main);

// All threads run freely from now on. If `obstacle` is not NULL, a warning names it.
void turns_end(const char *obstacle);

// A helper is ready from the start, and calls turns_await first. Removing the main thread ends the turns.
void turns_add_helper(Thread *helper);
void turns_remove(Thread *thread);

// The current thread is about to block until `awaited` is signalled, and passes the turn on. Returns false if it takes
// no turns. Otherwise it may put off `deadline`, which can be NULL, and the thread must call turns_await afterwards.
bool turns_block(const void *awaited, int64_t *deadline);

// The threads that are blocked on `awaited` become ready.
void turns_wake(const void *awaited);

// The current thread, which is safe and holds no lock of the VM's, waits for its turn.
void turns_await(void);
