// The exceptions of instructions that fail, for whatever runs them.
#pragma once

#include "vm/types.h"

void throw_division_by_zero(Thread *thread);
void throw_bad_cast(Thread *thread, Class *from, Class *to);
void throw_bad_store(Thread *thread, const Class *stored);
