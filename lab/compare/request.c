#include "lab/compare/request.h"

#include <getopt.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/command.h"
#include "lab/page/page.h"
#include "support/printable.h"
#include "support/quantity.h"

#define MOST_RUNS 1000
#define MOST_MULTIPLE 1000
#define LONGEST_TIMEOUT 1000000

enum {
    OPTION_GC = 1,
    OPTION_FLAGS,
    OPTION_HOTSPOT,
    OPTION_RUNS,
    OPTION_TIMEOUT,
    OPTION_LOGS,
    OPTION_JAVA,
    OPTION_JSON,
    OPTION_CSV,
    OPTION_HEAPS,
    OPTION_FAIL_IF
};

static CollectorId collector_named(const char *name) {
    const char *known[COLLECTOR_COUNT] = {0};
    for (CollectorId id = COLLECTOR_UNKNOWN + 1; id < COLLECTOR_COUNT; id++) {
        if (strcasecmp(name, collector_names[id].name) == 0 || strcasecmp(name, collector_names[id].flag) == 0)
            return id;
        known[id - 1] = collector_is_openj9(id) ? collector_names[id].flag : collector_names[id].name;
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

// "96m", "1.5g", "512MB" or "2x".
static HeapSize heap_size(const char *text) {
    static const char *const units[] = {"k", "kb", "m", "mb", "g", "gb", "t", "tb"};
    char *unit;
    double number = strtod(text, &unit);
    if (number > 0 && number <= MOST_MULTIPLE && strcasecmp(unit, "x") == 0) return (HeapSize){0, number};
    for (size_t i = 0; number > 0 && i < COUNT_OF(units); i++) {
        double bytes = ldexp(number, 10 * (int)(i / 2 + 1));
        if (strcasecmp(unit, units[i]) == 0 && bytes >= MB && bytes < 0x1p50)
            return (HeapSize){align_up((size_t)bytes, KB), 0};
    }
    fail("--heaps needs sizes from 1m up, such as 96m,1.5g, or multiples of the least heap, such as 1.5x,2x. "
         "A comma parts them, and \"%s\" is neither",
         printable_text(text));
}

static void add_heaps(Request *request, const char *list) {
    AUTO_FREE char *copy = text_format("%s", list);
    size_t before = request->heaps.count;
    for (char *rest = copy, *size; (size = strsep(&rest, ", "));) {
        if (*size) VECTOR_PUSH(&request->heaps, heap_size(size));
    }
    if (request->heaps.count == before) fail("--heaps needs sizes such as 96m,256m");
}

static Request parse(int argc, char **argv, json_t *figures) {
    // min-heap lacks the first ones.
    enum { OF_COMPARE_ALONE = 3 };
    static const struct option known[] = {{"heaps", required_argument, NULL, OPTION_HEAPS},
                                          {"fail-if", required_argument, NULL, OPTION_FAIL_IF},
                                          {"output", required_argument, NULL, 'o'},
                                          {"gc", required_argument, NULL, OPTION_GC},
                                          {"flags", required_argument, NULL, OPTION_FLAGS},
                                          {"hotspot", no_argument, NULL, OPTION_HOTSPOT},
                                          {"java", required_argument, NULL, OPTION_JAVA},
                                          {"runs", required_argument, NULL, OPTION_RUNS},
                                          {"timeout", required_argument, NULL, OPTION_TIMEOUT},
                                          {"logs", required_argument, NULL, OPTION_LOGS},
                                          {"json", no_argument, NULL, OPTION_JSON},
                                          {"csv", no_argument, NULL, OPTION_CSV},
                                          {0}};
    Request request = {.comparison.rounds = 1};
    const struct option *options = figures ? known : known + OF_COMPARE_ALONE;
    for (int option; (option = getopt_long(argc, argv, figures ? "+:o:" : "+:", options, NULL)) != -1;) {
        switch (option) {
        case OPTION_GC: add_collectors(&request, optarg); break;
        case OPTION_FLAGS: VECTOR_PUSH(&request.flag_sets, optarg); break;
        case OPTION_HOTSPOT: request.with_hotspot = true; break;
        case OPTION_RUNS: request.comparison.rounds = whole_number("--runs", optarg, MOST_RUNS); break;
        case OPTION_TIMEOUT: request.comparison.time_limit = whole_number("--timeout", optarg, LONGEST_TIMEOUT); break;
        case OPTION_LOGS: request.comparison.folder = optarg; break;
        case OPTION_JAVA: VECTOR_PUSH(&request.javas, optarg); break;
        case OPTION_JSON: format_choose(&request.format, FORMAT_JSON); break;
        case OPTION_CSV: format_choose(&request.format, FORMAT_CSV); break;
        case OPTION_HEAPS: add_heaps(&request, optarg); break;
        case OPTION_FAIL_IF: gate_add(&request.gate, optarg, figures); break;
        case 'o': request.page = optarg; break;
        default:
            if (option == '?' && optopt > ' ') fail("unknown option -%c; the JVM's options go after --", optopt);
            command_fail_option(option, argv);
        }
    }
    if (optind == argc) fail("name the program after --, as for java; see gari-lab %s --help", argv[0]);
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

// Two JVMs of one version are told apart by their paths.
static void add_jvms(Request *request) {
    Comparison *comparison = &request->comparison;
    for (size_t i = 0; i < request->javas.count; i++) VECTOR_PUSH(&comparison->jvms, jvm_at(request->javas.items[i]));
    Jvm *jvms = comparison->jvms.items;
    AUTO_FREE bool *has_namesake = allocate_zeroed(comparison->jvms.count + 1, sizeof(bool));
    for (size_t i = 0; i < comparison->jvms.count; i++) {
        for (size_t j = 0; j < comparison->jvms.count; j++)
            has_namesake[i] |= i != j && text_equals(jvms[i].name, jvms[j].name);
    }
    for (size_t i = 0; i < comparison->jvms.count; i++) {
        if (has_namesake[i])
            jvms[i].name = text_format("%s (%s)", jvms[i].name, printable_text(request->javas.items[i]));
    }
    if (request->javas.count == 0) VECTOR_PUSH(&comparison->jvms, jvm_gari());
    if (request->with_hotspot) VECTOR_PUSH(&comparison->jvms, jvm_hotspot());
}

// OpenJ9 ignores the flags that name HotSpot's collectors, and would run its default under each of their names.
static void choose_collectors(Request *request) {
    const Comparison *comparison = &request->comparison;
    bool has_jvm[2] = {0}, has_collector[2] = {0}; // By whether they are OpenJ9's.
    for (size_t i = 0; i < comparison->jvms.count; i++) has_jvm[comparison->jvms.items[i].family == JVM_OPENJ9] = true;
    if (request->collectors.count == 0 && request->flag_sets.count > 0) {
        VECTOR_PUSH(&request->collectors, COLLECTOR_UNKNOWN);
        return;
    }
    if (request->collectors.count == 0) {
        if (has_jvm[false]) add_collectors(request, USUAL_COLLECTORS);
        if (has_jvm[true]) add_collectors(request, "gencon,balanced,optthruput,optavgpause");
    }
    for (size_t i = 0; i < request->collectors.count; i++)
        has_collector[collector_is_openj9(request->collectors.items[i])] = true;
    if (has_collector[true] && !has_jvm[true]) fail("--gc names a policy of OpenJ9, but --java names no such JVM");
    if (has_jvm[true] && !has_collector[true]) fail("--gc names no policy for OpenJ9, such as gencon");
    if (has_collector[false] != has_jvm[false])
        fail("--gc needs OpenJ9's policies for OpenJ9, and collectors such as G1 for other JVMs");
}

// Each collector meets each set of flags, on each JVM in turn. A pair of JVMs shares the colours.
static void add_contenders(Request *request) {
    Comparison *comparison = &request->comparison;
    if (request->flag_sets.count == 0) VECTOR_PUSH(&request->flag_sets, "");
    size_t sets = request->flag_sets.count, jvms = comparison->jvms.count;
    for (size_t pair = 0; pair < request->collectors.count * sets; pair++) {
        CollectorId collector = request->collectors.items[pair / sets];
        for (size_t i = 0; i < jvms; i++) {
            const Jvm *jvm = &comparison->jvms.items[i];
            if (collector && !jvm_may_have(jvm, collector)) continue;
            size_t index = comparison->contenders.count;
            VECTOR_PUSH(&comparison->contenders,
                        (Contender){index + 1, jvm, collector, request->flag_sets.items[pair % sets],
                                    .hue = jvms == 2 ? pair : index, .is_peer = jvms == 2 && i == 1});
        }
    }
}

static void check_flags(const Request *request) {
    for (size_t i = 0; i < request->flag_sets.count; i++) {
        const char *flags = request->flag_sets.items[i];
        refuse_overridden(flags, request->comparison.arguments);
        if (request->heaps.count && (strstr(flags, "-Xmx") || strstr(flags, "MaxHeapSize=")))
            fail("--heaps would override the heap size of --flags %s", printable_text(flags));
    }
}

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

Request request_read(int argc, char **argv, json_t *figures) {
    Request request = parse(argc, argv, figures);
    check_flags(&request);
    add_jvms(&request);
    choose_collectors(&request);
    add_contenders(&request);
    if (request.page && !request.comparison.folder) page_check_path(request.page);
    request.comparison.folder = make_folder(request.comparison.folder);
    if (request.page) page_check_path(request.page); // It may lie in that folder.
    return request;
}
