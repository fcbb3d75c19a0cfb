// Finding the known word that a mistyped one was probably meant to be.
#pragma once

#include "support/base.h"

// Set `typed`, leave the rest zero, and offer each known word in turn.
typedef struct {
    const char *typed;
    const char *nearest; // NULL until a word has been offered.
    size_t distance;
} Spelling;

// Returns whether `known` is the nearest so far. Letter case does not count.
bool spelling_offer(Spelling *spelling, const char *known);
