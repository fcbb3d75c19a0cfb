// Class loaders: finding a class by name, and defining one from bytes (JVMS 5.3).
//
// A name alone does not identify a class. Java lets a program bring its own loaders, and two of them may each have a
// class "Main". So a name is always looked up in a loader: that of the class whose code uses it. The VM asks the loader
// once, by calling its loadClass, and keeps the answer, so that the name can never come to mean another class.
//
// A class comes to life in steps, each put off until it is needed:
//
//     loading        define.c           parses the file, loads the supertypes, and lays out the fields and the vtable
//     linking        linking.c          verifies the bytecode
//     initializing   initialization.c   runs the static initializer
//     resolving      resolve.c          finds what each name in its code means, one at a time
#pragma once

#include "support/map.h"
#include "vm/objects/class.h"

struct Loader {
    Root object; // Its java.lang.ClassLoader; null for the boot loader.
    Root kept;   // An Object[] with the mirrors and modules that live as long as it does.
    uint32_t kept_count;
    Map classes; // By name: those that it has defined, and those that it has got from other loaders.
    Class *defined;
    bool is_jdk;        // The boot or the platform loader.
    bool is_built_in;   // One of those, or the application's: the JDK never lets go of them.
    bool is_permanent;  // It is built in, or -XX:-ClassUnloading was given.
    bool is_reflection; // JDK 17 and 21 make one for each accessor that reflection generates.
    bool is_dead;       // It is being unloaded.
    Loader *next;

    Map agreements; // By name, for vm/classes/constraints.c.

    // For vm/classes/modules.c.
    Map packages;
    Module *unnamed_module;
};

// Whether the class is the program's, and not the JDK's.
bool class_is_programs(const Class *class);

// The record for a java.lang.ClassLoader, or the boot loader for null. Neither reaches a safepoint.
Loader *loader_of(Handle handle);
Handle loader_handle(Thread *thread, Loader *loader);

// Keeps an object alive as long as a loader other than the boot loader. Returns its position in `kept`; -1 on failure.
int32_t loader_keep(Thread *thread, Loader *loader, Handle value);

// "'app'", "'bootstrap'" or "MyLoader @1b6d3586", as messages name a loader. To be freed. No safepoint.
char *loader_describe(Thread *thread, Loader *loader);

// Names have slashes, and may be those of arrays.

// Loads a class. If a user's loader throws ClassNotFoundException, that is left pending; if the boot loader has no such
// class, the result is NULL with nothing pending.
Class *class_try_load(Thread *thread, Loader *loader, Symbol name);

// The same, but a missing class throws NoClassDefFoundError.
Class *class_load(Thread *thread, Loader *loader, Symbol name);

// The class of the field descriptor, or the V, that starts at `at`.
Class *class_load_type(Thread *thread, Loader *loader, const char *at);

// A class that the loader has loaded already, or NULL.
Class *class_find_loaded(Loader *loader, Symbol name);

// The module of the image, or the entry of the boot class path, from which the boot loader has loaded a class of this
// package; NULL if it has loaded none.
const char *boot_package_source(Symbol package, bool *is_module);

typedef struct ClassDefinition {
    Loader *loader;
    Symbol name;          // The name that it must have, or NULL. A hidden class takes this name instead of its own.
    const uint8_t *bytes; // Outside the heap. They are copied.
    size_t length;
    const char *source; // For the log; may be NULL.
    Handle protection_domain, class_data;
    bool hidden;
    bool weak;         // A hidden class that its loader does not keep alive.
    Class *nest_host;  // For a hidden class that joins a nest.
    bool trusted;      // The VM made the bytes: they are neither verified nor checked for access.
    bool vm_annotated; // Honour the JDK's internal annotations, even if the loader is not the JDK's.
} ClassDefinition;

// Leaves a local handle to the mirror, so that even a weak class lasts until the caller's scope ends.
Class *class_define(Thread *thread, const ClassDefinition *definition);

// Verifies the class and its supertypes, unless that has been done.
bool class_link(Thread *thread, Class *class);

// One step of that, for a method that has bytecode.
bool method_link(Thread *thread, Method *method, bool verifies);

// Adds folders and jars, joined by colons, to those that the boot loader searches. Any thread may, at any time.
void boot_loader_append(const char *entries);

// Calls `visit` for every class that a loader has defined, arrays and primitives included. It runs under classes_lock.
void loader_visit_classes(Loader *loader, void (*visit)(Class *class, void *context), void *context);
