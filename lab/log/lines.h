// A log file as a series of lines.
#pragma once

#include "support/base.h"

typedef void LineVisitor(void *context, const char *line, size_t number);

// Visits each line that is not empty; "-" is standard input. Returns NULL, or why the file cannot be read as a log.
const char *lines_read(const char *path, LineVisitor *visit, void *context);
