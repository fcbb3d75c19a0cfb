#include "gc/heap/frontier.h"

#include "gc/heap/memory.h"
#include "support/cpu.h"
#include "support/prefault.h"

#define STEP CPU_HUGE_PAGE_SIZE

// A program that uses less than the first gets nothing ahead, and so stays small.
#define LEAST_USE (4 * MB)
#define FARTHEST_AHEAD (16 * MB)

static char *step_above(const char *address) { return (char *)align_up((uintptr_t)address + 1, STEP); }

void frontier_advance(Frontier *frontier, char *used, char *needed, char *limit) {
    char *ready = LOAD_RELAXED(&frontier->ready), *from = MAX(ready, used), *to = MIN(step_above(from), limit);
    if (to <= ready || !COMPARE_AND_SWAP(&frontier->ready, &ready, to)) return;
    size_t extent = (size_t)(needed - frontier->start);
    if (extent < LEAST_USE) return;

    char *requested = LOAD_RELAXED(&frontier->requested);
    char *ahead = MIN(step_above(needed + MIN(extent / 2, FARTHEST_AHEAD)), limit);
    memory_commit_heap(from, MAX(to, ahead));
    if (ahead > requested && COMPARE_AND_SWAP(&frontier->requested, &requested, ahead))
        prefault_soon(MAX(requested, to), ahead);
    if (needed > used) prefault_now(from, to);
}
