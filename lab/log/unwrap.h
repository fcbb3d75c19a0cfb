// Docker, Kubernetes' shippers and log services keep each line of a program's output as a string in JSON. Each has its
// own key for it, so all strings are passed on, and the parsers ignore the others as they do the program's output.
#pragma once

#include "lab/log/lines.h"

// Visits the texts in a line of JSON, which may hold line breaks, or else the line itself.
void unwrap_line(char *line, size_t number, LineVisitor *visit, void *context);
