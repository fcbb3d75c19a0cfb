// The brackets before a message of unified logging: [2024-01-03T15:15:03.556+0800][0.203s][info][gc,heap].
#pragma once

#include "lab/log/builder.h"

typedef struct {
    Stamp stamp;
    bool is_from_jvm;     // They have an uptime or GC tags, which a container's prefix does not.
    bool is_lone_clock;   // They are one time and nothing else, which a program may print too.
    bool has_gc_tag_only; // The tags are [gc].
    const char *message;  // What follows them, or NULL if the line has none.
} Decorators;

// Looks before `end`. Any prefix, such as a container's name, may stand ahead of them.
Decorators decorators_find(const char *line, const char *end);
