// An analysis of a heap, as text for a person: the answer first, and the tables behind it.
#pragma once

#include <stdio.h>

#include "support/heap/analysis.h"

// With `metaspace_is_full`, the class loaders are the answer, whatever fills the heap.
void heap_report_print(FILE *out, const HeapAnalysis *analysis, bool metaspace_is_full);
