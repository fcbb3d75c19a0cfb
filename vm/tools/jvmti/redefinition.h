// Changing a class's bytecode: as it is loaded, or later, while it runs.
//
// Agents *transform* a class file by returning other bytes for it. To *redefine* a class is to give it a new file, and
// to *retransform* it is to let the agents transform its first file again. Only the bodies of methods may change then.
// So objects keep their layout, and each Method, with its place in the vtables, stays the record that it was.
//
// A method whose code is the same in both files keeps its translated and compiled code. Any other is translated anew on
// its next call. Frames that are running it go on with the old code, which an obsolete copy of the Method keeps.
#pragma once

#include "vm/tools/jvmti/environment.h"

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Bytes;

// What a Class's tool_state is, once an agent has changed it. It lies in the class's arena.
typedef struct {
    Bytes original; // What retransforming starts from; NULL bytes for those of the class's file.
    struct OlderFile {
        const ClassFile *file;
        struct OlderFile *next;
    } * older_files;
} ClassHistory;

// ---- transformation.c ----

void transformation_attach(void);

ClassHistory *class_history(Class *class);

typedef struct {
    Class *redefined; // NULL for a class that is being loaded.
    Loader *loader;
    const char *name;
    Handle protection_domain;
} Subject;

// Passes the bytes through the agents that can retransform, or through the others. Returns whether one has changed
// them; then `bytes` has new memory, which the caller frees.
bool transform(Thread *thread, const Subject *subject, bool by_retransformers, Bytes *bytes);

// Code that an agent has added may call the agent's own classes, so the module gets to read those. Throws on failure.
void transformation_open_module(Thread *thread, Module *module);

// ---- comparison.c ----

// Whether the class may get this file.
jvmtiError compare_shapes(const Class *class, const ClassFile *file);

// Whether the two have the same instructions at the same offsets, whatever numbers their constants have.
bool compare_code(const Method *first, const Method *second);
