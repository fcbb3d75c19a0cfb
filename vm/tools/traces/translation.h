// -XX:PrintTranslation: a method's bytecode, its register form and its reference maps, side by side.
#pragma once

#include "vm/code/code.h"

// The method has been translated. The caller holds classes_lock.
void translation_print(const Method *method);
