#include "vm/stack/frames.h"

#include "vm/stack/continuation.h"

void frame_pass_boundary(JavaFrame *frame) {
    while (frame->record != frame->end) {
        assert(frame->record < frame->end);
        const Code *code = frame->record->code;
        if (code->method) return frame_settle(frame, frame->record);
        if (code == &thaw_barrier && frame->passes_frozen) {
            frame->passed_barrier = frame->record;
            frame->record = (Frame *)frame->record->slots[ENTRY_FRAME].i;
            frame->slots_end = NULL;
            continue;
        }
        if (code == &thaw_barrier) {
            continuation_thaw_more(frame->record);
            continue;
        }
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
static size_t count_own_slots(const Frame *frame, const Slot *slots_end) {
    size_t count = frame->code->slot_count;
    return slots_end ? MIN(count, (size_t)(slots_end - frame->slots)) : count;
}

Object *frame_reference(const JavaFrame *frame, uint32_t slot) {
    if (frame->foreign) return frame->foreign->reference(frame, slot);
    bool is_reference = slot < count_own_slots(frame->record, frame->slots_end) &&
                        map_has_reference(reference_map(frame->code, frame->ip), slot);
    return is_reference ? frame->record->slots[slot].ref : NULL;
}

void frame_visit_slots(const Frame *frame, const Slot *slots_end, RootVisitor *visit, void *context) {
    Slot *slots = frame->slots;
    size_t count = count_own_slots(frame, slots_end);
    const uint8_t *map = reference_map(frame->code, frame->ip);
    for (size_t first = 0; first < count; first += 8) {
        for (unsigned bits = map[first / 8]; bits; bits &= bits - 1) {
            size_t slot = first + (size_t)__builtin_ctz(bits);
            if (slot < count && slots[slot].ref) visit(&slots[slot].ref, ROOT_FRAME, context);
        }
    }
}

void frames_visit(Thread *thread, RootVisitor *visit, void *context) {
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        if (frame->foreign)
            frame->foreign->visit_roots(frame, visit, context);
        else
            frame_visit_slots(frame->record, frame->slots_end, visit, context);
    }
}
