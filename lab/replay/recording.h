// Reads the bytes of a heap recording or a step recording, which docs/replay.md and docs/stepper.md describe. It knows
// no files, and ends no process.
#pragma once

#include <jansson.h>

#include "support/base.h"

typedef struct {
    // An array for each line, with its keyword and its fields, up to the last whole moment. NULL if it was refused.
    json_t *records;
    bool has_steps;     // It is a step recording.
    const char *ending; // "exit", "limit" or "cut".
    char *problem;      // Why it was refused, in words that follow the file's name.
} Recording;

Recording recording_parse(const uint8_t *bytes, size_t size);
void recording_release(Recording *recording);
