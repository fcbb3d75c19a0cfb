// -XX:+ExplainOutOfMemory: the analysis that gari-lab makes of a dump, made of the heap itself.
#pragma once

#include <stdio.h>

#include "vm/types.h"

// The world is stopped.
void explain_heap(FILE *out, bool metaspace_is_full);

// Why the argument of the running native method is alive, in lines; to be freed. NULL if nothing else holds it, and
// after throwing. It stops the world.
char *explain_path(Thread *thread, Handle object);
