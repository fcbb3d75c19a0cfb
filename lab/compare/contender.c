#include "lab/compare/contender.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "support/jdk_home.h"
#include "support/printable.h"

char *contender_label(const Contender *contender) {
    CollectorId collector = contender->collector;
    if (collector == COLLECTOR_UNKNOWN && contender->runs.count) collector = contender->runs.items[0].log.collector;
    const char *words[4] = {0}, **next = words;
    if (contender->is_hotspot) *next++ = "HotSpot";
    if (collector) *next++ = collector_names[collector].name;
    if (*contender->flags) *next = contender->flags;
    AUTO_FREE char *label = text_join(" ", words);
    return printable_text(*label ? label : "default");
}

// HotSpot is the one whose class library gari uses. In a folder made by gari-jdk, bin/java is gari, but `release` is a
// link into the real JDK.
static char *hotspot_launcher(void) {
    AUTO_FREE char *home = jdk_home_find().path;
    AUTO_FREE char *link = text_format("%s/release", home), *release = realpath(link, NULL);
    return text_format("%s/bin/java", release ? dirname(release) : home);
}

// gari is the one beside this program.
static char *gari_launcher(void) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    if (!self) fail("cannot find gari-lab's own folder: %s", strerror(errno));
    return text_format("%s/gari", dirname(self));
}

// "logs/2-HotSpot-G1", with "-run3" if there are several. The row's number keeps the names apart.
static char *stem_of(const Contender *contender, const Comparison *comparison) {
    enum { LONGEST_LABEL = 80 };
    AUTO_FREE char *label = contender_label(contender);
    for (char *at = label; *at; at++) {
        if (!isalnum((unsigned char)*at)) *at = '-';
    }
    AUTO_FREE char *run = comparison->rounds > 1 ? text_format("-run%zu", contender->runs.count + 1) : NULL;
    return text_format("%s/%td-%.*s%s", comparison->folder, contender - comparison->contenders.items + 1, LONGEST_LABEL,
                       label, run ? run : "");
}

// A flag without a dash, such as NewRatio=1 or +AlwaysPreTouch, is one of -XX:.
static void add_flags(Names *command, const char *flags) {
    AUTO_FREE char *copy = text_format("%s", flags);
    for (char *rest = copy, *word; (word = strsep(&rest, " \t"));) {
        if (*word) VECTOR_PUSH(command, text_format("%s%s", *word == '-' || *word == '@' ? "" : "-XX:", word));
    }
}

// The shared arguments end with the program's own, so all that is added comes before them.
static Names command_of(const Contender *contender, const Comparison *comparison, const char *log_path) {
    Names command = {0};
    VECTOR_PUSH(&command, contender->is_hotspot ? hotspot_launcher() : gari_launcher());
    if (contender->is_hotspot && contender->collector == COLLECTOR_EPSILON)
        VECTOR_PUSH(&command, text_format("-XX:+UnlockExperimentalVMOptions"));
    if (contender->collector)
        VECTOR_PUSH(&command, text_format("-XX:+Use%sGC", collector_names[contender->collector].flag));
    VECTOR_PUSH(&command, text_format("-Xlog:gc*:file=\"%s\":uptime,level,tags:filecount=0", log_path));
    add_flags(&command, contender->flags);
    for (char *const *word = comparison->arguments; *word; word++) VECTOR_PUSH(&command, text_format("%s", *word));
    VECTOR_PUSH(&command, NULL);
    return command;
}

void contender_run(Contender *contender, const Comparison *comparison) {
    AUTO_FREE char *stem = stem_of(contender, comparison);
    Run run = {.log_path = text_format("%s.log", stem)};
    unlink(run.log_path); // An earlier comparison's log must not pass for this run's.
    Names command = command_of(contender, comparison, run.log_path);
    run.trial = trial_run(command.items, stem, comparison->time_limit);
    for (size_t i = 0; i < command.count; i++) free(command.items[i]);
    free(command.items);
    contender->failure = run.trial.failure;
    VECTOR_PUSH(&contender->runs, run);
}

void contender_read_logs(Contender *contender) {
    for (Run *run = contender->runs.items; run < contender->runs.items + contender->runs.count; run++) {
        const char *problem = gc_log_read(run->log_path, &run->log);
        if (contender->failure) continue;
        if (problem) contender->failure = text_format("its log %s", problem);
        gc_log_warn(&run->log);
    }
}
