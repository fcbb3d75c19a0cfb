// A library for LD_PRELOAD that makes the system fail on purpose. Variables steer it:
//
//     FAULT_KIND   malloc (with calloc and realloc), mmap or thread
//     FAULT_AT     the number of the call of that kind that fails, from 1. Most calls of malloc are alike, so only the
//                  first with each stack counts
//     FAULT_LASTS  1 if all later calls fail too
//     FAULT_COUNT  a file that gets the number of such calls at the exit
//     FAULT_PLACE  a file that gets the name of the program or library whose call failed, the C library aside
//     FAULT_ROOT   a folder that stands in for / where the files of control groups are concerned
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// dlsym allocates, so the allocator is reached by glibc's own names.
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static const char *chosen_kind = "", *count_file, *place_file, *root;
static long first_failure = LONG_MAX, calls;
static bool lasts;

__attribute__((constructor)) static void start(void) {
    const char *kind = getenv("FAULT_KIND"), *at = getenv("FAULT_AT"), *lasting = getenv("FAULT_LASTS");
    unsetenv("LD_PRELOAD"); // Child processes are spared.
    if (at) first_failure = strtol(at, NULL, 10);
    lasts = lasting && *lasting == '1';
    count_file = getenv("FAULT_COUNT");
    root = getenv("FAULT_ROOT");
    place_file = getenv("FAULT_PLACE");
    backtrace((void *[1]){0}, 1); // Its first call loads a library.
    if (kind) chosen_kind = kind;
}

__attribute__((destructor)) static void finish(void) {
    FILE *file = count_file ? fopen(count_file, "w") : NULL;
    if (!file) return;
    fprintf(file, "%ld\n", calls);
    fclose(file);
}

static bool is_new_stack(void) {
    enum { DEPTH = 7, HASH_BITS = 22 };
    static bool seen[1 << HASH_BITS];
    void *stack[DEPTH] = {0};
    backtrace(stack, DEPTH);
    uint64_t hash = 0;
    for (int i = 0; i < DEPTH; i++) hash = (hash ^ (uintptr_t)stack[i]) * 0x9E3779B97F4A7C15;
    return !__atomic_exchange_n(&seen[hash >> (64 - HASH_BITS)], true, __ATOMIC_RELAXED);
}

static void note_place(void) {
    void *stack[64];
    Dl_info place;
    for (int i = 0, depth = place_file ? backtrace(stack, 64) : 0; i < depth && dladdr(stack[i], &place); i++) {
        if (strstr(place.dli_fname, "/inject.so") || strstr(place.dli_fname, "/libc.so")) continue;
        int file = open(place_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (write(file, place.dli_fname, strlen(place.dli_fname)) < 0) abort();
        close(file);
        return;
    }
}

static bool fails(const char *kind) {
    if (strcmp(kind, chosen_kind) != 0) return false;
    if (!lasts || __atomic_load_n(&calls, __ATOMIC_RELAXED) < first_failure) {
        if (strcmp(kind, "malloc") == 0 && !is_new_stack()) return false;
        if (__atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) != first_failure) return false;
        note_place();
    }
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) { return fails("malloc") ? NULL : real_malloc(size); }
void *calloc(size_t count, size_t size) { return fails("malloc") ? NULL : real_calloc(count, size); }
void *realloc(void *memory, size_t size) { return fails("malloc") ? NULL : real_realloc(memory, size); }

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return fails("mmap") ? MAP_FAILED : REAL(mmap)(address, size, protection, flags, file, offset);
}

void *mmap64(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return mmap(address, size, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    return fails("thread") ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}

static const char *redirect(const char *path, char buffer[PATH_MAX]) {
    if (!root || (strcmp(path, "/proc/self/cgroup") != 0 && strstr(path, "/sys/fs/cgroup") != path)) return path;
    snprintf(buffer, PATH_MAX, "%s%s", root, path);
    return buffer;
}

FILE *fopen(const char *path, const char *mode) {
    char buffer[PATH_MAX];
    return REAL(fopen)(redirect(path, buffer), mode);
}

int access(const char *path, int mode) {
    char buffer[PATH_MAX];
    return REAL(access)(redirect(path, buffer), mode);
}
