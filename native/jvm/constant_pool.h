// Checking a constant pool index that the class file parser has not checked.
#pragma once

#include "vm/objects/class.h"

// `tags` has the bit 1 << tag for each kind of entry that will do. Throws IllegalArgumentException.
bool constant_pool_expect(Thread *thread, const ClassFile *file, int32_t index, uint32_t tags);
