// The bytes of a log as a series of lines.
#pragma once

#include "lab/input.h"

// The visitor may change the line. `number` is its place in the file, for messages.
typedef void LineVisitor(void *context, char *line, size_t number);

typedef struct {
    size_t (*read)(void *context, char *buffer, size_t size); // Returns 0 at the end.
    void *context;
    bool may_not_end; // It is a pipe or a device.
} ByteSource;

// Visits each line that is not empty. Returns NULL, or why the bytes cannot be read as a log.
const char *lines_pull(ByteSource source, LineVisitor *visit, void *context);

// The same for the input's current member.
const char *lines_read(Input *input, LineVisitor *visit, void *context);
