// What the writers and the reader of recordings share. docs/replay.md and docs/stepper.md describe the formats.
#pragma once

#include "support/base.h"

#define RECORDING_LARGEST (64 * MB)

// The first line is "gari ", the name, a tab and the version. Any change to what is written needs a new version, and
// the reader must go on reading all that were released.
typedef struct {
    const char *name, *magic;
    unsigned oldest_version, version;
} RecordingKind;

#define RECORDING_KIND(name, ...) ((RecordingKind){name, "gari " name, __VA_ARGS__})
#define HEAP_RECORDING RECORDING_KIND("heap recording", 3, 4)
#define STEP_RECORDING RECORDING_KIND("step recording", 1, 1)
