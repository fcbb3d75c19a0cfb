#include "lab/compare/contender.h"

#include <unistd.h>

#include "lab/stats/words.h"
#include "support/printable.h"
#include "support/quantity.h"

CollectorId contender_collector(const Contender *contender) {
    return contender->collector || !contender->runs.count ? contender->collector
                                                          : contender->runs.items[0].log.collector;
}

char *contender_name(const Contender *contender) {
    CollectorId collector = contender_collector(contender);
    const char *words[4] = {0}, **next = words;
    if (!text_equals(contender->jvm->name, "gari")) *next++ = contender->jvm->name;
    if (collector)
        *next++ = collector_is_openj9(collector) ? collector_names[collector].flag : collector_names[collector].name;
    if (*contender->flags) *next = contender->flags;
    AUTO_FREE char *name = text_join(" ", words);
    return printable_text(*name ? name : "default");
}

char *contender_label(const Contender *contender) {
    AUTO_FREE char *name = contender_name(contender);
    return contender->heap ? text_format("%s at %.6g MB", name, (double)contender->heap / MB) : text_format("%s", name);
}

// "logs/2-HotSpot-G1", with "-run3" if there are several.
static char *stem_of(const Contender *contender, const Comparison *comparison) {
    enum { LONGEST_LABEL = 80 };
    AUTO_FREE char *label = contender_label(contender);
    for (char *at = label; *at; at++) {
        if (!isalnum((unsigned char)*at)) *at = '-';
    }
    AUTO_FREE char *run = comparison->rounds > 1 ? text_format("-run%zu", contender->runs.count + 1) : NULL;
    return text_format("%s/%s%zu-%.*s%s", comparison->folder, contender->is_probe ? "search-" : "", contender->number,
                       LONGEST_LABEL, label, run ? run : "");
}

// The contender's flags, and then the shared options. A flag without a dash, such as NewRatio=1, is one of -XX:.
static void add_options(Names *command, const Contender *contender, const Comparison *comparison) {
    AUTO_FREE char *copy = text_format("%s", contender->flags);
    for (char *rest = copy, *word; (word = strsep(&rest, " \t"));) {
        if (*word) VECTOR_PUSH(command, text_format("%s%s", *word == '-' || *word == '@' ? "" : "-XX:", word));
    }
    size_t count = jvm_count_options(comparison->arguments);
    for (size_t i = 0; i < count; i++) VECTOR_PUSH(command, text_format("%s", comparison->arguments[i]));
}

static void release(Names *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    free(words->items);
}

// The size that the last option with one of these spellings gives, or else NAN.
static double size_option(const Contender *contender, const Comparison *comparison, const char *const *spellings) {
    Names options = {0};
    add_options(&options, contender, comparison);
    double last = NAN;
    for (size_t i = 0; i < options.count; i++) {
        for (const char *const *spelling = spellings; *spelling; spelling++) {
            const char *option = options.items[i];
            uint64_t size;
            if (text_starts_with(option, *spelling) && quantity_parse(option + strlen(*spelling), &size))
                last = (double)size;
        }
    }
    release(&options);
    return last;
}

double contender_heap_option(const Contender *contender, const Comparison *comparison) {
    return size_option(contender, comparison, (const char *const[]){"-Xmx", "-XX:MaxHeapSize=", NULL});
}

// No JVM starts with an -Xms above its -Xmx. And whoever makes the two equal wants a heap that is never resized.
static bool initial_heap_follows(const Contender *contender, const Comparison *comparison) {
    static const char *const spellings[] = {"-Xms", "-XX:InitialHeapSize=", "-XX:MinHeapSize=", NULL};
    double initial = size_option(contender, comparison, spellings);
    return initial > (double)contender->heap || initial == contender_heap_option(contender, comparison);
}

// The JVM takes the last of two values, so the heap's size follows the user's options, and all else precedes them.
static Names command_of(const Contender *contender, const Comparison *comparison, const char *log_path) {
    Names command = jvm_command(contender->jvm, contender->collector, log_path);
    // In a heap that is too small, a program can lose a thread or swallow the error, and still end with status 0.
    if (contender->heap || contender->is_probe) VECTOR_PUSH(&command, text_format("-XX:+ExitOnOutOfMemoryError"));
    add_options(&command, contender, comparison);
    if (contender->heap && initial_heap_follows(contender, comparison))
        VECTOR_PUSH(&command, text_format("-Xms%luk", contender->heap / KB));
    if (contender->heap) VECTOR_PUSH(&command, text_format("-Xmx%luk", contender->heap / KB));
    for (char *const *word = comparison->arguments + jvm_count_options(comparison->arguments); *word; word++)
        VECTOR_PUSH(&command, text_format("%s", *word));
    VECTOR_PUSH(&command, NULL);
    return command;
}

static void report_progress(Comparison *comparison, const Trial *trial) {
    comparison->runs_done++;
    comparison->runs_left -= comparison->runs_left > 0;
    comparison->time_spent += trial->wall_time;
    double left = comparison->time_spent / (double)comparison->runs_done * (double)comparison->runs_left / SECOND;
    fputs(trial->failure ? "failed" : words_time(trial->wall_time).text, stderr);
    if (comparison->runs_left)
        fprintf(stderr, "; about %.0f %s left", ceil(left < 100 ? left : left / 60), left < 100 ? "s" : "min");
    fputc('\n', stderr);
}

void contender_run(Contender *contender, Comparison *comparison) {
    if (trials_interrupted()) return;
    AUTO_FREE char *stem = stem_of(contender, comparison), *label = contender_label(contender);
    AUTO_FREE char *output = text_format("%s.out", stem), *errors = text_format("%s.err", stem);
    fprintf(stderr, "[%zu/%zu] %s ... ", comparison->runs_done + 1,
            comparison->runs_done + MAX(comparison->runs_left, 1), label);
    Run run = {.log_path = text_format("%s.log", stem)};
    unlink(run.log_path); // An earlier comparison's log must not pass for this run's.
    Names command = command_of(contender, comparison, run.log_path);
    run.trial = trial_run(command.items, output, errors, comparison->time_limit);
    release(&command);
    if (trials_interrupted()) {
        fputs("interrupted\n", stderr);
        return;
    }
    report_progress(comparison, &run.trial);
    contender->failure = run.trial.failure;
    VECTOR_PUSH(&contender->runs, run);
}

// A JVM rounds the size to its regions, but not by this much.
static bool has_other_heap(const Contender *contender, const GcLog *log) {
    double heap = (double)contender->heap;
    return heap > 0 && fabs(log->heap_limit - heap) > 8.0 * MB + heap / 10;
}

void contender_read_logs(Contender *contender) {
    for (Run *run = contender->runs.items; run < contender->runs.items + contender->runs.count; run++) {
        const char *problem = gc_log_read(run->log_path, &run->log);
        if (contender->failure) continue;
        if (problem)
            contender->failure = text_format("its log %s", problem);
        else if (has_other_heap(contender, &run->log))
            contender->failure = text_format("it took a heap of %s; does an @file or _JAVA_OPTIONS set one?",
                                             words_size(run->log.heap_limit).text);
        gc_log_warn(&run->log);
    }
}
