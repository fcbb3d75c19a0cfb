// Selecting and decorating messages. One lock guards the outputs, which keeps lines whole and their times in order. A
// message below every selected level does not take it.
#include "support/log_output.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/memory_stream.h"

const char *const log_level_names[] = {"trace", "debug", "info", "warning", "error", "off"};
const char *const log_tag_names[] = {
#define X(NAME, name) #name,
    LOG_TAGS(X)
#undef X
};

LogOutput log_stdout, log_stderr;
LogLevel log_lowest_level;

// Reconfiguring may log a warning.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int64_t start_time;

__attribute__((constructor)) static void log_start(void) {
    start_time = clock_monotonic();
    log_reset();
}

void log_reset(void) {
    for (LogOutput *output = &log_stdout, *next; output; output = next) {
        next = output->next;
        free(output->selectors.items);
        if (output == &log_stdout || output == &log_stderr) continue;
        close(output->descriptor);
        free(output->path);
        free(output);
    }
    log_stderr =
        (LogOutput){.descriptor = STDERR_FILENO, .unselected_level = LOG_OFF, .decorators = LOG_DEFAULT_DECORATORS};
    log_stdout = log_stderr;
    log_stdout.next = &log_stderr;
    log_stdout.descriptor = STDOUT_FILENO;
    log_stderr.unselected_level = log_lowest_level = LOG_WARNING;
}

int64_t log_uptime(void) { return clock_monotonic() - start_time; }

static const LogSelector *deciding_selector(const LogOutput *output, LogTags tags) {
    for (size_t i = output->selectors.count; i-- > 0;) {
        const LogSelector *selector = &output->selectors.items[i];
        if (selector->tags == (selector->wildcard ? tags & selector->tags : tags)) return selector;
    }
    return NULL;
}

// A warning that no option has asked for must not get into the program's output, so it goes to stderr. As in HotSpot,
// it is a selector for stdout that turns it off.
static bool selects(const LogOutput *output, LogLevel level, LogTags tags) {
    const LogSelector *selector = deciding_selector(output, tags);
    if (selector) return level >= selector->level;
    return level >= output->unselected_level && !deciding_selector(&log_stdout, tags);
}

bool log_enabled(LogLevel level, LogTags tags) {
    if (level < LOAD_RELAXED(&log_lowest_level)) return false;
    bool enabled = false;
    pthread_mutex_lock(&lock);
    for (const LogOutput *output = &log_stdout; output && !enabled; output = output->next)
        enabled = selects(output, level, tags);
    pthread_mutex_unlock(&lock);
    return enabled;
}

char *log_reconfigure(const char *option) {
    pthread_mutex_lock(&lock);
    char *problem = log_configure(option);
    pthread_mutex_unlock(&lock);
    return problem;
}

typedef struct {
    LogLevel level;
    LogTags tags;
    int64_t wall_time, uptime;
    const char *text;
} Message;

// ISO 8601, as in 2025-03-01T14:05:09.123-0300.
static int print_date(FILE *line, int64_t wall_time, struct tm *(*to_calendar)(const time_t *, struct tm *)) {
    time_t seconds = wall_time / NANOS_PER_SECOND;
    struct tm calendar;
    to_calendar(&seconds, &calendar);
    char date[32], zone[8];
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &calendar);
    strftime(zone, sizeof zone, "%z", &calendar);
    return fprintf(line, "%s.%03ld%s", date, wall_time % NANOS_PER_SECOND / NANOS_PER_MILLI, zone);
}

static int print_hostname(FILE *line) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return fprintf(line, "%s", name);
}

static int print_tags(FILE *line, LogTags tags) {
    int width = 0;
    for (int tag = 0; tag < LOG_TAG_COUNT; tag++)
        if (tags >> tag & 1) width += fprintf(line, "%s%s", width ? "," : "", log_tag_names[tag]);
    return width;
}

// Returns the width of what it printed.
static int print_decoration(FILE *line, LogDecorator decorator, const Message *message) {
    int64_t millis = message->uptime / NANOS_PER_MILLI;
    switch (decorator) {
    case DECORATOR_TIME: return print_date(line, message->wall_time, localtime_r);
    case DECORATOR_UTC_TIME: return print_date(line, message->wall_time, gmtime_r);
    case DECORATOR_UPTIME: return fprintf(line, "%ld.%03lds", millis / 1000, millis % 1000);
    case DECORATOR_TIME_MILLIS: return fprintf(line, "%ldms", message->wall_time / NANOS_PER_MILLI);
    case DECORATOR_UPTIME_MILLIS: return fprintf(line, "%ldms", millis);
    case DECORATOR_TIME_NANOS: return fprintf(line, "%ldns", start_time + message->uptime);
    case DECORATOR_UPTIME_NANOS: return fprintf(line, "%ldns", message->uptime);
    case DECORATOR_HOSTNAME: return print_hostname(line);
    case DECORATOR_PID: return fprintf(line, "%d", getpid());
    case DECORATOR_TID: return fprintf(line, "%d", gettid());
    case DECORATOR_LEVEL: return fprintf(line, "%s", log_level_names[message->level]);
    default: return print_tags(line, message->tags);
    }
}

static void write_message(LogOutput *output, const Message *message) {
    AUTO_FREE char *bytes = NULL;
    FILE *line = memory_stream_open(&bytes);
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1)) continue;
        fputc('[', line);
        int width = print_decoration(line, decorator, message);
        output->widths[decorator] = MAX(output->widths[decorator], width);
        fprintf(line, "%*s]", output->widths[decorator] - width, "");
    }
    fprintf(line, "%s%s\n", output->decorators ? " " : "", message->text);
    fclose(line);
    log_output_write(output, bytes, strlen(bytes));
}

void log_print(LogLevel level, LogTags tags, const char *format, ...) {
    if (!log_enabled(level, tags)) return;
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_vformat(format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&lock);
    Message message = {level, tags, clock_wall(), log_uptime(), text};
    for (LogOutput *output = &log_stdout; output; output = output->next)
        if (selects(output, level, tags)) write_message(output, &message);
    pthread_mutex_unlock(&lock);
}
