// The tables of -XX:PrintLayout.
#pragma once

#include "vm/types.h"

// Prints on stdout how the class's instances, static fields and methods are laid out. The caller has classes_lock.
void layout_print(const Class *class);
