// What every file of gari may assume: the standard types, a few macros, and allocation that cannot fail.
#pragma once

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)

// 2^64 / phi. The high bits of a product with it are well spread, even for aligned addresses (Knuth, volume 3, 6.4).
#define HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

// A value written with STORE_RELEASE and seen with LOAD_ACQUIRE brings all the writer's earlier stores with it.
#define LOAD_ACQUIRE(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define STORE_RELEASE(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define LOAD_RELAXED(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define STORE_RELAXED(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
// On failure, *expected receives the value that was found.
#define COMPARE_AND_SWAP(address, expected, value) \
    __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

// `alignment` is a power of two.
static inline size_t align_down(size_t value, size_t alignment) { return value & ~(alignment - 1); }
static inline size_t align_up(size_t value, size_t alignment) { return align_down(value + alignment - 1, alignment); }

// The smallest one that is not below `value`, which is at least 2.
static inline size_t next_power_of_two(size_t value) { return (size_t)1 << (64 - __builtin_clzl(value - 1)); }

static inline bool text_equals(const char *a, const char *b) { return strcmp(a, b) == 0; }
static inline bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// Prints "Error: " and the message on stderr, and ends the process with status 1. For what the user can mend.
// Only the functions of at_quick_exit run.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

// Reports a broken invariant of gari itself and aborts.
_Noreturn void panic(const char *format, ...) PRINTF_LIKE(1);

// These end the process with a message when the C heap is exhausted. Release their results with free().
void *allocate_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *text_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *text_join(const char *separator, const char *const *words) __attribute__((returns_nonnull)); // NULL ends them.
char *text_vformat(const char *format, va_list arguments) __attribute__((returns_nonnull));

// For work whose large tables may not fit, in a process that should go on without it. If a request of 64 KB or more
// fails, `work` is abandoned where it stands, and this returns false. It holds no lock then, and keeps in `context`
// what must be released.
bool allocation_attempt(void (*work)(void *context), void *context);

// Marks a pointer variable whose memory is freed when it goes out of scope.
#define AUTO_FREE __attribute__((cleanup(free_variable)))
static inline void free_variable(void *variable) { free(*(void **)variable); }

// A growable array. A zeroed one is empty; release it with free(vector.items).
#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

#define VECTOR_PUSH(vector, ...)                                                                         \
    do {                                                                                                 \
        if (UNLIKELY((vector)->count == (vector)->capacity)) {                                           \
            (vector)->capacity = MAX((vector)->capacity * 2, 8);                                         \
            (vector)->items = reallocate((vector)->items, (vector)->capacity, sizeof(*(vector)->items)); \
        }                                                                                                \
        (vector)->items[(vector)->count++] = (__VA_ARGS__);                                              \
    } while (0)
