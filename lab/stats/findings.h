// What a log shows, in plain sentences.
#pragma once

#include "lab/stats/summary.h"

typedef struct {
    const char *topic; // Such as "Full collections".
    char *text;
    bool is_trouble;
} Finding;

typedef VECTOR(Finding) Findings;

// There is always at least one.
Findings findings_of(const Summary *summary);
