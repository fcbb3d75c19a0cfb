#include "vm/interpreter/frames.h"

// A bit for each slot that holds a reference just before the frame's current instruction.
static const uint8_t *reference_map(const Frame *frame) {
    return frame->code->maps + frame->code->info[frame->ip - frame->code->instructions].map;
}

Object *frame_reference(const Frame *frame, uint32_t local) {
    bool is_reference = local < frame->code->stack_start && reference_map(frame)[local / 8] >> (local % 8) & 1;
    return is_reference ? frame->slots[local].ref : NULL;
}

void frames_visit(Thread *thread, RootVisitor *visit, void *context) {
    FOR_EACH_FRAME(frame, thread) {
        // The arguments of a call under way are now the callee's locals, and it may have put anything there.
        size_t count = frame->code->slot_count;
        if (frame != thread->frame) count = MIN(count, (size_t)(frame[-1].slots - frame->slots));
        const uint8_t *map = reference_map(frame);
        for (size_t first = 0; first < count; first += 8) {
            for (unsigned bits = map[first / 8]; bits; bits &= bits - 1) {
                size_t slot = first + (size_t)__builtin_ctz(bits);
                if (slot < count && frame->slots[slot].ref) visit(&frame->slots[slot].ref, ROOT_FRAME, context);
            }
        }
    }
}
