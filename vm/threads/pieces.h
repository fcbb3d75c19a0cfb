// A pause cannot start until every running thread has polled. So work whose length the program chooses, such as copying
// an array, is done in pieces, with a poll between them. Objects may move at each poll.
#pragma once

#include "vm/threads/safepoint.h"

// A piece of this many elements takes some tens of microseconds.
enum { PIECE_LENGTH = 32 * 1024 };

// Runs its body for each piece of [0, count), which is `length` elements from `start` on. The body must get the
// addresses of objects anew, from handles or slots.
#define FOR_EACH_PIECE(thread, start, length, count)                                    \
    for (size_t start = 0, length; (length = MIN((size_t)(count)-start, PIECE_LENGTH)); \
         (start += length) < (size_t)(count) ? safepoint_poll(thread) : (void)0)

// For a copy between ranges that may overlap: where the piece really starts, if the copy has to go from the end down.
static inline size_t piece_start(size_t start, size_t length, size_t count, bool downwards) {
    assert(start + length <= count);
    return downwards ? count - start - length : start;
}
