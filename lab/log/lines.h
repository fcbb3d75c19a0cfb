// The bytes of a log as a series of lines.
#pragma once

#include "lab/input.h"

// The visitor may change the line. `number` is its place in the file, for messages.
typedef void LineVisitor(void *context, char *line, size_t number);

// Visits each line of the current member that is not empty. Returns NULL, or why it cannot be read as a log.
const char *lines_read(Input *input, LineVisitor *visit, void *context);
