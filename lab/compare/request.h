// The command lines of gari-lab compare and min-heap, and the rows that they ask for.
#pragma once

#include "lab/compare/contender.h"
#include "lab/gate.h"
#include "lab/rows.h"

#define USUAL_COLLECTORS "Serial,Parallel,G1,ZGC,Shenandoah"

#define CONTENDERS_HELP                                                                                        \
    "  --gc LIST       the collectors (" USUAL_COLLECTORS "); also CMS, MarkSweep, Epsilon, RefCount,\n"       \
    "                  Pauseless, LXR, and OpenJ9's gencon, balanced, optthruput, optavgpause\n"               \
    "  --flags FLAGS   a set of JVM flags to compare; give it once for each set, as in\n"                      \
    "                  --flags NewRatio=1 --flags 'NewRatio=2 -Xms1g'. A flag without a dash is one of -XX:\n" \
    "  --hotspot       add rows for the installed java\n"                                                      \
    "  --java PATH     run this java or JDK in place of gari; give it once for each JVM\n"                     \
    "  --logs FOLDER   where to keep the logs and the output (a new gc-logs-N)\n"                              \
    "  --json          print an array with an object for each row\n"                                           \
    "  --csv           print the same as CSV\n"

// One of --heaps.
typedef struct {
    uint64_t bytes;
    double multiple; // Of the least heap, if `bytes` is 0.
} HeapSize;

typedef struct {
    VECTOR(CollectorId) collectors;
    VECTOR(const char *) flag_sets;
    VECTOR(const char *) javas;
    VECTOR(HeapSize) heaps;
    bool with_hotspot;
    const char *page;
    Format format;
    Gate gate;
    Comparison comparison;
} Request;

// Fills in the comparison's contenders too, without heap sizes, and makes its folder. `figures` has the keys for
// --fail-if, and is NULL for min-heap. Bad input ends the process with a message.
Request request_read(int argc, char **argv, json_t *figures);
