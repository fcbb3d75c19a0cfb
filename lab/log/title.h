// The title of a pause, such as "Young (Mixed) (G1 Evacuation Pause)": a name, and remarks in parentheses.
#pragma once

#include "lab/log/builder.h"

typedef struct {
    char kind[64]; // The name, with the remarks that make it another kind of pause: "Young (Mixed)".
    Span cause;    // The first of the other remarks.
    bool evacuation_failed;
    bool is_detail; // It names a step inside a pause, or a row of statistics.
} Title;

// Reads what follows "Pause ", and returns what follows the title. `generation` is ZGC's letter for it, or 0.
const char *title_scan(const char *at, char generation, Title *title);

// Tells the builder which collector has such pauses.
void title_give_clue(const Title *title, Builder *builder);
