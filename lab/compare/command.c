// gari-lab compare: runs a program under several collectors or sets of flags, and prints one table.
#include "lab/command.h"

#include <errno.h>
#include <getopt.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lab/compare/results.h"
#include "lab/page/page.h"
#include "lab/stats/words.h"
#include "support/printable.h"
#include "support/quantity.h"

#define USUAL_COLLECTORS "Serial,Parallel,G1,ZGC,Shenandoah"
#define MOST_RUNS 1000
#define LONGEST_TIMEOUT 1000000

enum { OPTION_GC = 1, OPTION_FLAGS, OPTION_HOTSPOT, OPTION_RUNS, OPTION_TIMEOUT, OPTION_LOGS };

typedef struct {
    VECTOR(CollectorId) collectors;
    VECTOR(const char *) flag_sets;
    bool with_hotspot;
    const char *page;
    Comparison comparison;
} Request;

// ---- The command line ----

static CollectorId collector_named(const char *name) {
    AUTO_FREE char *known = text_format("%s", "");
    for (CollectorId id = COLLECTOR_UNKNOWN + 1; id < COLLECTOR_COUNT; id++) {
        if (strcasecmp(name, collector_names[id].name) == 0 || strcasecmp(name, collector_names[id].flag) == 0)
            return id;
        AUTO_FREE char *before = known;
        known = text_format("%s%s%s", before, *before ? ", " : "", collector_names[id].name);
    }
    fail("--gc: there is no collector %s. The names are %s", printable_text(name), known);
}

static void add_collectors(Request *request, const char *list) {
    AUTO_FREE char *copy = text_format("%s", list);
    size_t before = request->collectors.count;
    for (char *rest = copy, *name; (name = strsep(&rest, ", "));) {
        if (*name) VECTOR_PUSH(&request->collectors, collector_named(name));
    }
    if (request->collectors.count == before) fail("--gc needs a list such as Serial,G1,ZGC");
}

static uint64_t whole_number(const char *option, const char *text, uint64_t most) {
    uint64_t value;
    if (!quantity_parse(text, &value) || !isdigit((unsigned char)text[strlen(text) - 1]) || value == 0 || value > most)
        fail("%s needs a whole number from 1 to %lu, not %s", option, most, printable_text(text));
    return value;
}

static Request parse(int argc, char **argv) {
    static const struct option known[] = {{"gc", required_argument, NULL, OPTION_GC},
                                          {"flags", required_argument, NULL, OPTION_FLAGS},
                                          {"hotspot", no_argument, NULL, OPTION_HOTSPOT},
                                          {"runs", required_argument, NULL, OPTION_RUNS},
                                          {"timeout", required_argument, NULL, OPTION_TIMEOUT},
                                          {"logs", required_argument, NULL, OPTION_LOGS},
                                          {"output", required_argument, NULL, 'o'},
                                          {0}};
    Request request = {.comparison.rounds = 1};
    for (int option; (option = getopt_long(argc, argv, "+:o:", known, NULL)) != -1;) {
        switch (option) {
        case OPTION_GC: add_collectors(&request, optarg); break;
        case OPTION_FLAGS: VECTOR_PUSH(&request.flag_sets, optarg); break;
        case OPTION_HOTSPOT: request.with_hotspot = true; break;
        case OPTION_RUNS: request.comparison.rounds = whole_number("--runs", optarg, MOST_RUNS); break;
        case OPTION_TIMEOUT: request.comparison.time_limit = whole_number("--timeout", optarg, LONGEST_TIMEOUT); break;
        case OPTION_LOGS: request.comparison.folder = optarg; break;
        case 'o': request.page = optarg; break;
        default:
            if (option == '?' && optopt > ' ') fail("unknown option -%c; the JVM's options go after --", optopt);
            command_fail_option(option, argv);
        }
    }
    if (optind == argc) fail("name the program after --, as for java; see gari-lab compare --help");
    request.comparison.arguments = argv + optind;
    return request;
}

// The start of an option that names it: "-Xmx" of -Xmx1g, and "NewRatio" of -XX:NewRatio=2.
static char *option_name(const char *word) {
    if (text_starts_with(word, "-XX:")) word += strlen("-XX:") + strspn(word + strlen("-XX:"), "+-");
    if (*word == '+') word++;
    bool is_size = text_starts_with(word, "-Xm") || text_starts_with(word, "-Xss");
    return text_format("%.*s", (int)(is_size ? strlen("-Xmx") : strcspn(word, "=")), word);
}

// The JVM takes the last of two values, so a shared option would silently make the rows equal.
static void refuse_overridden(const char *flags, char *const *arguments) {
    AUTO_FREE char *copy = text_format("%s", flags);
    for (char *rest = copy, *flag; (flag = strsep(&rest, " \t"));) {
        AUTO_FREE char *name = option_name(flag);
        for (char *const *word = arguments; *word; word++) {
            AUTO_FREE char *shared = option_name(*word);
            if ((text_starts_with(*word, "-X") || text_starts_with(*word, "-D")) && text_equals(name, shared))
                fail("%s after -- would override %s of --flags", printable_text(*word), printable_text(flag));
        }
    }
}

// Each collector meets each set of flags. HotSpot's row follows gari's, and has its colour.
static void add_contenders(Request *request) {
    if (request->collectors.count == 0 && request->flag_sets.count == 0) add_collectors(request, USUAL_COLLECTORS);
    if (request->collectors.count == 0) VECTOR_PUSH(&request->collectors, COLLECTOR_UNKNOWN);
    if (request->flag_sets.count == 0) VECTOR_PUSH(&request->flag_sets, "");
    size_t sets = request->flag_sets.count;
    for (size_t i = 0; i < sets; i++) refuse_overridden(request->flag_sets.items[i], request->comparison.arguments);
    for (size_t hue = 0; hue < request->collectors.count * sets; hue++) {
        Contender contender = {false, request->collectors.items[hue / sets], request->flag_sets.items[hue % sets],
                               .hue = hue};
        VECTOR_PUSH(&request->comparison.contenders, contender);
        contender.is_hotspot = true;
        if (request->with_hotspot) VECTOR_PUSH(&request->comparison.contenders, contender);
    }
}

// ---- Running ----

// Each comparison gets a new folder, unless the user names one.
static char *make_folder(char *named) {
    if (named) {
        if (strpbrk(named, "%\"")) fail("--logs: -Xlog cannot name a file in a folder that has %% or \" in its name");
        AUTO_FREE char *inside = text_format("%s/.", named);
        if ((mkdir(named, 0777) == 0 || errno == EEXIST) && access(inside, W_OK) == 0) return named;
        fail("cannot write logs in %s: %s", printable_text(named), strerror(errno));
    }
    for (unsigned number = 1;; number++) {
        char *folder = text_format("gc-logs-%u", number);
        if (mkdir(folder, 0777) == 0) return folder;
        if (errno != EEXIST) fail("cannot make the folder %s: %s; name another with --logs", folder, strerror(errno));
        free(folder);
    }
}

// The rows take turns, so that all meet the same changes in the machine's load.
static void run_all(Comparison *comparison) {
    size_t count = comparison->contenders.count, total = count * comparison->rounds;
    for (size_t turn = 0; turn < total; turn++) {
        Contender *contender = &comparison->contenders.items[turn % count];
        if (contender->failure) continue;
        AUTO_FREE char *label = contender_label(contender);
        fprintf(stderr, "[%zu/%zu] %s ... ", turn + 1, total, label);
        contender_run(contender, comparison);
        const Trial *trial = &contender->runs.items[contender->runs.count - 1].trial;
        fprintf(stderr, "%s\n", trial->failure ? "failed" : words_time(trial->wall_time).text);
    }
    for (size_t i = 0; i < count; i++) contender_read_logs(&comparison->contenders.items[i]);
    fputc('\n', stderr);
}

static void run(int argc, char **argv) {
    Request request = parse(argc, argv);
    Comparison *comparison = &request.comparison;
    add_contenders(&request);
    if (request.page && !comparison->folder) page_check_path(request.page);
    comparison->folder = make_folder(comparison->folder);
    if (request.page) page_check_path(request.page); // It may lie in that folder.
    run_all(comparison);

    Report report = results_report(comparison);
    table_print(stdout, &report.table);
    if (*report.method) printf("\n%s\n", report.method);
    fflush(stdout);
    fprintf(stderr, "\nThe logs and the output are in %s\n", printable_text(comparison->folder));
    if (report.logs.count == 0) fail("every run failed");
    if (!request.page) return;
    report_write(request.page, &report);
    fprintf(stderr, "Wrote %s\n", printable_text(request.page));
}

const Command compare_command = {
    .name = "compare",
    .arguments = "[OPTION...] -- JAVA-ARGUMENTS",
    .summary = "Runs a program under each collector in turn, and prints one table.",
    .details =
        "  --gc LIST       the collectors (" USUAL_COLLECTORS "); also CMS, MarkSweep, Epsilon, RefCount\n"
        "  --flags FLAGS   a set of JVM flags to compare; give it once for each set, as in\n"
        "                  --flags NewRatio=1 --flags 'NewRatio=2 -Xms1g'. A flag without a dash is one of -XX:\n"
        "  --hotspot       add rows for the installed java\n"
        "  --runs N        run each row N times, and show the run with the median wall time\n"
        "  --timeout S     kill a run after S seconds\n"
        "  --logs FOLDER   where to keep the logs and the output (a new gc-logs-N)\n"
        "  -o PAGE         also write the page of gari-lab report\n",
    .run = run,
};
