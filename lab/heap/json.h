// An analysis of a heap, as JSON. docs/leaks.md lists the keys.
#pragma once

#include <stdio.h>

#include "support/heap/analysis.h"

void heap_json_print(FILE *out, const HeapAnalysis *analysis);
