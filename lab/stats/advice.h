// The flag to try against each trouble that a log can show. It depends on the JVM and the collector.
#pragma once

#include "lab/log/gc_log.h"

typedef enum {
    TROUBLE_HEAP_FULL,
    TROUBLE_EXPLICIT_GC,
    TROUBLE_METASPACE,
    TROUBLE_LATE_CYCLE, // A concurrent cycle did not finish before memory ran out.
    TROUBLE_EARLY_PROMOTION,
    TROUBLE_HUMONGOUS,
    TROUBLE_SLOW_SAFEPOINT,
    TROUBLE_LONG_STOP,
    TROUBLE_LACK_OF_CPU,
    TROUBLE_LEAK,
} Trouble;

typedef struct {
    const char *flag;
    const char *sentence; // It names the flag.
} Advice;

Advice advice_on(Trouble trouble, const GcLog *log);
