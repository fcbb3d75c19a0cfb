// Reading compiled frames, for the frame iterator, the unwinder and deoptimisation.
#pragma once

#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/stack/frames.h"

extern const ForeignFrames machine_frames;

// A compiled frame, and the site that it is at.
typedef struct {
    MachineFrame frame;
    CompiledCode *compiled; // NULL below the oldest of a run.
    const Site *site;
} Activation;

static inline Activation activation_or_end(MachineFrame frame) {
    CompiledCode *compiled = code_cache_owner(*frame);
    assert(compiled || *frame == stubs.returns[0] || *frame == stubs.returns[1]);
    return (Activation){frame, compiled, compiled ? &compiled->sites[site_number_at(*frame)] : NULL};
}

static inline Activation activation_at(MachineFrame frame) {
    Activation activation = activation_or_end(frame);
    assert(activation.compiled);
    return activation;
}

static inline Activation activation_caller(const Activation *callee) {
    return activation_or_end(machine_frame_caller(callee->frame, callee->compiled->slot_count));
}

// The newest compiled frame below a boundary Frame.
MachineFrame frame_below_boundary(const Frame *boundary);

// Writes a boundary Frame from which the interpreter returns to the frame.
Frame *push_boundary_frame(MachineFrame frame, Slot *free_slots);

// NULL for a start of zero.
static inline const void *record_at(const CompiledCode *compiled, uint32_t start) {
    return start ? compiled->words + start : NULL;
}
static inline Code *record_code(const CompiledCode *compiled, const FrameRecord *record) {
    return (Code *)compiled->numbers[record->code];
}

// A virtual object reads as null.
Slot place_read(const Activation *activation, Place place);

CompiledCode *frame_compiled_code(const JavaFrame *frame);
bool frame_is_inlined(const JavaFrame *frame);

// See `find_frame` in vm/compiler_door.h.
bool machine_frames_find(const Thread *thread, void *context, JavaFrame *frame);

// ---- deoptimization.c ----

// Replaces the thread's newest compiled frame by those of the interpreter that it stands for, from `innermost`
// outwards, and leaves the newest in thread->frame. Those above it are gone. It may throw OutOfMemoryError.
void deoptimize(Thread *thread, const Activation *activation, const FrameRecord *innermost, Reason reason);
