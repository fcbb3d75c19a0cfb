#include "support/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

char *output_file_name(const char *pattern) {
    static char start[32];
    char *path = text_format("%s", "");
    while (*pattern) {
        char piece[HOST_NAME_MAX + 1] = {*pattern};
        size_t consumed = 2;
        if (text_starts_with(pattern, "%p")) {
            snprintf(piece, sizeof piece, "%d", getpid());
        } else if (text_starts_with(pattern, "%t")) {
            if (!*start)
                strftime(start, sizeof start, "%Y-%m-%d_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
            snprintf(piece, sizeof piece, "%s", start);
        } else if (text_starts_with(pattern, "%hn")) {
            gethostname(piece, HOST_NAME_MAX);
            consumed = 3;
        } else if (!text_starts_with(pattern, "%%")) {
            consumed = 1;
        }
        AUTO_FREE char *before = path;
        path = text_format("%s%s", before, piece);
        pattern += consumed;
    }
    return path;
}

// The texts of errors are not translated, like all else that the VM says.
static const char *last_error(void) { return strerrordesc_np(errno); }

// The mode that `open` is given counts only for a new file. A device or a pipe keeps nothing, and is not ours to
// change. A file that is refused must stay as it was, so it is emptied last.
static const char *make_private(int descriptor, bool empties) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return last_error();
    if (!S_ISREG(status.st_mode)) return NULL;
    if (status.st_uid != geteuid()) return "it belongs to another user, who could read the program's data in it";
    bool is_shared = status.st_mode & (S_IRWXG | S_IRWXO);
    if (is_shared && fchmod(descriptor, status.st_mode & S_IRWXU) != 0) return last_error();
    return empties && ftruncate(descriptor, 0) != 0 ? last_error() : NULL;
}

const char *output_file_open_private(const char *path, int flags, int *descriptor) {
    flags |= O_WRONLY | O_CREAT | O_CLOEXEC;
    *descriptor = open(path, flags | O_EXCL, S_IRUSR | S_IWUSR);
    if (*descriptor >= 0) return NULL;
    if (errno == EEXIST) *descriptor = open(path, flags & ~O_TRUNC, S_IRUSR | S_IWUSR);
    if (*descriptor < 0) return last_error();
    const char *problem = make_private(*descriptor, flags & O_TRUNC);
    if (problem) close(*descriptor);
    return problem;
}
