// Using a page of a mapped file raises SIGBUS if the file was truncated, or if its disk is full. Java has no way to
// check for that first, so an intrinsic that uses memory outside the heap runs under a guard, and the signal's handler
// jumps back to the guard. The intrinsic then declines, and Unsafe's native method throws InternalError.
#pragma once

#include "vm/interpreter/intrinsic.h"

typedef bool GuardedAccess(const Call *call);

// Returns what `access` does, or false if that was cut short by such a fault.
bool mapped_fault_guard(GuardedAccess *access, const Call *call);

// For the signal's handler. It returns only if the thread is under no guard.
void mapped_fault_escape(void);

// An intrinsic that may fault. The guard has a handler to itself, so that an access to the heap
// pays only for the test of `is_off_heap`.
#define GUARDED_INTRINSIC(name, is_off_heap, ...)                                                            \
    ALWAYS_INLINE bool name##_body(Call call);                                                               \
    static bool name##_access(const Call *call) { return name##_body(*call); }                               \
    static NOINLINE bool name##_guard(Instruction *ip, Slot *slots, Frame *frame, Thread *thread) {          \
        return mapped_fault_guard(name##_access, &(Call){ip, slots, frame, thread, NULL});                   \
    }                                                                                                        \
    ALWAYS_INLINE bool name##_run(Call call) {                                                               \
        return is_off_heap ? name##_guard(call.ip, call.slots, call.frame, call.thread) : name##_body(call); \
    }                                                                                                        \
    static NOINLINE HANDLER(name##_guarded) {                                                                \
        if (UNLIKELY(!name##_guard(ip, slots, frame, thread))) CONTINUE_IN(intrinsic_declined);              \
        NEXT();                                                                                              \
    }                                                                                                        \
    static HANDLER(name##_handler) {                                                                         \
        Call call = {ip, slots, frame, thread, NULL};                                                        \
        if (UNLIKELY(is_off_heap)) CONTINUE_IN(name##_guarded);                                              \
        if (UNLIKELY(!name##_body(call))) CONTINUE_IN(intrinsic_declined);                                   \
        NEXT();                                                                                              \
    }                                                                                                        \
    DEFINE_INTRINSIC(name, name##_run, __VA_ARGS__);                                                         \
    ALWAYS_INLINE bool name##_body(Call call)
