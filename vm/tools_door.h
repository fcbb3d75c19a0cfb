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

    // JNI's GetEnv, for a version of JVMTI. It returns one of JNI's codes.
    int (*get_env)(void **env, int version);
} Tools;

// NULL if there are none.
extern const Tools *vm_tools;

// It is there only if vm/tools is. It sets vm_tools and starts what `options` asks for. Precedes vm_create.
__attribute__((weak)) void tools_open(void);
