#include "support/prefault.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include "support/background.h"
#include "support/cpu.h"

// Threads that map memory have to wait while the system fills a piece.
#define PIECE (256 * KB)

// Without this, malloc makes a system call for every few pages that it adds to its heap.
#define C_HEAP_STEP (16 * MB)

enum { MOST_REQUESTS = 64 };

typedef struct {
    char *start, *end;
} Request;

// The newest request is served first, and the oldest is dropped: its pages are the likeliest to be in use already.
static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    Request ring[MOST_REQUESTS];
    size_t next, count;
} requests = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER};

void prefault_now(char *start, char *end) {
    for (uintptr_t at = align_up((uintptr_t)start, CPU_PAGE_SIZE); at < (uintptr_t)end; at += PIECE)
        madvise((void *)at, MIN(PIECE, (uintptr_t)end - at), MADV_POPULATE_WRITE);
}

static void *serve(UNUSED void *argument) {
    for (;;) {
        pthread_mutex_lock(&requests.lock);
        while (requests.count == 0) pthread_cond_wait(&requests.posted, &requests.lock);
        Request *newest = &requests.ring[(requests.next - 1) % MOST_REQUESTS];
        Request piece = {newest->start, MIN(newest->start + PIECE, newest->end)};
        if ((newest->start = piece.end) == newest->end) requests.count--, requests.next--;
        pthread_mutex_unlock(&requests.lock);
        prefault_now(piece.start, piece.end);
    }
    return NULL;
}

static void start_server(void) { background_thread_start("Prefault", serve, NULL); }

void prefault_soon(char *start, char *end) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (start >= end) return;
    pthread_once(&once, start_server);
    pthread_mutex_lock(&requests.lock);
    requests.ring[requests.next++ % MOST_REQUESTS] = (Request){start, end};
    requests.count = MIN(requests.count + 1, MOST_REQUESTS);
    pthread_mutex_unlock(&requests.lock);
    pthread_cond_signal(&requests.posted);
}

void prefault_cancel(void) {
    pthread_mutex_lock(&requests.lock);
    requests.count = 0;
    pthread_mutex_unlock(&requests.lock);
}

// A large block comes from the unused end of the heap, and goes back there.
void prefault_c_heap(size_t size) {
    char *block = malloc(size);
    if (block) prefault_soon(block, block + size);
    free(block);
}

void prefault_configure_c_heap(void) {
    // Each further arena would keep its own step of freed pages, and miss those that another has got ahead.
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, C_HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, C_HEAP_STEP / 4);
}
