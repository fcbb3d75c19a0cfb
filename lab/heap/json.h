// An analysis of a heap, as JSON. docs/leaks.md lists the keys.
#pragma once

#include <jansson.h>

#include "support/heap/analysis.h"

json_t *heap_json(const HeapAnalysis *analysis);

// An object with the keys "root" and "path".
json_t *heap_path_json(const HeapPath *path);
