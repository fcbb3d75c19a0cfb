// One jar, read through libzip in the way that the JDK reads it. Any thread may read.
#pragma once

#include "classfile/class_path.h"

typedef struct Jar Jar;

// `path` must outlive the jar. Returns NULL and sets *problem (to be freed) on failure.
Jar *jar_open(const char *path, char **problem);
void jar_close(Jar *jar);

Resource jar_read(Jar *jar, const char *file_name, Arena *arena);
