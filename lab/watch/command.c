// gari-lab watch: follows a GC log, and prints each pause as it happens.
#include "lab/command.h"

#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "lab/log/reader.h"
#include "lab/progress.h"
#include "lab/stats/text.h"
#include "lab/stats/words.h"
#include "lab/watch/tail.h"
#include "support/clock.h"
#include "support/printable.h"

#define POLL_INTERVAL (100 * NANOS_PER_MILLI)

// Of what the log holds at the start, only the latest events are printed.
#define BACKLOG 10

// A safepoint gets a line of its own if it held the program up for this long beyond its pause.
#define NOTABLE_DELAY (10 * MILLISECOND)

typedef struct {
    double start, duration, end;
    char *what;
} Event;

typedef VECTOR(Event) Events;

typedef struct {
    Tail tail;
    Reader reader;
    size_t pauses, stalls, stops, samples; // How many of each have been seen.
    double last_duration;                  // Of the latest pause that was.
    double total, longest;
    bool has_caught_up, has_started;
} Watch;

static volatile sig_atomic_t is_interrupted;

static void interrupt(UNUSED int number) { is_interrupted = true; }

static void add_event(Events *events, double start, double duration, char *what) {
    VECTOR_PUSH(events, (Event){start, duration, start + duration, what});
}

// "  94.0 MB -> 85.0 MB", if the log has the sizes around the pause. To be freed.
static char *sizes_of(Watch *watch, const GcLog *log, const Pause *pause) {
    double end = pause->start + pause->duration;
    while (watch->samples < log->heap.count && log->heap.items[watch->samples].time < end - 1) watch->samples++;
    if (log->clocks.count == 0 || watch->samples >= log->heap.count || log->heap.items[watch->samples].time > end + 1)
        return text_format("%s", "");
    const HeapSample *sample = &log->heap.items[watch->samples];
    if (log->collector == COLLECTOR_ZGC) return text_format("%s", ""); // Its samples are of whole cycles.
    return text_format(", %s -> %s", words_size(sample->before).text, words_size(sample->after).text);
}

static void add_pauses(Watch *watch, const GcLog *log, Events *events) {
    // A full collection is logged before the young one that it ran in, which then takes its place.
    if (watch->pauses > 0 && log->pauses.items[watch->pauses - 1].duration != watch->last_duration) {
        watch->total -= watch->last_duration;
        watch->pauses--;
    }
    for (; watch->pauses < log->pauses.count; watch->pauses++) {
        const Pause *pause = &log->pauses.items[watch->pauses];
        const char *cause = log->causes.items[pause->cause];
        AUTO_FREE char *sizes = sizes_of(watch, log, pause);
        add_event(events, pause->start, pause->duration,
                  text_format("%s%s%s%s%s", log->kinds.items[pause->kind], *cause ? " (" : "", cause, *cause ? ")" : "",
                              sizes));
        watch->total += watch->last_duration = pause->duration;
        watch->longest = fmax(watch->longest, pause->duration);
    }
}

static void add_waits(Watch *watch, const GcLog *log, Events *events) {
    for (; watch->stalls < log->stalls.count; watch->stalls++) {
        const Stall *stall = &log->stalls.items[watch->stalls];
        add_event(events, stall->start, stall->duration,
                  text_format("%s of one thread", words_stall_kind(stall->kind)));
    }
    for (; watch->stops < log->stops.count; watch->stops++) {
        const Stop *stop = &log->stops.items[watch->stops];
        const char *operation = log->operations.items[stop->operation];
        double paused = stop->pause < log->pauses.count ? log->pauses.items[stop->pause].duration : 0;
        if ((stop->pause == NO_PAUSE ? stop->duration : fmin(stop->reaching, stop->duration - paused)) < NOTABLE_DELAY)
            continue;
        AUTO_FREE char *reaching =
            isnan(stop->reaching) ? NULL : text_format(", %s to reach it", words_time(stop->reaching).text);
        add_event(events, stop->start, stop->duration,
                  text_format("Safepoint%s%s%s", *operation ? " " : "", operation, reaching ? reaching : ""));
    }
}

static int by_end(const void *first, const void *second) {
    const Event *a = first, *b = second;
    return compare_numbers(a->end, b->end);
}

static void print_news(Watch *watch) {
    const GcLog *log = &watch->reader.builder.log;
    Events events = {0};
    add_pauses(watch, log, &events);
    add_waits(watch, log, &events);
    if (events.count && log->clocks.count) qsort(events.items, events.count, sizeof(Event), by_end);
    size_t skipped = watch->has_caught_up || events.count <= BACKLOG ? 0 : events.count - BACKLOG;
    if (events.count) progress_clear();
    if (skipped) printf("... %s earlier\n", words_count((double)skipped).text);
    for (size_t i = 0; i < events.count; i++) {
        const Event *event = &events.items[i];
        AUTO_FREE char *raw = event->what, *what = i < skipped ? NULL : printable_text(raw);
        if (what)
            printf("%-18s %9s ms  %s\n", log->clocks.count ? words_moment(log, event->start).text : "no time stamp",
                   words_milliseconds(event->duration).text, what);
    }
    free(events.items);
    if (fflush(stdout) != 0) is_interrupted = true;
}

static void show_status(const Watch *watch) {
    const GcLog *log = &watch->reader.builder.log;
    AUTO_FREE char *status = text_format("Pauses: %s, %s in all, %s at most. Stalls: %s",
                                         words_count((double)log->pauses.count).text, words_time(watch->total).text,
                                         words_time(watch->longest).text, words_count((double)log->stalls.count).text);
    progress_show(status, 0, 0);
}

// The reader asks for more when it has passed on all whole lines, so this is where they are printed.
static size_t wait_for_bytes(void *context, char *buffer, size_t size) {
    Watch *watch = context;
    if (watch->has_caught_up) print_news(watch);
    while (!is_interrupted) {
        size_t count = tail_read(&watch->tail, buffer, size);
        if (!watch->has_started)
            fprintf(stderr, "%s %s. Ctrl-C ends with its figures.\n", watch->tail.name ? "Watching" : "Waiting for",
                    watch->reader.builder.file);
        watch->has_started = true;
        if (count > 0 || watch->tail.has_ended) return count;
        print_news(watch);
        watch->has_caught_up = true;
        show_status(watch);
        nanosleep(&(struct timespec){.tv_nsec = POLL_INTERVAL}, NULL);
    }
    return 0;
}

static int run(int argc, char **argv) {
    int option = getopt_long(argc, argv, ":", (const struct option[]){{0}}, NULL);
    if (option != -1) command_fail_option(option, argv);
    if (optind != argc - 1) fail("name one GC log, or - for standard input; see gari-lab watch --help");
    char *name = printable_text(text_equals(argv[optind], "-") ? "standard input" : argv[optind]);
    Watch watch = {.tail.path = argv[optind], .reader.builder = builder_start()};
    watch.reader.builder.file = name;

    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct stat status;
    bool is_stream = text_equals(argv[optind], "-") || (stat(argv[optind], &status) == 0 && !S_ISREG(status.st_mode));
    const char *problem = reader_follow(&watch.reader, (ByteSource){wait_for_bytes, &watch, is_stream});
    print_news(&watch);
    progress_clear();

    GcLog log = reader_finish(&watch.reader);
    if (!problem) problem = reader_why_no_log(&watch.reader);
    if (problem) fail("%s %s", name, problem);
    log.name = name;
    gc_log_warn(&log);
    Summary summary = summary_of(&log);
    putchar('\n');
    summary_print(stdout, &summary);
    return 0;
}

const Command watch_command = {
    .name = "watch",
    .arguments = "LOG",
    .summary = "Follows a growing GC log, and prints each pause as it happens.",
    .details =
        "It prints pauses, stalls and slow safepoints. It goes on when the log is rotated or truncated, and waits\n"
        "for one that does not exist yet. With - it follows standard input. Ctrl-C ends it with the figures of\n"
        "gari-lab stats for all that it has read.\n",
    .run = run,
};
