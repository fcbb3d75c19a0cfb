// Memory that is used from the bottom up has a frontier, below which it has its pages. See support/prefault.h.
#pragma once

#include "support/base.h"

typedef struct {
    char *start;     // Of the memory.
    char *ready;     // The pages below this are there, or are the program's to touch.
    char *requested; // Those below this are on their way.
} Frontier;

static inline Frontier frontier_at(char *start) { return (Frontier){start, start, start}; }

void frontier_advance(Frontier *frontier, char *used, char *needed, char *limit);

// The memory is in use up to `used`, and the next pause will probably fill it up to `needed`. This gets the pages for
// that, a few at each call, and asks for some more ahead of time; but for none above `limit`. Any thread may call it.
static inline void frontier_prepare(Frontier *frontier, char *used, char *needed, char *limit) {
    if (UNLIKELY(MIN(needed, limit) > LOAD_RELAXED(&frontier->ready))) frontier_advance(frontier, used, needed, limit);
}
