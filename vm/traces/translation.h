// -XX:PrintTranslation: a method's bytecode, its register form and its reference maps, side by side.
//
// The listing knows no handler. It shows every instruction's fields as they are, and recognises the last one by its
// value: as an instruction of the same method, a class, another method's code, or else a number.
#pragma once

#include "vm/interpreter/code.h"

// What an instruction may point to. It starts zeroed, and is filled when it is first needed.
typedef struct {
    const Class *dead; // The classes that are being unloaded, chained through `next`.
    Map classes, codes;
} KnownPointers;

void known_pointers_release(KnownPointers *known);

// The method has been translated. The caller holds classes_lock.
void translation_print(const Method *method, KnownPointers *known);
