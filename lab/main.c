// gari-lab's entry point, which picks the command and prints the help.
#include <errno.h>
#include <getopt.h>
#include <stdio.h>

#include "lab/command.h"
#include "support/ignored_signal.h"

static const Command *const commands[] = {&compare_command, &min_heap_command, &stats_command, &report_command,
                                          &watch_command,   &heap_command,     &replay_command};

static bool asks_for_help(const char *word) { return text_equals(word, "--help") || text_equals(word, "-h"); }

static void print_usage(FILE *out) {
    fputs("Usage: gari-lab COMMAND ...\n\n", out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %s %s\n      %s\n", commands[i]->name, commands[i]->arguments, commands[i]->summary);
    fputs("\n`gari-lab COMMAND --help` says more.\n", out);
}

void command_fail_option(int result, char **argv) {
    if (result == ':') fail("%s needs a value; see gari-lab %s --help", argv[optind - 1], argv[0]);
    if (optopt > ' ') fail("unknown option -%c; see gari-lab %s --help", optopt, argv[0]);
    fail("unknown option %s; see gari-lab %s --help", argv[optind - 1], argv[0]);
}

static const Command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (text_equals(commands[i]->name, name)) return commands[i];
    }
    fail("unknown command %s; see gari-lab --help", name);
}

static int run(const Command *command, int argc, char **argv) {
    for (int i = 1; i < argc && !text_equals(argv[i], "--"); i++) {
        if (!asks_for_help(argv[i])) continue;
        printf("Usage: gari-lab %s %s\n\n%s\n\n%s", command->name, command->arguments, command->summary,
               command->details);
        return 0;
    }
    return command->run(argc, argv);
}

int main(int argc, char **argv) {
    ignore_signal(SIGXFSZ);
    if (argc < 2) {
        print_usage(stderr);
        return 1;
    }
    int status = 0;
    if (asks_for_help(argv[1]))
        print_usage(stdout);
    else
        status = run(find_command(argv[1]), argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write the output: %s", strerror(errno));
    return status;
}
