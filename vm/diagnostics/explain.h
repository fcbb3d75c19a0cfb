// -XX:+ExplainOutOfMemory: the analysis that gari-lab makes of a dump, made of the heap itself.
#pragma once

#include <stdbool.h>

// Prints to stderr. The world is stopped.
void explain_heap(const char *error_message, bool metaspace_is_full);
