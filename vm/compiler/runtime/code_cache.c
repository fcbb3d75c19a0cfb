#include "vm/compiler/runtime/code_cache.h"

#include <errno.h>
#include <sys/mman.h>

#include "support/cpu.h"
#include "vm/objects/recent_roots.h"

pthread_mutex_t code_lock = PTHREAD_MUTEX_INITIALIZER;

enum { GRANULE = 64, BYTES_PER_CELL = 64 };

typedef struct {
    size_t start, size;
} Hole;

typedef struct {
    Root *start, *top, *end;
    VECTOR(Root *) unused;
} Cells;

static struct {
    const uint8_t *start;
    uint8_t *writable;
    size_t size, top, used, touched;
    VECTOR(Hole) holes;    // Below `top`, by address. No two touch.
    CompiledCode **owners; // For each granule.
    Cells cells[2];
} cache;

// The C heap grows upwards from the executable, so the free addresses are below it.
static char *reserve_near_executable(size_t size) {
    enum { ATTEMPTS = 8, GAP = 64 * MB };
    uintptr_t end = align_down((uintptr_t)&code_cache_open, GAP);
    for (int i = 1; i <= ATTEMPTS; i++) {
        void *wanted = (void *)(end - i * (size_t)GAP - size);
        void *found = mmap(wanted, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (found == wanted || found == MAP_FAILED) return found == wanted ? found : NULL;
        munmap(found, size);
    }
    errno = ENOMEM;
    return NULL;
}

bool code_cache_open(size_t size) {
    // HotSpot takes up to 2 GB, but with its cells so large a cache would not all be near enough to the executable.
    size = cache.size = align_up(MIN(size, GB), 64 * KB);
    size_t cells_size = size / BYTES_PER_CELL * sizeof(Root), owners_size = size / GRANULE * sizeof(CompiledCode *);
    size_t total = size + 2 * cells_size + owners_size;
    char *memory = reserve_near_executable(total);
    if (!memory) return false;
    // Remapping none of a shared mapping makes a second view of all of it.
    void *view =
        mmap(memory, size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    if (view != MAP_FAILED) view = mremap(memory, 0, size, MREMAP_MAYMOVE);
    if (view == MAP_FAILED || mprotect(view, size, PROT_READ | PROT_WRITE) != 0) {
        int error = errno;
        munmap(memory, total);
        errno = error;
        return false;
    }
    cache.start = (const uint8_t *)memory;
    cache.writable = view;
    for (size_t i = 0; i < 2; i++) {
        Root *start = (Root *)(memory + size + i * cells_size);
        cache.cells[i] = (Cells){start, start, .end = start + cells_size / sizeof(Root)};
    }
    cache.owners = (CompiledCode **)(memory + size + 2 * cells_size);
    return true;
}

static void set_owner(size_t start, size_t size, CompiledCode *owner) {
    for (size_t i = start / GRANULE; i < (start + size) / GRANULE; i++) cache.owners[i] = owner;
}

static void remove_hole(Hole *hole) {
    memmove(hole, hole + 1, (size_t)(cache.holes.items + --cache.holes.count - hole) * sizeof *hole);
}

// First fit.
const uint8_t *code_cache_allocate(size_t size, CompiledCode *owner) {
    size = align_up(size, GRANULE);
    size_t start = cache.top, i = 0;
    while (i < cache.holes.count && cache.holes.items[i].size < size) i++;
    if (i < cache.holes.count) {
        Hole *hole = &cache.holes.items[i];
        start = hole->start;
        *hole = (Hole){start + size, hole->size - size};
        if (hole->size == 0) remove_hole(hole);
    } else if (size <= cache.size - cache.top) {
        cache.top += size;
    } else {
        return NULL;
    }
    STORE_RELAXED(&cache.used, cache.used + size);
    STORE_RELAXED(&cache.touched, MAX(cache.touched, cache.top));
    set_owner(start, size, owner);
    return cache.start + start;
}

void code_cache_free(const uint8_t *start, size_t size) {
    Hole freed = {(size_t)(start - cache.start), align_up(size, GRANULE)};
    set_owner(freed.start, freed.size, NULL);
    STORE_RELAXED(&cache.used, cache.used - freed.size);
    VECTOR_PUSH(&cache.holes, freed);
    Hole *hole = &cache.holes.items[cache.holes.count - 1];
    for (; hole > cache.holes.items && hole[-1].start > freed.start; hole--) hole[0] = hole[-1];
    *hole = freed;
    if (hole > cache.holes.items && hole[-1].start + hole[-1].size == hole->start) {
        hole[-1].size += hole->size;
        remove_hole(hole--);
    }
    if (hole + 1 < cache.holes.items + cache.holes.count && hole->start + hole->size == hole[1].start) {
        hole->size += hole[1].size;
        remove_hole(hole + 1);
    }
    if (hole->start + hole->size == cache.top) cache.top = cache.holes.items[--cache.holes.count].start;
}

uint8_t *code_cache_writable(const uint8_t *address) { return cache.writable + (address - cache.start); }

CompiledCode *code_cache_owner(const void *address) {
    size_t offset = (uintptr_t)address - (uintptr_t)cache.start;
    return offset < cache.size ? cache.owners[offset / GRANULE] : NULL;
}

HeapUsage code_cache_usage(void) {
    return (HeapUsage){LOAD_RELAXED(&cache.used), align_up(LOAD_RELAXED(&cache.touched), CPU_PAGE_SIZE), cache.size};
}

// ---- Cells. ----

Root *cell_allocate(Object *object, bool permanent) {
    Cells *cells = &cache.cells[permanent];
    if (cells->unused.count == 0 && cells->top == cells->end) return NULL;
    Root *cell = cells->unused.count > 0 ? cells->unused.items[--cells->unused.count] : cells->top++;
    root_store_recent(cell, object, ROOT_CODE);
    return cell;
}

// A marker that has not come to a permanent cell yet must still learn of its object, which a frame may have taken.
// Any other cell's object may be dead, and then no barrier must see it.
void cell_free(Root *cell) {
    bool permanent = cell >= cache.cells[1].start;
    if (permanent) root_store(cell, NULL);
    STORE_RELAXED(&cell->encoded, NULL);
    VECTOR_PUSH(&cache.cells[permanent].unused, cell);
}

void cells_visit(bool permanent, RootVisitor *visit, void *context) {
    pthread_mutex_lock(&code_lock);
    for (Root *cell = cache.cells[permanent].start; cell < cache.cells[permanent].top; cell++)
        if (LOAD_RELAXED(&cell->encoded)) visit(&cell->encoded, ROOT_CODE, context);
    pthread_mutex_unlock(&code_lock);
}
