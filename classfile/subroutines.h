// Old compilers made `finally` a subroutine, with jsr and ret. A slot's type there depends on the caller, which
// neither a reference map nor a simple verifier can express. So each call gets its own copy of the subroutine.
#pragma once

#include "classfile/classfile.h"

// Returns `code` itself if it has no jsr or ret; else equivalent code without them, in `arena`, with `origins` set.
// `code` need not be verified. Returns NULL and fills `error` if its subroutines are malformed, or the result
// would pass 65535 bytes. The message gives the reason and the offset; the caller knows the method.
const MethodCode *subroutines_inline(Arena *arena, const MethodCode *code, ClassError *error);
