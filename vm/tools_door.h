// All that the core knows of the tools. gari builds and runs without vm/tools, and then refuses their options.
//
// The rest needs no door. A tool learns what happens from events (vm/events.h), gets control by intercepting
// instructions (vm/interpreter/binding.h), and looks at threads through handshakes and the frame iterator.
#pragma once

#include "vm/types.h"

typedef struct {
    // SIGQUIT has arrived. Returns whether that was a client's request to attach, and so asks for no thread dump.
    bool (*take_quit_signal)(void);

    // The C function for a native method, if a tool has one; else NULL.
    void *(*find_native)(const Method *method);
} Tools;

// NULL if there are none.
extern const Tools *vm_tools;

// It is there only if vm/tools is. Adds the listeners that `options` asks for, and precedes vm_create.
__attribute__((weak)) const Tools *tools_open(void);
