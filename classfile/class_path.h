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

// No larger file is read. The largest real class files have about one megabyte.
#define RESOURCE_SIZE_LIMIT (64 * MB)

// The results of reads that failed.
static inline Resource resource_unreadable(const char *source, const char *file_name, const char *reason) {
    return (Resource){.source = source, .problem = text_format("cannot read %s in %s: %s", file_name, source, reason)};
}

static inline Resource resource_too_large(const char *source, const char *file_name) {
    AUTO_FREE char *reason = text_format("it is larger than the limit of %zu MB", RESOURCE_SIZE_LIMIT / MB);
    return resource_unreadable(source, file_name, reason);
}

// `entries` are separated by colons; those that do not exist are skipped, as `java` does.
// An empty entry is the current folder. Reads also skip a jar that does not open; class_path_find_damage names it.
ClassPath *class_path_open(const char *entries);
void class_path_close(ClassPath *path);

// Reads a file such as "java/lang/Object.class" into `arena`, from the first entry that has it.
Resource class_path_read(ClassPath *path, const char *file_name, Arena *arena);

// Describes the first entry that is a file but no readable jar (to be freed), or returns NULL.
char *class_path_find_damage(ClassPath *path);
