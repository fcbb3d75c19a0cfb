// A handler's name comes from the executable's symbol table, so no list of them has to be kept.
#pragma once

#include "vm/types.h"

// Its C function's name in lower case, without "op_" and the kind of barrier. A pair has the name of its first
// half and " +". To be freed. One thread at a time.
char *handler_name(Handler *handler);
