// The JDK's own classes, in its file lib/modules. Any thread may read.
#pragma once

#include "classfile/class_path.h"

typedef struct ModuleImage ModuleImage;

// Returns NULL and sets *problem (to be freed) on failure.
ModuleImage *module_image_open(const char *java_home, char **problem);

// The module that holds a package such as "java/lang", or NULL.
const char *module_image_find_package(ModuleImage *image, const char *package);

// Reads a file such as "java/lang/Object.class" of that module into `arena`.
Resource module_image_read(ModuleImage *image, const char *module, const char *file_name, Arena *arena);

// The JDK's reader has no way to report a failed malloc or mmap: it aborts or faults. This tells the handler of that
// signal whether such is the cause.
bool module_image_ran_out_of_memory(void);
