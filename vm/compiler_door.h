// All that the core knows of the compiler. gari builds and runs without vm/compiler, and then only interprets.
//
// The rest needs no door. The compiler gets control by intercepting instructions (vm/interpreter/binding.h), shows its
// frames through the frame iterator (vm/stack/frames.h), and listens for classes that are unloaded.
#pragma once

#include "gc/host.h"
#include "vm/types.h"

struct JavaFrame;

typedef struct {
    const void *interpreter_entry; // What Method.entry is until the method has been compiled.

    // A method has been translated, and no thread has run it yet; or a debugger has stopped watching it.
    void (*code_created)(Code *code);

    // These may break what compiled code has assumed, and return once that code can run no more. A class is about to
    // become linked, and so has no instance yet. A java.lang.invoke.CallSite has got a new target.
    void (*class_linking)(Thread *thread, Class *class);
    void (*call_site_changed)(Thread *thread, Handle call_site);

    // The same, in a stopped world, for the methods that a tool has revised: see vm/interpreter/binding.h.
    void (*code_revised)(void);

    // The objects that compiled code uses: that of classes which are never unloaded, or that of the others.
    void (*visit_roots)(bool permanent, RootVisitor *visit, void *context);

    // For the handler of SIGBUS, with its ucontext_t. Returns whether compiled code has faulted, and can go on.
    bool (*recover)(void *context);

    // For the handler of any signal. If it has interrupted compiled code, this points the iterator to the method that
    // was running, inlined or not, and returns true. That frame tells only where it is; the older ones are as usual,
    // but none is thawed.
    bool (*find_frame)(const Thread *thread, void *context, struct JavaFrame *frame);

    int64_t (*compile_nanos)(void);
    HeapUsage (*code_usage)(void);
} Compiler;

// NULL if gari only interprets.
extern const Compiler *vm_compiler;

// It is there only if vm/compiler is. Returns NULL if it is not wanted, or cannot work here.
__attribute__((weak)) const Compiler *compiler_open(void);
