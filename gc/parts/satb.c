// Each thread logs into a buffer of its own, and takes the lock only to hand in a full one.
#include "gc/parts/satb.h"

enum { BUFFER_ENTRIES = 1024 };

typedef struct {
    size_t count;
    Object *entries[BUFFER_ENTRIES];
} Buffer;

bool satb_active;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Buffer *) full, filling;
static __thread Buffer *own;

static void hand_in_own(void) {
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (filling.items[i] != own) i++;
    filling.items[i] = filling.items[--filling.count];
    if (satb_active)
        VECTOR_PUSH(&full, own);
    else
        free(own);
    pthread_mutex_unlock(&lock);
    own = NULL;
}

void satb_log(Object *object) {
    if (UNLIKELY(!own)) {
        own = reallocate(NULL, 1, sizeof(Buffer));
        own->count = 0;
        pthread_mutex_lock(&lock);
        VECTOR_PUSH(&filling, own);
        pthread_mutex_unlock(&lock);
    }
    own->entries[own->count++] = object;
    if (UNLIKELY(own->count == BUFFER_ENTRIES)) hand_in_own();
}

void satb_detach(void) {
    if (own) hand_in_own();
}

// An entry for a young object may be out of date. The marking does not cover the place that it points to either way.
static void drain(Marker *marker, Buffer *buffer) {
    for (size_t i = 0; i < buffer->count; i++) marker_shade(marker, buffer->entries[i]);
    buffer->count = 0;
}

bool satb_drain_buffer(Marker *marker) {
    pthread_mutex_lock(&lock);
    AUTO_FREE Buffer *buffer = full.count > 0 ? full.items[--full.count] : NULL;
    pthread_mutex_unlock(&lock);
    if (buffer) drain(marker, buffer);
    return buffer != NULL;
}

void satb_drain_all(Marker *marker) {
    while (satb_drain_buffer(marker)) {
    }
    for (size_t i = 0; i < filling.count; i++) drain(marker, filling.items[i]);
}

void satb_start(void) { satb_active = true; }

void satb_stop(void) {
    satb_active = false;
    while (full.count > 0) free(full.items[--full.count]);
    for (size_t i = 0; i < filling.count; i++) filling.items[i]->count = 0;
}
