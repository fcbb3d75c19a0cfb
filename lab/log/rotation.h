// Finds the files that are parts of one rotated log.
//
// Names alone cannot tell: a JVM that starts also renames the previous run's gc.log to gc.log.0, and the numbers of the
// parts go round in a circle. So the parts are known by the stretch of a run that each covers.
#pragma once

#include <time.h>

#include "lab/log/builder.h"

typedef struct Part {
    const char *path;
    size_t member;       // Its place in that file, which may be an archive.
    const char *name;    // The path, and for a member of an archive "/" and its name there.
    const char *problem; // Why it is no log, or NULL.
    size_t position;     // On the command line.
    bool is_regular;     // It can be read again.
    bool has_namesake;   // Another file has the same stem.
    struct timespec written;
    Extent extent;
    GcLog log; // Of this part alone.
    struct Part *previous, *next;
} Part;

// Sorts the parts by age, and links each to the one that it continues.
void rotation_link(Part *parts, size_t count);

// The path without ".3", ".3.current" or ".3.gz".
Span rotation_stem(const char *path);
bool rotation_share_stem(const Part *a, const Part *b);
