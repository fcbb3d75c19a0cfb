// Recognising methods so trivial that one instruction of the caller can do their work. They cannot throw, except for a
// null receiver, which is the caller's exception anyway; so no stack trace could ever show that they have no frame.
#pragma once

#include "vm/objects/class.h"

// The field, if the method is `return this.field`.
const Field *trivial_getter(const Method *method);

enum { MOST_TRIVIAL_STORES = 8 };

typedef struct {
    int count;
    struct {
        const Field *field;
        uint16_t local;
    } stores[MOST_TRIVIAL_STORES];
} TrivialStores;

// Whether the method does nothing but `this.field = parameter`, any number of times. A constructor may also call a
// constructor of its superclass that does nothing at all.
bool trivial_setter(const Method *method, TrivialStores *out);
