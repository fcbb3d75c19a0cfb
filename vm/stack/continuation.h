// Continuations: pieces of a stack that can be put aside, and taken up again by any thread.
//
// Running a jdk.internal.vm.Continuation pushes a frame, its *entry*, and the continuation's frames grow above that.
// Yielding *freezes* them into the heap, and returns from the entry. Running it again *thaws* them above a new entry.
//
// A frozen stack is a list of chunks, from the newest frames to the oldest. A chunk is two ordinary arrays: a long[]
// with the frames' words, and an Object[] with their references. So no collector knows that continuations exist. A
// chunk never changes, and costs a young pause nothing once it is old.
//
// Thawing takes only the newest chunk. It leaves room for the others, and in place of their newest frame a *barrier*,
// which thaws the next chunk when it is returned to. So a yield costs the same however deep the stack is.
//
//     newer  | thawed frames | barrier | room for the frozen ones | entry | the carrier's frames |  older
//
// Frames of C cannot be moved. A continuation that has one among its own is *pinned*, and cannot yield.
#pragma once

#include "vm/stack/frames.h"

// An entry's slots. The first three start as the arguments of Continuation.enterSpecial.
enum {
    ENTRY_CONTINUATION,
    ENTRY_COUNTS, // An EntryCounts.
    ENTRY_FRAME,  // Its own address. A barrier has the entry's slots, and so finds it.
    ENTRY_RESULT, // What has been returned to the barrier.
    ENTRY_SLOTS
};

// What the thread had when it entered, which is therefore not the continuation's.
typedef struct {
    int32_t monitors, pins;
} EntryCounts;

// The elements of a chunk's Object[]. Behind the references come objects that keep the frames' code alive.
enum {
    CHUNK_WORDS,
    CHUNK_OLDER,
    CHUNK_MONITORS, // In the newest: NULL, or the awaited one and then two elements for each HeldMonitor.
    CHUNK_REFERENCES
};

// Why a continuation cannot yield, by the JDK's numbers.
typedef enum { NOT_PINNED = 0, PINNED_ON_PURPOSE = 2, PINNED_BY_NATIVE = 3, PINNED_BY_MONITOR = 4 } Pinned;

// Its second instruction's handler is the interpreter's to set.
extern Code thaw_barrier;

// Makes the thread's top frame an entry.
void continuation_mark_entry(Thread *thread, bool is_virtual_thread);

// The newest entry, and whether the frames above it can be frozen.
Frame *continuation_find_entry(const Thread *thread, Pinned *pinned);

// Copies the frames above the entry, and the monitors that they hold. The top one will go on at its `ip`. `awaited` is
// the monitor that it is going to wait for, or NULL. Returns NULL if the stack is so nearly full that the frames might
// not fit another thread's, or with an OutOfMemoryError.
Handle continuation_freeze(Thread *thread, Frame *entry, Handle awaited);

// Gives the continuation that copy, and pops the frames. It reaches no safepoint, and nor does anything below.
void continuation_suspend(Thread *thread, Frame *entry, Handle frozen);

// Thaws the newest frames above the entry that is the thread's top frame. Returns false if there is no room.
bool continuation_resume(Thread *thread);

// Puts the next chunk's newest frame where the barrier is.
void continuation_thaw_more(Frame *barrier);

// ---- Views: records of no thread, which show a part of a stack to the functions that inspect one. ----

// The frozen stack of a continuation, or NULL if it has none. The references in it are good until the next safepoint,
// and the frames for as long as the handle that this makes. The caller frees it.
Thread *view_of_frozen(Thread *thread, Object *continuation);

// The same for an unmounted virtual thread.
Thread *view_of_unmounted(Thread *thread, Object *virtual);

// The carrier's own frames. A thread's record shows those of the virtual thread that it carries, if there is one.
const Thread *view_of_carrier(const Thread *target, Thread *view);
