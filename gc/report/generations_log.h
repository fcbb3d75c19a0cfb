// The log lines that describe a heap of two generations. Each of HotSpot's collectors has its own names for them, and
// tools look for those.
#pragma once

#include "gc/events.h"

// The three differ in small ways. CMS's lines are JDK 11's, which leave out eden, the survivors and the capacity
// before.
typedef enum { LOG_AS_SERIAL, LOG_AS_PARALLEL, LOG_AS_CMS } GenerationsLogStyle;

typedef struct {
    const char *young, *old;
    const char *young_at_exit, *old_at_exit;
    GenerationsLogStyle style;
} GenerationNames;

void generations_log(GenerationNames names, const Event *event);
