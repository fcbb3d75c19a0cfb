// Finding the method that a virtual or interface call runs.
//
// A class's methods have fixed places in the vtable of all its subclasses. An interface's methods cannot, since a class
// may implement any set of interfaces. So each has a number of its own, and each class has a small hash table from
// those numbers to methods. That starts empty, and gains an entry whenever a call misses.
#pragma once

#include "vm/classes/class.h"

typedef struct {
    int32_t selector; // The dispatch_index of the interface's method; 0 in a free entry.
    Method *method;
} InterfaceEntry;

struct InterfaceTable {
    uint32_t mask, count;
    InterfaceEntry entries[];
};

// NULL if class_select_method has to decide. The result may be abstract. It reaches no safepoint.
ALWAYS_INLINE Method *dispatch_lookup(const Class *receiver, int32_t dispatch_index) {
    if (dispatch_index >= 0) return receiver->vtable[dispatch_index];
    const InterfaceTable *table = LOAD_ACQUIRE(&receiver->interface_table);
    for (uint32_t i = (uint32_t)dispatch_index;; i++) {
        const InterfaceEntry *entry = &table->entries[i & table->mask];
        int32_t selector = LOAD_ACQUIRE(&entry->selector);
        if (LIKELY(selector == dispatch_index)) return entry->method;
        if (selector == 0) return NULL;
    }
}

// The one default method that `class` inherits (JVMS 5.4.6), or an abstract one if there is no default. NULL if no
// interface declares it. Where defaults conflict, *rival is a second one.
Method *class_find_interface_method(const Class *class, Symbol name, Symbol descriptor, Method **rival);

void throw_conflicting_defaults(Thread *thread, const Method *first, const Method *second);
void throw_does_not_implement(Thread *thread, const Class *receiver, const Class *interface);
