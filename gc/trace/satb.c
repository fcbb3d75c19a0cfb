// Each thread logs into a buffer of its own, and takes the lock only to hand in a full one.
#include "gc/trace/satb.h"

enum { BUFFER_ENTRIES = 1024, MOST_FULL_BUFFERS = 64 };

typedef struct SatbBuffer {
    SatbLog *log;
    size_t count;   // Written by its thread alone.
    size_t drained; // Guarded by the lock.
    Object *entries[BUFFER_ENTRIES];
} Buffer;

static __thread Buffer *own;

// ---- The backlog. The caller has the lock. ----

static void add_to_backlog(SatbLog *log, const Buffer *buffer) {
    if (!log->in_backlog.cells) bitmap_initialize(&log->in_backlog, gc_heap.start, range_size(gc_heap));
    for (size_t i = buffer->drained; i < buffer->count; i++) {
        if (bitmap_test(&log->in_backlog, buffer->entries[i])) continue;
        bitmap_set(&log->in_backlog, buffer->entries[i], OBJECT_ALIGNMENT);
        VECTOR_PUSH(&log->backlog, buffer->entries[i]);
    }
}

static Object *take_from_backlog(SatbLog *log) {
    Object *object = log->backlog.items[--log->backlog.count];
    bitmap_unset(&log->in_backlog, object, OBJECT_ALIGNMENT);
    return object;
}

// ---- Logging ----

static void hand_in_own(void) {
    SatbLog *log = own->log;
    pthread_mutex_lock(&log->lock);
    size_t i = 0;
    while (log->filling.items[i] != own) i++;
    log->filling.items[i] = log->filling.items[--log->filling.count];
    bool is_wanted = LOAD_RELAXED(&gc_barriers.snapshot.active);
    if (is_wanted && log->full.count < MOST_FULL_BUFFERS) {
        VECTOR_PUSH(&log->full, own);
    } else {
        if (is_wanted) add_to_backlog(log, own);
        free(own);
    }
    pthread_mutex_unlock(&log->lock);
    own = NULL;
}

static bool is_white(const SatbLog *log, const Object *object) {
    for (size_t i = 0; i < log->markers.count; i++)
        if (marker_is_white(log->markers.items[i], object)) return true;
    return false;
}

void satb_log(SatbLog *log, Object *object) {
    assert(object);
    if (!is_white(log, object)) return;
    if (UNLIKELY(!own)) {
        own = reallocate(NULL, 1, sizeof(Buffer));
        own->log = log;
        own->count = own->drained = 0;
        pthread_mutex_lock(&log->lock);
        VECTOR_PUSH(&log->filling, own);
        pthread_mutex_unlock(&log->lock);
    }
    own->entries[own->count] = object;
    STORE_RELEASE(&own->count, own->count + 1);
    if (UNLIKELY(own->count == BUFFER_ENTRIES)) hand_in_own();
}

void satb_detach(void) {
    if (own) hand_in_own();
}

// ---- Draining ----

static size_t drain(const SatbLog *log, Buffer *buffer) {
    size_t first = buffer->drained;
    buffer->drained = LOAD_ACQUIRE(&buffer->count);
    for (size_t i = first; i < buffer->drained; i++)
        for (size_t marker = 0; marker < log->markers.count; marker++)
            marker_shade(log->markers.items[marker], buffer->entries[i]);
    workers_count((buffer->drained - first) / 4);
    return buffer->drained - first;
}

// The caller has the lock, and frees the buffer. Returns NULL if nothing has been handed in.
static Buffer *take_handed_in(SatbLog *log) {
    if (log->full.count > 0) return log->full.items[--log->full.count];
    Buffer *buffer = log->backlog.count > 0 ? allocate_zeroed(1, sizeof(Buffer)) : NULL;
    while (log->backlog.count > 0 && buffer->count < BUFFER_ENTRIES)
        buffer->entries[buffer->count++] = take_from_backlog(log);
    return buffer;
}

bool satb_drain_some(SatbLog *log) {
    size_t count = 0;
    pthread_mutex_lock(&log->lock);
    AUTO_FREE Buffer *buffer = take_handed_in(log);
    for (size_t i = 0; !buffer && i < log->filling.count && count < BUFFER_ENTRIES; i++)
        count += drain(log, log->filling.items[i]);
    pthread_mutex_unlock(&log->lock);
    if (buffer) drain(log, buffer);
    return buffer || count > 0;
}

// ---- Start and end ----

void satb_start(Marker *marker) {
    assert(!marker->is_logged && (gc_is_paused() || marker->log->markers.count == 0));
    VECTOR_PUSH(&marker->log->markers, marker);
    marker->is_logged = true;
    STORE_RELEASE(&gc_barriers.snapshot.active, true);
}

void satb_stop(Marker *marker) {
    assert(gc_is_paused() || !gc_barriers.snapshot.active);
    SatbLog *log = marker->log;
    marker->is_logged = false;
    for (size_t i = 0; i < log->markers.count; i++)
        if (log->markers.items[i] == marker) log->markers.items[i] = log->markers.items[--log->markers.count];
    if (log->markers.count > 0) return;
    STORE_RELAXED(&gc_barriers.snapshot.active, false);
    pthread_mutex_lock(&log->lock);
    for (Buffer *buffer; (buffer = take_handed_in(log));) free(buffer);
    free(log->backlog.items);
    log->backlog = (typeof(log->backlog)){0};
    for (size_t i = 0; i < log->filling.count; i++) log->filling.items[i]->count = log->filling.items[i]->drained = 0;
    pthread_mutex_unlock(&log->lock);
}
