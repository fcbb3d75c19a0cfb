// The frame iterator: a thread's Java frames, from the newest to the oldest.
//
// This is the only code outside the interpreter that knows how a stack is laid out. Roots, stack traces, dumps and
// security checks all ask it, so they need not care whether a frame is interpreted or compiled.
//
// The thread is the current one, or is held still by a stopped world or a handshake.
#pragma once

#include "gc/host.h"
#include "vm/code/code.h"

typedef struct JavaFrame {
    Method *method; // NULL past the oldest frame.
    // The instruction that the frame is at. A compiled frame names the one that the interpreter would be at.
    const Code *code;
    const Instruction *ip;

    // The iterator's own.
    const Frame *end;
    bool passes_frozen;           // It leaves out the frames that have not been thawed: see continuation.h.
    Frame *passed_barrier;        // Where it has done so, or NULL.
    Frame *record;                // That of an interpreted frame; else the one above the run of frames that this is in.
    const Slot *slots_end;        // Where the callee's slots start, or NULL in the top frame.
    const ForeignFrames *foreign; // NULL in an interpreted frame.
    void *position[3];            // For `foreign` to keep what it likes.
} JavaFrame;

// Frames that are not the interpreter's lie in runs between its own. Above each run is a Frame whose Code has no
// method, and points to these functions.
struct ForeignFrames {
    // Moves to the run's newest frame if `frame->foreign` is still NULL, else to the caller. Returns NULL if there is
    // such a frame, and else the Frame below the run.
    Frame *(*step)(JavaFrame *frame);
    Object *(*reference)(const JavaFrame *frame, uint32_t slot);
    Slot (*value)(const JavaFrame *frame, uint32_t slot);
    bool (*is_inlined)(const JavaFrame *frame);
    void (*visit_roots)(const JavaFrame *frame, RootVisitor *visit, void *context);
    // Looks for a handler of the pending exception in the run below `thread->frame`. It leaves in `thread->frame`
    // either the Frame below the run, or frames of the interpreter's that have taken the place of one of the run's, and
    // returns false; or returns true, if the run goes on with the instruction in `thread->frame`.
    bool (*unwind)(Thread *thread);

    // For continuations, which copy frames as they lie in memory. A run starts right below its Frame, and its last word
    // is the one that `end_of_run` points to. A frame is known by its first word, and points to no other.
    Slot *(*pass_frame)(Slot *frame, bool *ends_run); // Returns the next frame, or the Frame below the run.
    void (*visit_frame)(Slot *frame, RootVisitor *visit, void *context);
    Object *(*keeper)(Thread *thread, Slot *frame); // While this lives, so does the frame's code. It may allocate.
    const void *end_of_run;
};

// The rare part of frame_settle.
void frame_pass_boundary(JavaFrame *frame);

// Makes the iterator stand for the first Java frame at or below `record`.
ALWAYS_INLINE void frame_settle(JavaFrame *frame, Frame *record) {
    frame->record = record;
    if (UNLIKELY(record == frame->end || !record->code->method)) return frame_pass_boundary(frame);
    frame->code = record->code;
    frame->ip = record->ip;
    frame->method = record->code->method;
}

ALWAYS_INLINE JavaFrame frames_between(Frame *top, const Frame *end, bool passes_frozen) {
    JavaFrame frame = {.end = end, .passes_frozen = passes_frozen};
    frame_settle(&frame, top);
    return frame;
}

static inline const Frame *frames_end(const Thread *thread) {
    return thread->mount ? thread->mount : thread->stack_base;
}

// Those of the Java thread that is running there, which may be a virtual one. Any that are still frozen are thawed.
ALWAYS_INLINE JavaFrame frames_of(const Thread *thread) {
    return frames_between(thread->frame, frames_end(thread), false);
}

ALWAYS_INLINE void frame_to_caller(JavaFrame *frame) {
    assert(frame->method);
    Frame *below = frame->record + 1;
    if (UNLIKELY(frame->foreign)) {
        if (!(below = frame->foreign->step(frame))) return;
        frame->foreign = NULL;
    }
    frame->slots_end = frame->record->slots;
    frame_settle(frame, below);
}

#define FOR_EACH_FRAME_FROM(frame, first) \
    for (JavaFrame frame##_iterator = (first), *frame = &frame##_iterator; frame->method; frame_to_caller(frame))

#define FOR_EACH_FRAME(frame, thread) FOR_EACH_FRAME_FROM(frame, frames_of(thread))

// The frames that lie on the stack now, a carrier's too. This never touches the heap, so a collector may use it.
#define FOR_EACH_FRAME_ON_STACK(frame, thread) \
    FOR_EACH_FRAME_FROM(frame, frames_between((thread)->frame, (thread)->stack_base, true))

// The offset in the method's `bytecode`; 0 in a native method.
static inline uint32_t frame_bci(const JavaFrame *frame) { return instruction_info(frame->code, frame->ip)->bci; }

// The object in a local variable or an operand, or NULL if that holds no reference at this moment.
Object *frame_reference(const JavaFrame *frame, uint32_t slot);

// What is in a local variable, for a debugger. It may be anything if the variable has not been assigned.
static inline Slot frame_value(const JavaFrame *frame, uint32_t slot) {
    return frame->foreign ? frame->foreign->value(frame, slot) : frame->record->slots[slot];
}

// How many slots the frame has. The locals come first.
static inline uint32_t frame_slot_count(const JavaFrame *frame) { return frame->code->slot_count; }

// The object that a synchronized method has locked.
static inline Object *frame_method_lock(const JavaFrame *frame) {
    assert(frame->method->flags & ACC_SYNCHRONIZED);
    return frame_reference(frame, frame->code->stack_start - 1U);
}

// The arguments of the native method that the thread is running, laid out as locals.
static inline Slot *native_arguments(const Thread *thread) {
    assert(thread->frame->code->method->flags & ACC_NATIVE);
    return thread->frame->slots;
}

// Visits the references in all of the thread's frames.
void frames_visit(Thread *thread, RootVisitor *visit, void *context);

// The same for one interpreted frame. `slots_end` is as in a JavaFrame.
void frame_visit_slots(const Frame *frame, const Slot *slots_end, RootVisitor *visit, void *context);
