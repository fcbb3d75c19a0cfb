// Finding class files in a list of folders and jars. Any thread may read.
#pragma once

#include "support/arena.h"

typedef struct ClassPath ClassPath;

typedef struct {
    const uint8_t *bytes; // NULL if nothing was found, or reading failed.
    size_t length;
    const char *source; // The folder, jar or module that it came from. It outlives the call.
    char *problem;      // Why reading failed, to be freed; or NULL.
} Resource;

// `entries` are separated by colons; those that do not exist are skipped, as `java` does.
ClassPath *class_path_open(const char *entries);
void class_path_close(ClassPath *path);

// Reads a file such as "java/lang/Object.class" into `arena`, from the first entry that has it.
Resource class_path_read(ClassPath *path, const char *file_name, Arena *arena);

// Describes the first entry that is a file but no readable jar (to be freed), or returns NULL.
char *class_path_find_damage(ClassPath *path);
