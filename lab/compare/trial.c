#include "lab/compare/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/printable.h"

#define LONGEST_LINE 200

// ---- What it said ----

typedef int LineRank(const char *line);

// The last line of the highest rank above 0, or NULL.
static char *best_line(const char *path, LineRank *rank_of) {
    FILE *file = fopen(path, "r");
    if (!file) return NULL;
    AUTO_FREE char *line = NULL;
    char best[LONGEST_LINE + sizeof "..."];
    int best_rank = 0;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        size_t length = strlen(line);
        while (length > 0 && strchr(" \t\r\n", line[length - 1])) line[--length] = '\0';
        int rank = length ? rank_of(line) : 0;
        if (rank == 0 || rank < best_rank) continue;
        size_t kept = MIN(length, LONGEST_LINE);
        while (kept > 0 && (line[kept] & 0xC0) == 0x80) kept--; // The cut falls between characters.
        snprintf(best, sizeof best, "%.*s%s", (int)kept, line, kept < length ? "..." : "");
        best_rank = rank;
    }
    fclose(file);
    if (best_rank == 0) return NULL;
    for (char *tab = best; (tab = strchr(tab, '\t'));) *tab = ' ';
    return printable_text(best);
}

static int rank_as_output(UNUSED const char *line) { return 1; }

// The line that explains a failure is neither a frame of a stack trace, nor one that every failed launch prints.
static int rank_as_reason(const char *line) {
    static const char *const empty_words[] = {" ",
                                              "\t",
                                              "Picked up ",
                                              "NOTE: Picked up ",
                                              "Error: Could not create the Java",
                                              "Error: A fatal exception has occurred"};
    for (size_t i = 0; i < COUNT_OF(empty_words); i++) {
        if (text_starts_with(line, empty_words[i])) return 0;
    }
    if (text_starts_with(line, "Exception in thread \"main\"")) return 3;
    return text_starts_with(line, "Exception") || text_starts_with(line, "Error: ") ? 2 : 1;
}

// HotSpot says on stdout why it cannot start.
static char *explain(int status, const char *errors, const char *last_line) {
    AUTO_FREE char *reason = best_line(errors, rank_as_reason);
    const char *words = reason ? reason : last_line;
    if (text_starts_with(words, "Error: ")) words += strlen("Error: ");
    const char *colon = *words ? ": " : "";
    if (WIFSIGNALED(status))
        return text_format("ended by signal %d (%s)%s%s", WTERMSIG(status), strsignal(WTERMSIG(status)), colon, words);
    return text_format("exit status %d%s%s", WEXITSTATUS(status), colon, words);
}

// ---- The process ----

// Returns 0, or an error number.
static int start(pid_t *child, char *const *command, const char *output, const char *errors) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    int error = posix_spawnp(child, command[0], &files, NULL, command, environ);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static volatile sig_atomic_t running, ran_out;

// At the time limit the JVM is killed. If gari-lab itself is told to end, it takes the JVM along.
static void stop_child(int number) {
    if (running) kill(running, number == SIGALRM ? SIGKILL : number);
    ran_out = true;
    if (number != SIGALRM) raise(number);
}

static int wait_for(pid_t child, uint64_t time_limit, struct rusage *usage) {
    struct sigaction action = {.sa_handler = stop_child, .sa_flags = SA_RESTART | SA_RESETHAND};
    running = child;
    ran_out = false;
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    alarm((unsigned)time_limit);
    int status;
    if (wait4(child, &status, 0, usage) < 0) fail("cannot wait for the JVM: %s", strerror(errno));
    running = 0;
    alarm(0);
    return status;
}

Trial trial_run(char *const *command, const char *stem, uint64_t time_limit) {
    AUTO_FREE char *output = text_format("%s.out", stem), *errors = text_format("%s.err", stem);
    int64_t start_time = clock_monotonic();
    pid_t child;
    int error = start(&child, command, output, errors);
    if (error) return (Trial){.failure = text_format("cannot run %s: %s", printable_text(command[0]), strerror(error))};

    struct rusage usage;
    int status = wait_for(child, time_limit, &usage);
    Trial trial = {(double)(clock_monotonic() - start_time), (double)usage.ru_maxrss * KB,
                   best_line(output, rank_as_output), NULL};
    if (!trial.last_line) trial.last_line = text_format("%s", "");
    if (status != 0)
        trial.failure = ran_out ? text_format("still running after the --timeout of %lu s", time_limit)
                                : explain(status, errors, trial.last_line);
    return trial;
}
