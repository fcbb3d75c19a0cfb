// Reading -Xlog[:[selectors][:[output][:[decorators][:output options]]]].
//
// Each function that can meet bad input returns NULL, or a description of the problem that its caller frees. An
// option is checked whole before it takes effect, so a mistyped one touches no file.
#include "support/log_output.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "support/log_hotspot_tags.h"
#include "support/output_file.h"
#include "support/quantity.h"
#include "support/spelling.h"

#define DEFAULT_ROTATION ((LogRotation){.file_count = 5, .file_size = 20 * MB})
#define MAX_FILE_COUNT 1000

// What one option asks for.
typedef struct {
    VECTOR(LogSelector) selectors;
    VECTOR(const char *) silent_tags; // Those that HotSpot knows and gari never logs.
    unsigned decorators;
    LogRotation rotation;
} Request;

static const char *const decorator_names[] = {
#define X(NAME, name, abbreviation) name,
    LOG_DECORATORS(X)
#undef X
};

static const char *const decorator_abbreviations[] = {
#define X(NAME, name, abbreviation) abbreviation,
    LOG_DECORATORS(X)
#undef X
};

static bool same_word(const char *a, const char *b) { return strcasecmp(a, b) == 0; }

// Returns the word's index, or -1 after offering every name to `spelling`.
static int find_word(Spelling *spelling, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (same_word(spelling->typed, names[i])) return (int)i;
    for (size_t i = 0; i < count; i++) spelling_offer(spelling, names[i]);
    return -1;
}

static char *unknown_word(const char *kind, const Spelling *spelling) {
    if (!*spelling->typed) return text_format("a log %s is missing", kind);
    return text_format("unknown log %s '%s'. Did you mean '%s'?", kind, spelling->typed, spelling->nearest);
}

// tag[+tag...][*][=level]
static char *parse_selector(char *text, Request *request) {
    LogSelector selector = {.level = LOG_INFO};
    char *tags = strsep(&text, "=");
    if (text) {
        Spelling spelling = {.typed = text};
        int level = find_word(&spelling, log_level_names, COUNT_OF(log_level_names));
        if (level < 0) return unknown_word("level", &spelling);
        selector.level = (LogLevel)level;
    }
    size_t length = strlen(tags);
    selector.wildcard = length > 0 && tags[length - 1] == '*';
    if (selector.wildcard) tags[length - 1] = '\0';
    if (same_word(tags, "all")) {
        selector.wildcard = true;
        tags = NULL;
    }

    bool can_match = true;
    while (tags) {
        Spelling spelling = {.typed = strsep(&tags, "+")};
        int tag = find_word(&spelling, log_tag_names, LOG_TAG_COUNT);
        if (tag >= 0) {
            selector.tags |= (LogTags)1 << tag;
            continue;
        }
        if (find_word(&spelling, log_hotspot_tags, COUNT_OF(log_hotspot_tags)) < 0)
            return unknown_word("tag", &spelling);
        if (selector.level != LOG_OFF) VECTOR_PUSH(&request->silent_tags, spelling.typed);
        can_match = false;
    }
    if (can_match) VECTOR_PUSH(&request->selectors, selector);
    return NULL;
}

static char *parse_decorator(char *text, Request *request) {
    if (same_word(text, "none")) return NULL;
    Spelling spelling = {.typed = text};
    int decorator = find_word(&spelling, decorator_names, DECORATOR_COUNT);
    if (decorator < 0) decorator = find_word(&spelling, decorator_abbreviations, DECORATOR_COUNT);
    if (decorator < 0) return unknown_word("decorator", &spelling);
    request->decorators |= 1U << decorator;
    return NULL;
}

static char *parse_output_option(char *text, Request *request) {
    enum { FILE_COUNT, FILE_SIZE, FOLD_MULTILINES };
    static const char *const names[] = {"filecount", "filesize", "foldmultilines"};
    Spelling spelling = {.typed = strsep(&text, "=")};
    const char *value = text ? text : "";
    switch (find_word(&spelling, names, COUNT_OF(names))) {
    case FILE_COUNT:
        if (quantity_parse(value, &request->rotation.file_count) && request->rotation.file_count <= MAX_FILE_COUNT)
            return NULL;
        return text_format("filecount must be a number from 0 to %d, not '%s'", MAX_FILE_COUNT, value);
    case FILE_SIZE:
        if (quantity_parse(value, &request->rotation.file_size)) return NULL;
        return text_format("filesize must be a size such as 20m, not '%s'", value);
    case FOLD_MULTILINES: // Every message of gari is one line already.
        if (same_word(value, "true") || same_word(value, "false")) return NULL;
        return text_format("foldmultilines must be true or false, not '%s'", value);
    default: return unknown_word("output option", &spelling);
    }
}

static char *parse_list(char *list, char *(*parse_item)(char *, Request *), Request *request) {
    char *problem = NULL;
    if (!*list) return NULL;
    while (list && !problem) problem = parse_item(strsep(&list, ","), request);
    return problem;
}

// Finds the output of that name, or opens it.
static char *find_output(char *name, LogRotation rotation, LogOutput **result) {
    if (!*name || same_word(name, "stdout") || same_word(name, "stderr")) {
        *result = same_word(name, "stderr") ? &log_stderr : &log_stdout;
        return NULL;
    }
    if (strncasecmp(name, "file=", strlen("file=")) == 0)
        name += strlen("file=");
    else if (name[strcspn(name, "=\"")] == '=')
        return text_format("unknown log output '%s'; it must be stdout, stderr or file=NAME", name);
    if (*name == '"') {
        char *quote = strchr(++name, '"');
        if (!quote || quote[1]) return text_format("the quotes must enclose the whole name of the log file");
        *quote = '\0';
    }
    if (!*name) return text_format("the name of the log file is missing");
    if (strlen(name) >= PATH_MAX) return text_format("the name of the log file is too long");

    LogOutput opened = {.path = output_file_name(name), .rotation = rotation, .unselected_level = LOG_OFF};
    for (*result = log_stderr.next; *result; *result = (*result)->next) {
        if (!text_equals((*result)->path, opened.path)) continue;
        free(opened.path);
        return NULL;
    }
    char *problem = log_output_open(&opened);
    if (problem) {
        free(opened.path);
        return problem;
    }
    opened.next = log_stderr.next;
    *result = log_stderr.next = allocate_zeroed(1, sizeof(LogOutput));
    **result = opened;
    return NULL;
}

static void apply(const Request *request, LogOutput *output) {
    output->decorators = request->decorators;
    for (size_t i = 0; i < request->selectors.count; i++) {
        VECTOR_PUSH(&output->selectors, request->selectors.items[i]);
        log_lowest_level = MIN(log_lowest_level, request->selectors.items[i].level);
    }
    for (size_t i = 0; i < request->silent_tags.count; i++)
        log_print(LOG_WARNING, LOG_LOGGING, "gari logs nothing with the tag '%s'", request->silent_tags.items[i]);
}

// Cuts the text at its next colon outside quotes. A part that is left out is empty.
static char *next_part(char **text) {
    char *part = *text, *end = part;
    for (bool quoted = false; *end && (quoted || *end != ':'); end++) quoted ^= *end == '"';
    *text = *end ? end + 1 : end;
    *end = '\0';
    return part;
}

static char *configure(char *text, Request *request) {
    char *selectors = next_part(&text), *output_name = next_part(&text);
    char *decorators = next_part(&text), *output_options = next_part(&text);
    if (*text) return text_format("'%s' follows the four parts selectors:output:decorators:options", text);
    if (!*selectors) VECTOR_PUSH(&request->selectors, (LogSelector){.wildcard = true, .level = LOG_INFO});
    if (!*decorators) request->decorators = LOG_DEFAULT_DECORATORS;

    LogOutput *output = NULL;
    char *problem = parse_list(selectors, parse_selector, request);
    if (!problem) problem = parse_list(decorators, parse_decorator, request);
    if (!problem) problem = parse_list(output_options, parse_output_option, request);
    const LogOutput *newest = log_stderr.next;
    if (!problem) problem = find_output(output_name, request->rotation, &output);
    if (!problem && output) apply(request, output);
    if (!problem && *output_options && log_stderr.next == newest)
        log_print(LOG_WARNING, LOG_LOGGING, "Output options for existing outputs are ignored.");
    return problem;
}

static void print_names(const char *title, const char *const *names, size_t count) {
    printf("%-12s", title);
    for (size_t i = 0; i < count; i++) printf("%s%s", names[i], i + 1 < count ? ", " : "\n");
}

static void print_help(void) {
    puts("Usage: -Xlog[:[selectors][:[output][:[decorators][:output options]]]]\n\n"
         "A selector is tag[+tag...][*][=level], or all[=level]. It takes the messages with exactly those tags, or\n"
         "with * at least those, from that level (info) up. Commas separate selectors, and the last match decides.\n");
    print_names("Tags:", log_tag_names, LOG_TAG_COUNT);
    print_names("Levels:", log_level_names, COUNT_OF(log_level_names));
    puts("Outputs:    stdout, stderr, file=NAME (%p is the process id, %t the start time, %hn the host)");
    print_names("Decorators:", decorator_names, DECORATOR_COUNT);
    print_names("  in short:", decorator_abbreviations, DECORATOR_COUNT);
    puts("Options:    filecount=N (5), filesize=SIZE (20m)\n\n"
         "  -Xlog:gc                                     one line for each pause\n"
         "  -Xlog:gc*                                    everything about the collector\n"
         "  -Xlog:gc,gc+phases:file=gc.log:time,uptime   pauses and their phases, into a file\n"
         "  -Xlog:disable                                nothing, not even warnings");
}

char *log_configure(const char *option) {
    if (*option == ':') option++;
    if (same_word(option, "help")) {
        print_help();
        exit(0);
    }
    if (same_word(option, "disable")) {
        log_reset();
        log_stderr.unselected_level = LOG_OFF;
        return NULL;
    }
    // Writing a line at once gives the same log that writing it later would.
    if (same_word(option, "async") || same_word(option, "async:drop") || same_word(option, "async:stall")) return NULL;

    AUTO_FREE char *text = text_format("%s", option);
    Request request = {.rotation = DEFAULT_ROTATION};
    char *problem = configure(text, &request);
    free(request.selectors.items);
    free(request.silent_tags.items);
    return problem;
}
