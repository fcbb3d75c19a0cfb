// Each thread logs into a buffer of its own, and takes the lock only to hand in a full one.
#include "gc/trace/satb.h"

enum { BUFFER_ENTRIES = 1024 };

typedef struct {
    size_t count;   // Written by its thread alone.
    size_t drained; // Guarded by the lock.
    Object *entries[BUFFER_ENTRIES];
} Buffer;

static VECTOR(Marker *) markers;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Buffer *) full, filling;
static __thread Buffer *own;

static void hand_in_own(void) {
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (filling.items[i] != own) i++;
    filling.items[i] = filling.items[--filling.count];
    if (gc_barriers.snapshot.active)
        VECTOR_PUSH(&full, own);
    else
        free(own);
    pthread_mutex_unlock(&lock);
    own = NULL;
}

static bool is_white(const Object *object) {
    for (size_t i = 0; i < markers.count; i++)
        if (marker_is_white(markers.items[i], object)) return true;
    return false;
}

void satb_log(Object *object) {
    if (!is_white(object)) return;
    if (UNLIKELY(!own)) {
        own = reallocate(NULL, 1, sizeof(Buffer));
        own->count = own->drained = 0;
        pthread_mutex_lock(&lock);
        VECTOR_PUSH(&filling, own);
        pthread_mutex_unlock(&lock);
    }
    own->entries[own->count] = object;
    STORE_RELEASE(&own->count, own->count + 1);
    if (UNLIKELY(own->count == BUFFER_ENTRIES)) hand_in_own();
}

void satb_detach(void) {
    if (own) hand_in_own();
}

static size_t drain(Buffer *buffer) {
    size_t first = buffer->drained;
    buffer->drained = LOAD_ACQUIRE(&buffer->count);
    for (size_t i = first; i < buffer->drained; i++)
        for (size_t marker = 0; marker < markers.count; marker++)
            marker_shade(markers.items[marker], buffer->entries[i]);
    return buffer->drained - first;
}

bool satb_drain_some(void) {
    size_t count = 0;
    pthread_mutex_lock(&lock);
    AUTO_FREE Buffer *buffer = full.count > 0 ? full.items[--full.count] : NULL;
    for (size_t i = 0; !buffer && i < filling.count && count < BUFFER_ENTRIES; i++) count += drain(filling.items[i]);
    pthread_mutex_unlock(&lock);
    if (buffer) drain(buffer);
    return buffer || count > 0;
}

void satb_start(Marker *marker) {
    VECTOR_PUSH(&markers, marker);
    gc_barriers.snapshot.active = true;
}

void satb_stop(Marker *marker) {
    for (size_t i = 0; i < markers.count; i++)
        if (markers.items[i] == marker) markers.items[i] = markers.items[--markers.count];
    gc_barriers.snapshot.active = markers.count > 0;
    if (gc_barriers.snapshot.active) return;
    while (full.count > 0) free(full.items[--full.count]);
    for (size_t i = 0; i < filling.count; i++) filling.items[i]->count = filling.items[i]->drained = 0;
}
