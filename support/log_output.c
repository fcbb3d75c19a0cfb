// Writing and rotating log files. Each line goes out in one system call, so a crash loses none.
#include "support/log_output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"

// The numbers are padded with zeros, so that the names sort.
static char *archive_path(const LogOutput *output, uint64_t number) {
    int digits = snprintf(NULL, 0, "%lu", output->rotation.file_count - 1);
    return text_format("%s.%0*lu", output->path, digits, number);
}

// The first number that is unused, or else that of the oldest archive.
static uint64_t first_archive(const LogOutput *output) {
    uint64_t oldest = 0;
    int64_t oldest_time = INT64_MAX;
    for (uint64_t number = 0; number < output->rotation.file_count; number++) {
        AUTO_FREE char *path = archive_path(output, number);
        struct stat status;
        if (stat(path, &status) != 0) return number;
        int64_t time = status.st_mtim.tv_sec * NANOS_PER_SECOND + status.st_mtim.tv_nsec;
        if (time < oldest_time) {
            oldest = number;
            oldest_time = time;
        }
    }
    return oldest;
}

static bool archive(LogOutput *output) {
    AUTO_FREE char *path = archive_path(output, output->next_archive);
    output->next_archive = (output->next_archive + 1) % output->rotation.file_count;
    return rename(output->path, path) == 0 || errno == ENOENT; // Someone may have deleted the log.
}

static int open_for_log(const char *path, int flags) {
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | flags, 0666);
}

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

// A pipe, a device or the file behind /dev/stdout is not ours to rename or to empty.
static bool is_stream(const char *path, const struct stat *status) {
    return !S_ISREG(status->st_mode) || is_open_as(STDOUT_FILENO, status) || is_open_as(STDERR_FILENO, status) ||
           text_starts_with(path, "/dev/fd/");
}

char *log_output_open(LogOutput *output) {
    struct stat status;
    bool exists = stat(output->path, &status) == 0;
    int flags = 0;
    if (exists && is_stream(output->path, &status)) {
        output->rotation.file_count = 0;
    } else if (output->rotation.file_count == 0) {
        flags = O_TRUNC;
    } else {
        output->next_archive = first_archive(output);
        if (exists && !archive(output))
            return text_format("cannot move the existing log file %s aside: %s", output->path, strerror(errno));
    }
    output->descriptor = open_for_log(output->path, flags);
    if (output->descriptor < 0) return text_format("cannot open the log file %s: %s", output->path, strerror(errno));
    return NULL;
}

// The program goes on without its log, and hears of that once.
static void report_failure(LogOutput *output, const char *action) {
    const char *name = output->path ? output->path : output == &log_stdout ? "stdout" : "stderr";
    if (!output->has_failed) fprintf(stderr, "Warning: cannot %s the log %s: %s\n", action, name, strerror(errno));
    output->has_failed = true;
}

static void rotate(LogOutput *output) {
    output->size = 0;
    int descriptor = archive(output) ? open_for_log(output->path, 0) : -1;
    if (descriptor < 0) {
        report_failure(output, "rotate");
        return;
    }
    close(output->descriptor);
    output->descriptor = descriptor;
}

// A disk that fills up takes only the start of a line. If room is made later, the next line would be joined to that.
static void take_back(const LogOutput *output, size_t length) {
    off_t end = output->path && length > 0 ? lseek(output->descriptor, 0, SEEK_CUR) : -1;
    UNUSED int result = end >= (off_t)length && ftruncate(output->descriptor, end - (off_t)length);
}

void log_output_write(LogOutput *output, const char *line, size_t length) {
    for (size_t done = 0; done < length;) {
        ssize_t written = write(output->descriptor, line + done, length - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            report_failure(output, "write");
            take_back(output, done);
            return;
        }
    }
    output->size += length;
    const LogRotation *rotation = &output->rotation;
    if (rotation->file_count && rotation->file_size && output->size >= rotation->file_size) rotate(output);
}
