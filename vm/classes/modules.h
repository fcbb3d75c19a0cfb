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
