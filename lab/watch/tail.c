#include "lab/watch/tail.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "lab/input.h"
#include "lab/log/rotation.h"
#include "support/heap/hprof.h"
#include "support/printable.h"

typedef struct {
    char *name;
    struct stat status;
} Sibling;

typedef VECTOR(Sibling) Siblings;

static _Noreturn void refuse(const char *path) { fail("%s cannot be read: %s", printable_text(path), strerror(errno)); }

static int compare_times(const struct stat *a, const struct stat *b) {
    int order = compare_numbers((double)a->st_mtim.tv_sec, (double)b->st_mtim.tv_sec);
    return order ? order : compare_numbers((double)a->st_mtim.tv_nsec, (double)b->st_mtim.tv_nsec);
}

// Times of files are coarse. Of two parts with the same, the one under the name that was given is the live one.
static int by_age(const void *first, const void *second, void *path) {
    const Sibling *a = first, *b = second;
    int order = compare_times(&a->status, &b->status);
    if (!order) order = text_equals(a->name, path) - text_equals(b->name, path);
    return order ? order : strverscmp(a->name, b->name);
}

// The plain files that are parts of the same log, the oldest first.
static Siblings list_parts(const char *path) {
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *prefix = text_format("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
    DIR *folder = opendir(*prefix ? prefix : ".");
    if (!folder) refuse(path);
    Siblings parts = {0};
    Span stem = rotation_stem(path);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Sibling part = {.name = text_format("%s%s", prefix, entry->d_name)};
        const char *ending = part.name + stem.length;
        bool is_part = rotation_stem(part.name).length == stem.length &&
                       memcmp(part.name, stem.start, stem.length) == 0 &&
                       (!ending[strspn(ending, ".0123456789")] || strstr(ending, ".current"));
        if (is_part && stat(part.name, &part.status) == 0 && S_ISREG(part.status.st_mode))
            VECTOR_PUSH(&parts, part);
        else
            free(part.name);
    }
    closedir(folder);
    if (parts.count) qsort_r(parts.items, parts.count, sizeof(Sibling), by_age, (void *)path);
    return parts;
}

static void release_parts(Siblings *parts) {
    for (size_t i = 0; i < parts->count; i++) free(parts->items[i].name);
    free(parts->items);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// The file system gives the number of a deleted part to a new one, so the time must agree too.
static bool is_finished(const Tail *tail, const struct stat *part) {
    for (size_t i = tail->finished.count; i-- > 0;) {
        if (is_same_file(&tail->finished.items[i], part) && compare_times(&tail->finished.items[i], part) == 0)
            return true;
    }
    return false;
}

// Returns false if the name has just been given to another file, or to none.
static bool open_part(Tail *tail, const Sibling *part) {
    int descriptor = open(part->name, O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 && errno == ENOENT) return false;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) refuse(part->name);
    if (!is_same_file(&status, &part->status)) {
        close(descriptor);
        return false;
    }
    if (tail->name) close(tail->descriptor);
    free(tail->name);
    tail->name = text_format("%s", part->name);
    tail->descriptor = descriptor;
    return true;
}

static void refuse_unless_text(const char *path) {
    Input input;
    input_open(&input, path);
    const char *problem = input.problem ? input.problem
                          : input_is_packed(&input)
                              ? "is compressed or an archive, so it cannot grow: read it with gari-lab stats"
                          : input_next_member(&input) && input_starts_with(&input, HPROF_MAGIC)
                              ? "is a heap dump: read it with gari-lab heap"
                              : NULL;
    input_close(&input);
    if (problem) fail("%s %s", printable_text(path), problem);
}

// If no file has the very name, the newest part is the live one.
static void open_first(Tail *tail) {
    if (text_equals(tail->path, "-")) {
        tail->name = text_format("-");
        tail->descriptor = STDIN_FILENO;
        return;
    }
    Sibling named = {.name = (char *)tail->path};
    bool exists = stat(tail->path, &named.status) == 0;
    if (!exists && errno != ENOENT) refuse(tail->path);
    if (exists && !S_ISFIFO(named.status.st_mode)) refuse_unless_text(tail->path);
    Siblings parts = list_parts(tail->path);
    const Sibling *first = exists ? &named : parts.count ? &parts.items[parts.count - 1] : NULL;
    if (first && open_part(tail, first)) {
        for (size_t i = 0; i < parts.count; i++) {
            if (compare_times(&parts.items[i].status, &first->status) <= 0 &&
                !is_same_file(&parts.items[i].status, &first->status))
                VECTOR_PUSH(&tail->finished, parts.items[i].status);
        }
    }
    release_parts(&parts);
}

// Whether the JVM may have left the open part for another. It has not while that has the name that was given.
static bool may_be_left(const Tail *tail, const struct stat *open) {
    struct stat named;
    if (stat(tail->path, &named) != 0 || !is_same_file(&named, open)) return true;
    char end[32] = {0};
    return pread(tail->descriptor, end, sizeof end - 1, MAX(open->st_size - (off_t)sizeof end + 1, 0)) > 0 &&
           strstr(end, "</verbosegc>");
}

// The JVM may have filled several parts since the last look, so the next is the oldest that has not been read.
static const Sibling *next_part(const Tail *tail, const Siblings *parts, const struct stat *open) {
    for (const Sibling *part = parts->items; part < parts->items + parts->count; part++) {
        bool is_older = compare_times(&part->status, open) < 0 && !text_equals(part->name, tail->path);
        if (!is_same_file(&part->status, open) && !is_older && !is_finished(tail, &part->status)) return part;
    }
    return NULL;
}

static size_t read_some(Tail *tail, char *buffer, size_t size, bool is_file) {
    if (!is_file && poll(&(struct pollfd){tail->descriptor, POLLIN, 0}, 1, 0) <= 0) return 0;
    ssize_t count = read(tail->descriptor, buffer, size);
    if (count < 0 && errno != EINTR && errno != EAGAIN) refuse(tail->name);
    tail->has_ended = count == 0 && !is_file;
    return (size_t)MAX(count, 0);
}

size_t tail_read(Tail *tail, char *buffer, size_t size) {
    if (!tail->name) open_first(tail);
    while (tail->name) {
        struct stat open;
        if (fstat(tail->descriptor, &open) != 0) refuse(tail->name);
        if (!S_ISREG(open.st_mode) || text_equals(tail->name, "-")) return read_some(tail, buffer, size, false);
        if (open.st_size < lseek(tail->descriptor, 0, SEEK_CUR)) lseek(tail->descriptor, 0, SEEK_SET);
        // The next part is found before the last read of this one, so that no line is written in between and lost.
        Siblings parts = may_be_left(tail, &open) ? list_parts(tail->path) : (Siblings){0};
        const Sibling *next = next_part(tail, &parts, &open);
        size_t count = read_some(tail, buffer, size, true);
        bool moves_on = count == 0 && next && fstat(tail->descriptor, &open) == 0 && open_part(tail, next);
        release_parts(&parts);
        if (!moves_on) return count;
        VECTOR_PUSH(&tail->finished, open);
    }
    return 0;
}
