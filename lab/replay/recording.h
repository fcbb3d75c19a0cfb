// Reads the bytes of a heap recording, which docs/replay.md describes. It knows no files, and ends no process.
#pragma once

#include <jansson.h>

#include "support/base.h"

typedef struct {
    // An array for each line, with its keyword and its fields, up to the last whole moment. NULL if it was refused.
    json_t *records;
    const char *ending; // "exit", "limit" or "cut".
    char *problem;      // Why it was refused, in words that follow the file's name.
} Recording;

Recording recording_parse(const uint8_t *bytes, size_t size);
void recording_release(Recording *recording);
