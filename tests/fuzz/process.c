#include "tests/fuzz/process.h"

#include <errno.h>
#include <getopt.h>
#include <search.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Defines what the linker puts in the place of a library function. That function itself is then real_NAME.
#define WRAP(Result, name, ...)                               \
    Result real_##name(__VA_ARGS__) __asm__("__real_" #name); \
    Result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    Result wrap_##name(__VA_ARGS__)

static __thread bool running;
static jmp_buf end;
static void *blocks, *streams; // Search trees.
static char paths[PROCESS_FILES][32];

static int by_address(const void *a, const void *b) { return (a > b) - (a < b); }

static void *remember(void **tree, void *item) {
    if (running && item && !tsearch(item, tree, by_address)) abort();
    return item;
}

static void *forget(void **tree, void *item) {
    if (running) tdelete(item, tree, by_address);
    return item;
}

WRAP(void *, calloc, size_t count, size_t size) { return remember(&blocks, real_calloc(count, size)); }
WRAP(void, free, void *block) { real_free(forget(&blocks, block)); }

WRAP(void *, reallocarray, void *block, size_t count, size_t size) {
    return remember(&blocks, real_reallocarray(forget(&blocks, block), count, size));
}

WRAP(int, vasprintf, char **text, const char *format, va_list arguments) {
    int length = real_vasprintf(text, format, arguments);
    if (length >= 0) remember(&blocks, *text);
    return length;
}

WRAP(FILE *, fopen, const char *path, const char *mode) {
    bool allowed = !running || text_equals(path, "/dev/null");
    for (size_t i = 0; i < PROCESS_FILES; i++) allowed |= text_equals(path, paths[i]);
    if (allowed) return remember(&streams, real_fopen(path, mode));
    errno = ENOENT;
    return NULL;
}

WRAP(int, fclose, FILE *stream) { return real_fclose(forget(&streams, stream)); }

// A mapped file becomes a copy in the C heap, where ASan sees a read past its end.
WRAP(void *, mmap, void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    if (!running) return real_mmap(address, size, protection, flags, descriptor, offset);
    void *copy = allocate_zeroed(size, 1);
    return pread(descriptor, copy, size, offset) == (ssize_t)size ? copy : MAP_FAILED;
}

WRAP(int, munmap, void *address, size_t size) {
    if (!running) return real_munmap(address, size);
    wrap_free(address);
    return 0;
}

WRAP(void, exit, int status) {
    if (running) longjmp(end, 1);
    real_exit(status);
}

WRAP(void, quick_exit, int status) {
    if (running) longjmp(end, 1);
    real_quick_exit(status);
}

static void close_stream(void *stream) { real_fclose(stream); }

void process_run(void (*work)(void *context), void *context, void (*reset)(void)) {
    running = true;
    if (!setjmp(end)) work(context);
    if (reset) reset();
    running = false;
    tdestroy(blocks, real_free);
    tdestroy(streams, close_stream);
    blocks = streams = NULL;
}

char *process_file(size_t number, const uint8_t *bytes, size_t size) {
    // Fixed descriptors give fixed names, which an input can hold.
    int descriptor = 100 + (int)number;
    if (!*paths[number]) {
        if (dup2(memfd_create("input", 0), descriptor) < 0) abort();
        snprintf(paths[number], sizeof paths[number], "/dev/fd/%d", descriptor);
    }
    if (pwrite(descriptor, bytes, size, 0) != (ssize_t)size || ftruncate(descriptor, (off_t)size) != 0) abort();
    // The clock would make runs differ, as the parts of a log are ordered by age.
    futimens(descriptor, (struct timespec[2]){0});
    return paths[number];
}

typedef struct {
    int (*run)(int argc, char **argv);
    char **words;
} CommandLine;

static void run_command_line(void *context) {
    const CommandLine *line = context;
    int count = 0;
    while (line->words[count]) count++;
    optind = 0;
    line->run(count, line->words);
}

void process_run_command(int (*run)(int argc, char **argv), char **words) {
    process_run(run_command_line, &(CommandLine){run, words}, NULL);
}
