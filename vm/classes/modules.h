// The VM's view of the module graph: which module holds a package, who reads it, and to whom it is exported.
#pragma once

#include "support/symbol.h"
#include "vm/types.h"

// None of these reaches a safepoint.

// The named module of `loader` that holds the package, or else the loader's unnamed module. Until the JDK has defined
// java.base, every class of the boot loader belongs to it.
Module *module_of_package(Loader *loader, Symbol package);

// Its java.lang.Module. That is null for the boot loader's until the JDK defines it; the mirrors made before then get
// theirs at that moment.
Object *module_object(Module *module);

// NULL for an unnamed module, and for one without a version.
const char *module_name(const Module *module);
const char *module_version(const Module *module);

bool module_reads(const Module *from, const Module *to);
bool module_exports(const Module *module, Symbol package, const Module *to);

// ---- Changing the graph. ----

typedef struct {
    Handle object; // The java.lang.Module. A loader that can die must keep it: see loader_keep.
    Loader *loader;
    Symbol name, version;
    bool is_open; // It exports all its packages to everyone.
    const Symbol *packages;
    size_t package_count;
} ModuleDefinition;

// Returns NULL; or, having changed nothing, why the loader cannot have this module (to be freed).
char *module_define(const ModuleDefinition *definition);

void module_set_boot_unnamed(Handle object);

// The record of a named java.lang.Module that has been defined; NULL for any other.
Module *module_of_object(Object *object);
Module *module_unnamed(Loader *loader);

// With `to` NULL, it reads all unnamed modules.
void module_add_reads(Module *from, const Module *to);

typedef enum { EXPORT_TO_ONE, EXPORT_TO_ALL_UNNAMED, EXPORT_TO_ALL } ExportKind;

// `to` counts for EXPORT_TO_ONE only. Returns false if the module does not hold the package.
bool module_add_exports(Module *module, Symbol package, ExportKind kind, const Module *to);

// ---- Unloading. ----

// Removes the edges that lead to the modules of dead loaders.
void modules_purge(void);
void modules_free(Loader *loader);
