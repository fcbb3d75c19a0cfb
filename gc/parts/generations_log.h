// The log lines that describe a heap of two generations. Each of HotSpot's collectors has its own names for them, and
// tools look for those.
#pragma once

#include "support/base.h"

typedef struct {
    const char *young, *old;
    const char *young_at_exit, *old_at_exit, *old_space;
    bool as_jdk_11; // Its lines leave out eden, the survivors and the capacity before.
} GenerationNames;

void generations_log_start(GenerationNames names);
