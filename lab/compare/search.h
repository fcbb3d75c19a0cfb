// Finds the least heap in which the program completes, by bisection.
#pragma once

#include "lab/compare/contender.h"

typedef struct {
    Contender first; // The run in the largest heap. If that failed, so has the search.
    uint64_t heap;   // The least in which it completed, or 0 if the search failed or was interrupted.
    uint64_t too_small;
    const char *why; // The run in `too_small` failed, or NULL if none did.
} LeastHeap;

// `later` is the number of searches to follow, for the estimate of the time left.
LeastHeap search_least_heap(const Contender *contender, Comparison *comparison, size_t later);

// The least heap in which any of the comparison's contenders completes, or 0 if it is interrupted. If none completes,
// that ends the process with a message.
uint64_t search_least_of_all(Comparison *comparison);
