// One destination of the log: what it selects, how it decorates a line, and its file. Only the log uses this.
#pragma once

#include "support/log.h"

// A line shows its decorations in this order. Each has a name and an abbreviation.
#define LOG_DECORATORS(X)                  \
    X(TIME, "time", "t")                   \
    X(UTC_TIME, "utctime", "utc")          \
    X(UPTIME, "uptime", "u")               \
    X(TIME_MILLIS, "timemillis", "tm")     \
    X(UPTIME_MILLIS, "uptimemillis", "um") \
    X(TIME_NANOS, "timenanos", "tn")       \
    X(UPTIME_NANOS, "uptimenanos", "un")   \
    X(HOSTNAME, "hostname", "hn")          \
    X(PID, "pid", "p")                     \
    X(TID, "tid", "ti")                    \
    X(LEVEL, "level", "l")                 \
    X(TAGS, "tags", "tg")

typedef enum {
#define X(NAME, name, abbreviation) DECORATOR_##NAME,
    LOG_DECORATORS(X)
#undef X
        DECORATOR_COUNT
} LogDecorator;

#define LOG_DEFAULT_DECORATORS (1U << DECORATOR_UPTIME | 1U << DECORATOR_LEVEL | 1U << DECORATOR_TAGS)

// Selects the messages that have exactly these tags, or with `wildcard` at least these, from `level` up.
typedef struct {
    LogTags tags;
    bool wildcard;
    LogLevel level;
} LogSelector;

// A full file is renamed to PATH.0, PATH.1 and so on, and the oldest of `file_count` gives way.
typedef struct {
    uint64_t file_count; // 0 for no rotation.
    uint64_t file_size;  // 0 for no limit.
} LogRotation;

typedef struct LogOutput {
    struct LogOutput *next;
    VECTOR(LogSelector) selectors; // The last one that matches a message decides.
    LogLevel unselected_level;     // For the messages that none matches.
    unsigned decorators;           // A bit for each LogDecorator.
    int widths[DECORATOR_COUNT];   // The widest that each decoration has been, so that columns line up.

    int descriptor;
    char *path; // NULL for stdout and stderr.
    LogRotation rotation;
    uint64_t size, next_archive;
    bool has_failed;
} LogOutput;

// The list of all outputs starts at log_stdout.
extern LogOutput log_stdout, log_stderr;

// No output selects anything below this level.
extern LogLevel log_lowest_level;

extern const char *const log_level_names[LOG_OFF + 1];
extern const char *const log_tag_names[LOG_TAG_COUNT];

// Opens `path`, first moving aside a log that is there. Returns NULL, or the problem (to be freed).
char *log_output_open(LogOutput *output);

// The caller holds the log's lock.
void log_output_write(LogOutput *output, const char *line, size_t length);
