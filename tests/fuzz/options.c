// An input is a command line of gari with a word on each line. Behind a form feed may follow the text of the argument
// file /dev/fd/100, and behind another that of JDK_JAVA_OPTIONS.
#include <fcntl.h>

#include "support/log_output.h"
#include "tests/fuzz/process.h"
#include "vm/options/option_table.h"

// The linker puts this in the place of log_output_open, so that no input creates or renames a file.
char *open_nothing(LogOutput *output) __asm__("__wrap_log_output_open");
char *open_nothing(LogOutput *output) {
    output->descriptor = open("/dev/null", O_WRONLY);
    return NULL;
}

static void parse(void *text) {
    char *rest = text, *line = strsep(&rest, "\f"), *file = strsep(&rest, "\f");
    process_file(0, (const uint8_t *)(file ? file : ""), file ? strlen(file) : 0);
    // Unlike setenv, putenv makes no copy, which would never be freed.
    static char variable[4096];
    snprintf(variable, sizeof variable, "JDK_JAVA_OPTIONS=%s", rest ? rest : "");
    putenv(variable);

    VECTOR(const char *) words = {0};
    while (line) VECTOR_PUSH(&words, text_format("%s", strsep(&line, "\n")));
    options_parse(words.count, words.items);
    if (launch.print_flags) options_print_flags(stdout);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const Options first_options = options;
    const Launch first_launch = launch;
    const ParserSettings first_settings = parser_settings;
    AUTO_FREE char *text = strndup((const char *)bytes, size);
    process_run(parse, text, log_reset);
    options = first_options;
    launch = first_launch;
    parser_settings = first_settings;
    return 0;
}
