// The bytes of a log that is still being written, across the files into which it is rotated.
//
//     HotSpot since JDK 9, gari    renames gc.log to gc.log.N, and starts a new gc.log
//     JDK 8                        renames gc.log.0.current to gc.log.0, and starts gc.log.1.current
//     OpenJ9                       ends gc.log.001 with its closing tag, and starts gc.log.002
//     logrotate                    may copy gc.log, and then truncate it
#pragma once

#include <sys/stat.h>

#include "support/base.h"

// Set `path`, which is "-" for standard input, and leave the rest zero.
typedef struct {
    const char *path;
    char *name; // Of the part that is open, or NULL if none has come yet.
    int descriptor;
    VECTOR(struct stat) finished; // The parts that have been read, or that were already old at the start.
    bool has_ended;               // Only a pipe does.
} Tail;

// Returns what has been written since the last call, which may be nothing. It never waits. A file that cannot be
// followed ends the process with a message.
size_t tail_read(Tail *tail, char *buffer, size_t size);
