#include "vm/stack/frames.h"

void frame_pass_boundary(JavaFrame *frame) {
    while (frame->record != frame->thread->stack_base) {
        assert(frame->record < frame->thread->stack_base);
        const Code *code = frame->record->code;
        if (code->method) return frame_settle(frame, frame->record);
        Frame *below = code->foreign ? code->foreign->step(frame) : frame->record + 1;
        if (!below) {
            frame->foreign = code->foreign;
            return;
        }
        frame->slots_end = frame->record->slots;
        frame->record = below;
    }
    frame->method = NULL;
}

// The arguments of a call under way are now the callee's locals, and it may have put anything there.
static size_t count_own_slots(const JavaFrame *frame) {
    size_t count = frame->code->slot_count;
    return frame->slots_end ? MIN(count, (size_t)(frame->slots_end - frame->record->slots)) : count;
}

Object *frame_reference(const JavaFrame *frame, uint32_t slot) {
    if (frame->foreign) return frame->foreign->reference(frame, slot);
    bool is_reference = slot < count_own_slots(frame) && map_has_reference(reference_map(frame->code, frame->ip), slot);
    return is_reference ? frame->record->slots[slot].ref : NULL;
}

static void visit_interpreted(const JavaFrame *frame, RootVisitor *visit, void *context) {
    Slot *slots = frame->record->slots;
    size_t count = count_own_slots(frame);
    const uint8_t *map = reference_map(frame->code, frame->ip);
    for (size_t first = 0; first < count; first += 8) {
        for (unsigned bits = map[first / 8]; bits; bits &= bits - 1) {
            size_t slot = first + (size_t)__builtin_ctz(bits);
            if (slot < count && slots[slot].ref) visit(&slots[slot].ref, ROOT_FRAME, context);
        }
    }
}

void frames_visit(Thread *thread, RootVisitor *visit, void *context) {
    FOR_EACH_FRAME(frame, thread) {
        if (frame->foreign)
            frame->foreign->visit_roots(frame, visit, context);
        else
            visit_interpreted(frame, visit, context);
    }
}
