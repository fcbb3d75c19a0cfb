// What a log shows, in plain sentences.
#pragma once

#include <stdio.h>

#include "lab/stats/summary.h"

typedef struct {
    const char *topic; // Such as "Full collections".
    char *text;
    bool is_trouble;
    const char *flag; // The one that the text says to try, or NULL.
} Finding;

typedef VECTOR(Finding) Findings;

// There is always at least one.
Findings findings_of(const Summary *summary);

// A line for each.
void findings_print(FILE *out, const Findings *findings);
