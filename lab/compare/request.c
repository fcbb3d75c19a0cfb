#include "lab/compare/request.h"

#include <getopt.h>
#include <strings.h>

#include "lab/command.h"
#include "support/printable.h"
#include "support/quantity.h"

#define MOST_RUNS 1000
#define LONGEST_TIMEOUT 1000000

enum { OPTION_GC = 1, OPTION_FLAGS, OPTION_HOTSPOT, OPTION_RUNS, OPTION_TIMEOUT, OPTION_LOGS };

static CollectorId collector_named(const char *name) {
    const char *known[COLLECTOR_COUNT] = {0};
    for (CollectorId id = COLLECTOR_UNKNOWN + 1; id < COLLECTOR_COUNT; id++) {
        if (strcasecmp(name, collector_names[id].name) == 0 || strcasecmp(name, collector_names[id].flag) == 0)
            return id;
        known[id - 1] = collector_names[id].name;
    }
    fail("--gc: there is no collector %s. The names are %s", printable_text(name), text_join(", ", known));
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

Request request_read(int argc, char **argv) {
    Request request = parse(argc, argv);
    add_contenders(&request);
    return request;
}
