// What the compiler tells of its work: -XX:+PrintCompilation, -XX:+CITime, -Xlog:deoptimization, and perf's map.
#pragma once

#include "vm/compiler/graph/graph.h"

// For one that has ended, well or with the graph's `problem`. Either text may be NULL.
void report_compilation(const Graph *graph, uint32_t id, const char *inlining, const char *listing);

void report_code(const Code *code, const uint8_t *address, size_t size);
void report_retirement(const CompiledCode *compiled, const char *why);
void report_deoptimization(const CompiledCode *compiled, const Frame *frames, size_t count, Reason reason);
void report_full_cache(void);

// Adds the time since `start` to the phase's, and returns the present time.
int64_t report_phase(const char *name, int64_t start);

void report_totals(void);
