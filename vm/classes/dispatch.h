// Finding the method that a virtual or interface call runs. That depends on the receiver's class, so it must be quick.
//
// Each class has an array of its methods, the *vtable*. It starts as a copy of the superclass's, and an overriding
// method takes the place of the one that it overrides. So a method has the same index in all subclasses, and a call is
// one load.
//
// An interface's methods cannot have fixed places, since a class may implement any set of interfaces. So each has a
// number of its own, its *selector*, and each class has a small hash table from selectors to methods. That starts
// empty, and gains an entry whenever a call misses.
//
// The verifier lets any object pass for an interface, so a call must also check that its receiver implements the
// interface that it names. An entry in the table proves that, provided that the number belongs to this very interface.
// So a method that an interface inherits, from another or from Object, or that is private, gets an alias: a number for
// calls through that interface.
#pragma once

#include "vm/objects/class.h"

typedef struct {
    int32_t selector; // The dispatch_index of the interface's method; 0 in a free entry.
    Method *method;
} InterfaceEntry;

struct InterfaceTable {
    uint32_t mask, count;
    InterfaceEntry entries[];
};

// Selectors go down from NO_DISPATCH to the negative of this.
enum { SELECTOR_LIMIT = 1 << 30 };

// The dispatch index for invokevirtual, which can reach an interface's method through a class that inherits it. Unlike
// invokeinterface it may then select a method that is not public, so the two must not share an entry of the table.
static inline int32_t dispatch_virtual_index(const Method *method) {
    return method->dispatch_index < NO_DISPATCH ? method->dispatch_index - SELECTOR_LIMIT : method->dispatch_index;
}

// NULL if dispatch_select has to decide. The result may be abstract. It reaches no safepoint.
ALWAYS_INLINE Method *dispatch_lookup(const Class *receiver, int32_t dispatch_index) {
    assert(dispatch_index != NO_DISPATCH && dispatch_index < (int32_t)receiver->vtable_length);
    if (dispatch_index >= 0) return receiver->vtable[dispatch_index];
    const InterfaceTable *table = LOAD_ACQUIRE(&receiver->interface_table);
    for (uint32_t i = (uint32_t)dispatch_index;; i++) {
        const InterfaceEntry *entry = &table->entries[i & table->mask];
        int32_t selector = LOAD_ACQUIRE(&entry->selector);
        if (LIKELY(selector == dispatch_index)) return entry->method;
        if (selector == 0) return NULL;
    }
}

// The search of JVMS 5.4.3.3 and 5.4.3.4, through superclasses and interfaces. NULL if there is none; nothing is
// thrown.
Method *class_find_method(const Class *class, Symbol name, Symbol descriptor);

// The method that a virtual or interface call of `resolved` runs on an instance of `receiver` (JVMS 5.4.6).
// Throws AbstractMethodError and its like.
Method *class_select_method(Thread *thread, Class *receiver, Method *resolved);

// class_select_method, with the method's own dispatch index or its virtual one.
Method *dispatch_select(Thread *thread, Class *receiver, Method *resolved, int32_t dispatch_index);

// The dispatch index for a virtual or interface call that names `resolved` as a member of `named`; or NO_DISPATCH.
int32_t dispatch_index_of_call(Class *named, const Method *resolved);

// class_select_method for such a call. If it succeeds, dispatch_lookup finds the method from then on.
Method *dispatch_select_for_call(Thread *thread, Class *receiver, Class *named, Method *resolved);

// The one default method that `class` inherits (JVMS 5.4.6), or an abstract one if there is no default. NULL if no
// interface declares it. Where defaults conflict, *rival is a second one.
Method *class_find_interface_method(const Class *class, Symbol name, Symbol descriptor, Method **rival);

void throw_conflicting_defaults(Thread *thread, const Method *first, const Method *second);
