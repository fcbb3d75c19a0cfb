// The collectors' calls to the system's virtual memory.
#include "gc/heap/memory.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "gc/collector.h"
#include "support/container.h"
#include "support/cpu.h"
#include "support/prefault.h"

// The heap is committed in pieces of this size.
#define GRANULE (8 * MB)

typedef struct {
    char *start;
    size_t size;
} Mapping;

static struct {
    pthread_mutex_t lock;
    Mapping heap;
    VECTOR(Mapping) side_tables;
    bool *granules; // Whether each is committed.
} committed = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *map(uintptr_t address, size_t size, int flags) {
    return mmap((void *)address, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

char *memory_reserve(size_t size) {
    void *memory = map(0, size + MEMORY_ALIGNMENT, 0);
    return memory == MAP_FAILED ? NULL : (char *)align_up((uintptr_t)memory, MEMORY_ALIGNMENT);
}

bool memory_reserve_at(uintptr_t address, size_t size) {
    return map(address, size, MAP_FIXED_NOREPLACE) == (void *)address;
}

static void *reserve_table(size_t size) {
    void *table = map(0, size, 0);
    if (table == MAP_FAILED)
        fail("Could not reserve %zu bytes for the collector's tables (%s): lower -Xmx, or raise ulimit -v", size,
             strerror(errno));
    return table;
}

void memory_commit(void *start, size_t size) {
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0)
        fail("Could not commit %zu bytes of memory (%s): lower -Xmx, or raise ulimit -d or the limit on overcommit",
             size, strerror(errno));
}

void *memory_reserve_table(size_t size) {
    void *table = reserve_table(size);
    memory_commit(table, size);
    return table;
}

// ---- The heap and its side tables ----

static size_t granule_count(void) { return align_up(committed.heap.size, GRANULE) / GRANULE; }

void memory_adopt_heap(char *base, size_t size) {
    committed.heap = (Mapping){base, size};
    committed.granules = allocate_zeroed(granule_count(), sizeof(bool));
}

// The system gives a huge page only where all of it is writable, so the part is rounded outwards to those.
static void commit_part(Mapping mapping, size_t granule) {
    double share = (double)mapping.size / (double)committed.heap.size * GRANULE;
    uintptr_t base = (uintptr_t)mapping.start;
    uintptr_t start = MAX(align_down(base + (size_t)(share * (double)granule), CPU_HUGE_PAGE_SIZE), base);
    uintptr_t end = align_up(base + (size_t)(share * (double)(granule + 1)) + 1, CPU_HUGE_PAGE_SIZE);
    memory_commit((void *)start, MIN(end, base + mapping.size) - start);
}

void *memory_reserve_side_table(size_t size) {
    Mapping table = {reserve_table(size), size};
    pthread_mutex_lock(&committed.lock);
    VECTOR_PUSH(&committed.side_tables, table);
    for (size_t granule = 0; granule < granule_count(); granule++)
        if (committed.granules[granule]) commit_part(table, granule);
    pthread_mutex_unlock(&committed.lock);
    return table.start;
}

void memory_commit_heap(const char *start, const char *end) {
    const char *base = committed.heap.start;
    assert(start >= base && end <= base + committed.heap.size);
    for (size_t granule = (size_t)(start - base) / GRANULE; base + granule * GRANULE < end; granule++) {
        if (LIKELY(LOAD_ACQUIRE(&committed.granules[granule]))) continue;
        pthread_mutex_lock(&committed.lock);
        commit_part(committed.heap, granule);
        for (size_t i = 0; i < committed.side_tables.count; i++) commit_part(committed.side_tables.items[i], granule);
        STORE_RELEASE(&committed.granules[granule], true);
        pthread_mutex_unlock(&committed.lock);
    }
}

// ---- Pages ----

void memory_prefer_huge_pages(void *start, size_t size) {
    if (size > CPU_HUGE_PAGE_SIZE)
        madvise((char *)start + CPU_HUGE_PAGE_SIZE, size - CPU_HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

void memory_release(char *start, char *end) {
    uintptr_t first = align_up((uintptr_t)start, CPU_PAGE_SIZE), after = align_down((uintptr_t)end, CPU_PAGE_SIZE);
    if (first < after) madvise((void *)first, after - first, MADV_DONTNEED);
}

static char *place_in(Mapping table, const char *address) {
    size_t offset = (size_t)(address - committed.heap.start);
    return table.start + (size_t)((unsigned __int128)offset * table.size / committed.heap.size);
}

void memory_release_heap(char *start, char *end) {
    start = (char *)align_up((uintptr_t)start, CPU_PAGE_SIZE);
    if (start >= end) return;
    prefault_cancel();
    memory_release(start, end);
    pthread_mutex_lock(&committed.lock);
    for (size_t i = 0; i < committed.side_tables.count; i++) {
        Mapping table = committed.side_tables.items[i];
        memory_release(place_in(table, start), place_in(table, end));
    }
    pthread_mutex_unlock(&committed.lock);
}

void memory_pre_touch_heap(char *start, char *end) {
    if (!gc_options.always_pre_touch || start >= end) return;
    memory_commit_heap(start, end);
    prefault_now(start, end);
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
