// Frames as agents see them: all but those of the linkers of method handles, which no class declares.
#pragma once

#include "vm/stack/frames.h"

#define FOR_EACH_AGENT_FRAME(frame, thread) FOR_EACH_FRAME(frame, thread) if (!frame->method->linker)

static inline size_t count_frames(const Thread *thread) {
    size_t count = 0;
    FOR_EACH_AGENT_FRAME(frame, thread) count++;
    return count;
}
