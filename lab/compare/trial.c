#include "lab/compare/trial.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lab/compare/output.h"
#include "lab/compare/starvation.h"
#include "support/clock.h"
#include "support/printable.h"

// A run is first sampled soon, in case it is short, and then ever more rarely, to disturb it little.
#define FIRST_INTERVAL (20 * NANOS_PER_MILLI)
#define LONGEST_INTERVAL (250 * NANOS_PER_MILLI)

// How long an interrupted JVM may take to run its shutdown hooks.
#define GRACE (5 * NANOS_PER_SECOND)

static int interruption; // The signal's number, or 0.

// HotSpot says on stdout why it cannot start, and so does -XX:+ExitOnOutOfMemoryError.
static char *explain(int status, const char *errors, const char *last_line) {
    AUTO_FREE char *reason = output_reason(errors);
    const char *words = reason && !text_starts_with(last_line, "Terminating due to") ? reason : last_line;
    if (text_starts_with(words, "Error: ")) words += strlen("Error: ");
    const char *colon = *words ? ": " : "";
    if (WIFSIGNALED(status))
        return text_format("ended by signal %d (%s)%s%s", WTERMSIG(status), strsignal(WTERMSIG(status)), colon, words);
    return text_format("exit status %d%s%s", WEXITSTATUS(status), colon, words);
}

// The signals are blocked and then waited for, so there is no handler and no race with one.
static const sigset_t *awaited_signals(void) {
    static sigset_t signals;
    if (sigismember(&signals, SIGCHLD)) return &signals;
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP); // Not under nohup.
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return &signals;
}

// Returns whether the signal was one to end.
static bool await_signal(int64_t time) {
    int number =
        sigtimedwait(awaited_signals(), NULL, &(struct timespec){time / NANOS_PER_SECOND, time % NANOS_PER_SECOND});
    if (number < 0 || number == SIGCHLD) return false;
    interruption = number;
    return true;
}

bool trials_interrupted(void) {
    if (!interruption) await_signal(0);
    return interruption != 0;
}

void trials_finish(void) {
    fflush(stdout);
    if (interruption) {
        signal(interruption, SIG_DFL);
        raise(interruption);
    }
    sigprocmask(SIG_UNBLOCK, awaited_signals(), NULL);
}

// Returns 0, or an error number.
static int start(pid_t *child, char *const *command, const char *output, const char *errors) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, awaited_signals());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int error = posix_spawnp(child, command[0], &files, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

// The JVM is killed at the deadline. If gari-lab is told to end, it asks the JVM to, and the second time it insists.
static int wait_for(pid_t child, int64_t deadline, struct rusage *usage, Starvation *starvation) {
    for (int64_t interval = FIRST_INTERVAL;; interval = MIN(interval * 5 / 4, LONGEST_INTERVAL)) {
        bool was_interrupted = interruption;
        if (await_signal(interval)) {
            kill(child, SIGTERM);
            deadline = was_interrupted ? 0 : MIN(deadline, clock_monotonic() + GRACE);
        }
        int status;
        pid_t ended = wait4(child, &status, WNOHANG, usage);
        if (ended < 0) fail("cannot wait for the JVM: %s", strerror(errno));
        if (ended) return status;
        starvation_sample(starvation, child);
        if (clock_monotonic() >= deadline) kill(child, SIGKILL);
    }
}

static double nanoseconds(struct timeval time) { return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3; }

Trial trial_run(char *const *command, const char *output, const char *errors, uint64_t time_limit) {
    int64_t start_time = clock_monotonic();
    int64_t deadline = time_limit ? start_time + (int64_t)time_limit * NANOS_PER_SECOND : INT64_MAX;
    pid_t child;
    int error = start(&child, command, output, errors);
    if (error) return (Trial){.failure = text_format("cannot run %s: %s", printable_text(command[0]), strerror(error))};

    struct rusage usage;
    Starvation starvation = {0};
    int status = wait_for(child, deadline, &usage, &starvation);
    int64_t end_time = clock_monotonic();
    Trial trial = {.wall_time = (double)(end_time - start_time),
                   .cpu_time = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime),
                   .starved = starvation_finish(&starvation),
                   .peak_memory = (double)usage.ru_maxrss * KB,
                   .last_line = output_last_line(output)};
    if (!trial.last_line) trial.last_line = text_format("%s", "");
    if (status != 0)
        trial.failure = end_time >= deadline ? text_format("still running after the --timeout of %lu s", time_limit)
                                             : explain(status, errors, trial.last_line);
    return trial;
}
