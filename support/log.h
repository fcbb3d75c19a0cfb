// Unified logging, as HotSpot's -Xlog: a message has a level and a set of tags, and each output selects by both.
#pragma once

#include "support/base.h"

// A line shows its tags in the order of this list.
// clang-format off
#define LOG_TAGS(X) \
    X(GC, gc) X(CLASS, class) X(SAFEPOINT, safepoint) X(HEAP, heap) X(PHASES, phases) X(AGE, age) \
    X(ROOTS, roots) \
    X(CPU, cpu) X(ERGO, ergo) X(EXIT, exit) X(INIT, init) X(LOAD, load) X(UNLOAD, unload) X(METASPACE, metaspace) \
    X(PROMOTION, promotion) X(REF, ref) X(TASK, task) X(MARKING, marking) X(HUMONGOUS, humongous) \
    X(FREELIST, freelist) X(LEGACY, legacy) X(VERIFY, verify) X(START, start) X(LOGGING, logging) \
    X(JIT, jit) X(DEOPTIMIZATION, deoptimization) X(TLAB, tlab) X(RESOLVE, resolve) \
    X(VERIFICATION, verification) X(EXCEPTIONS, exceptions) X(MONITORINFLATION, monitorinflation)
// clang-format on

enum {
#define X(NAME, name) LOG_TAG_NUMBER_##NAME,
    LOG_TAGS(X)
#undef X
        LOG_TAG_COUNT
};

// A set of tags, such as LOG_GC | LOG_HEAP.
typedef uint64_t LogTags;
enum {
#define X(NAME, name) LOG_##NAME = (LogTags)1 << LOG_TAG_NUMBER_##NAME,
    LOG_TAGS(X)
#undef X
};

typedef enum { LOG_TRACE, LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_OFF } LogLevel;

// Applies one option, given as the text after "-Xlog". Returns NULL, or what is wrong with it (to be freed).
char *log_configure(const char *option);

// The same while other threads log.
char *log_reconfigure(const char *option);

bool log_enabled(LogLevel level, LogTags tags);

// Writes one whole line to each output that selects it. Any thread may call it.
void log_print(LogLevel level, LogTags tags, const char *format, ...) PRINTF_LIKE(3);

// Nanoseconds since the process started.
int64_t log_uptime(void);

// Closes every log file, and returns to the start: warnings and errors go to stdout. Like log_configure, it must not
// run while another thread logs.
void log_reset(void);
