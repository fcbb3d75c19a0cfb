// The collectors' calls to the system's virtual memory.
#include "gc/parts/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/container.h"
#include "support/cpu.h"

static void *map(uintptr_t address, size_t size, int flags) {
    return mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1,
                0);
}

char *memory_reserve(size_t size) {
    void *memory = map(0, size + MEMORY_ALIGNMENT, 0);
    return memory == MAP_FAILED ? NULL : (char *)align_up((uintptr_t)memory, MEMORY_ALIGNMENT);
}

bool memory_reserve_at(uintptr_t address, size_t size) {
    return map(address, size, MAP_FIXED_NOREPLACE) == (void *)address;
}

void *memory_reserve_table(size_t size) {
    void *table = map(0, size, 0);
    if (table == MAP_FAILED)
        fail("Could not reserve %zu bytes for the collector's tables (%s): lower -Xmx, or raise ulimit -v", size,
             strerror(errno));
    return table;
}

void memory_prefer_huge_pages(void *start, size_t size) {
    if (size > CPU_HUGE_PAGE_SIZE)
        madvise((char *)start + CPU_HUGE_PAGE_SIZE, size - CPU_HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

void memory_release(char *start, char *end) {
    uintptr_t first = align_up((uintptr_t)start, CPU_PAGE_SIZE), after = align_down((uintptr_t)end, CPU_PAGE_SIZE);
    if (first < after) madvise((void *)first, after - first, MADV_DONTNEED);
}

size_t memory_addressable(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

size_t memory_physical(void) {
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * CPU_PAGE_SIZE, limit = container_memory();
    return MIN(memory, limit);
}
