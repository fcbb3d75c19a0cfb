// What the writer and the reader of heap recordings share. docs/replay.md describes the format.
#pragma once

#include "support/base.h"

#define RECORDING_MAGIC "gari heap recording"
#define RECORDING_LARGEST (64 * MB)

// Any change to what is written needs a new version, and the reader must go on reading all that were released.
enum { RECORDING_OLDEST_VERSION = 3, RECORDING_VERSION = 4 };
