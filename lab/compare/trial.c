#include "lab/compare/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lab/compare/output.h"
#include "support/clock.h"
#include "support/printable.h"

// HotSpot says on stdout why it cannot start.
static char *explain(int status, const char *errors, const char *last_line) {
    AUTO_FREE char *reason = output_reason(errors);
    const char *words = reason ? reason : last_line;
    if (text_starts_with(words, "Error: ")) words += strlen("Error: ");
    const char *colon = *words ? ": " : "";
    if (WIFSIGNALED(status))
        return text_format("ended by signal %d (%s)%s%s", WTERMSIG(status), strsignal(WTERMSIG(status)), colon, words);
    return text_format("exit status %d%s%s", WEXITSTATUS(status), colon, words);
}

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
    Trial trial = {(double)(clock_monotonic() - start_time), (double)usage.ru_maxrss * KB, output_last_line(output),
                   NULL};
    if (!trial.last_line) trial.last_line = text_format("%s", "");
    if (status != 0)
        trial.failure = ran_out ? text_format("still running after the --timeout of %lu s", time_limit)
                                : explain(status, errors, trial.last_line);
    return trial;
}
