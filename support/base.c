#include "support/base.h"

#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

static void report(const char *prefix, const char *format, va_list arguments) {
    fflush(NULL);
    fputs(prefix, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("Error: ", format, arguments);
    va_end(arguments);
    quick_exit(1);
}

void panic(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report("Internal error in gari: ", format, arguments);
    va_end(arguments);
    abort();
}

static __thread jmp_buf *attempt;

bool allocation_attempt(void (*work)(void *context), void *context) {
    jmp_buf start;
    if (setjmp(start)) {
        attempt = NULL;
        return false;
    }
    attempt = &start;
    work(context);
    attempt = NULL;
    return true;
}

static _Noreturn void run_out(size_t count, size_t size) {
    if (attempt && count * size >= 64 * KB) longjmp(*attempt, 1);
    fail("out of native memory: cannot allocate %zu items of %zu bytes", count, size);
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), MAX(size, 1));
    if (!memory) run_out(count, size);
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    memory = reallocarray(memory, MAX(count, 1), MAX(size, 1));
    if (!memory) run_out(count, size);
    return memory;
}

char *text_vformat(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) fail("out of native memory: cannot format a message");
    return text;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

char *text_join(const char *separator, const char *const *words) {
    size_t size = 1;
    for (const char *const *word = words; *word; word++) size += strlen(separator) + strlen(*word);
    char *text = allocate_zeroed(size, 1), *end = text;
    for (const char *const *word = words; *word; word++)
        end = stpcpy(stpcpy(end, word == words ? "" : separator), *word);
    return text;
}
