// The shape space: cells of one size at a fixed address, so that a header names its class without a table.
#include <errno.h>
#include <pthread.h>

#include "gc/heap/memory.h"
#include "gc/object.h"

#define COMMIT_STEP MB

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uintptr_t top; // No cell from here on has been used. It is 0 until the space is mapped.
static VECTOR(Shape *) free_cells;

static void map_space(void) {
    if (!memory_reserve_at(SHAPE_SPACE_START, SHAPE_SPACE_END - SHAPE_SPACE_START))
        fail("Could not reserve %zum of address space for classes: %s", (SHAPE_SPACE_END - SHAPE_SPACE_START) / MB,
             strerror(errno));
    STORE_RELAXED(&top, SHAPE_SPACE_START);
}

Shape *shape_allocate(void) {
    pthread_mutex_lock(&lock);
    if (!top) map_space();
    Shape *shape = NULL;
    if (free_cells.count > 0) {
        shape = free_cells.items[--free_cells.count];
    } else if (top < SHAPE_SPACE_END) {
        shape = (Shape *)top;
        if (top % COMMIT_STEP == 0) memory_commit(shape, COMMIT_STEP);
        STORE_RELAXED(&top, top + SHAPE_CELL_SIZE);
    }
    pthread_mutex_unlock(&lock);
    return shape;
}

void shape_free(Shape *shape) {
    assert(shape_is_readable(shape));
    memset(shape, 0, SHAPE_CELL_SIZE);
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&free_cells, shape);
    pthread_mutex_unlock(&lock);
}

bool shape_space_is_full(void) {
    pthread_mutex_lock(&lock);
    bool is_full = top == SHAPE_SPACE_END && free_cells.count == 0;
    pthread_mutex_unlock(&lock);
    return is_full;
}

bool shape_is_readable(const Shape *shape) {
    return (uintptr_t)shape >= SHAPE_SPACE_START && (uintptr_t)shape < LOAD_RELAXED(&top);
}
