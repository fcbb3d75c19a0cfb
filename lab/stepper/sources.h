// Finds the Java files that a step recording names, for its page.
#pragma once

#include <jansson.h>

#include "support/base.h"

// Java files, and folders of packages.
typedef VECTOR(const char *) SourcePlaces;

// Ends the process with a message if there is no such place.
void sources_add_place(SourcePlaces *places, const char *path);

// Returns an object from each "package/File.java" to its lines, or to null after a warning. It sets `is_private` if
// not everyone may read one of the files.
json_t *sources_read(const json_t *records, const SourcePlaces *places, bool *is_private);
