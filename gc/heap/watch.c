#include "gc/heap/watch.h"

#include "gc/heap/forwarding_header.h"

bool watch_is_on;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Watched watched[WATCH_CAPACITY];
static size_t count;
static uint64_t marks_so_far, epoch;

#define FOR_EACH_WATCHED(entry)                                      \
    for (Watched *entry = watched; entry < watched + count; entry++) \
        if (entry->fate != WATCH_FREED)

static bool lies_in(const Watched *entry, Range range) {
    return (char *)entry->object >= range.start && (char *)entry->object < range.end;
}

static bool is_in_use(const Object *object) {
    HeapPart part = layout_part_of(object);
    return !part.start || (const char *)object < part.top;
}

static void move(Watched *entry, Object *place, WatchFate fate) {
    if (place == entry->object) return;
    entry->fate = place ? fate : WATCH_FREED;
    entry->object = place;
    entry->marks = NULL;
}

// Returns false if the object has not been copied. A collector may have its own way to forward, hence the checks.
static bool follow_copy(Watched *entry) {
    uint64_t header = object_header(entry->object);
    if (!(header & HEADER_FORWARDED)) return false;
    Object *copy = header_forwardee(header, gc_heap.start);
    if (copy == entry->object || (char *)copy >= gc_heap.end || object_shape(copy) != header_shape(header))
        return false;
    move(entry, copy, WATCH_COPIED);
    return true;
}

void watch_marked(const Object *object, const Bitmap *bitmap) {
    pthread_mutex_lock(&lock);
    FOR_EACH_WATCHED(entry) {
        if (entry->object != object || entry->marks || !bitmap_test(bitmap, object)) continue;
        entry->marks = bitmap;
        entry->mark_order = ++marks_so_far;
    }
    pthread_mutex_unlock(&lock);
}

void watch_moved(Range range, bool in_place, NewPlace *new_place, void *context) {
    pthread_mutex_lock(&lock);
    epoch++;
    FOR_EACH_WATCHED(entry) {
        if (lies_in(entry, range)) move(entry, new_place(entry->object, context), in_place ? WATCH_SLID : WATCH_COPIED);
    }
    pthread_mutex_unlock(&lock);
}

void watch_freed(Range range) {
    pthread_mutex_lock(&lock);
    epoch++;
    FOR_EACH_WATCHED(entry) {
        if (lies_in(entry, range) && !follow_copy(entry)) move(entry, NULL, WATCH_FREED);
    }
    pthread_mutex_unlock(&lock);
}

void watch_cleared(const Object *reference) {
    pthread_mutex_lock(&lock);
    FOR_EACH_WATCHED(entry) {
        follow_copy(entry);
        entry->is_cleared |= entry->object == reference;
    }
    pthread_mutex_unlock(&lock);
}

void watch_counted(size_t (*count_of)(const Object *object)) {
    pthread_mutex_lock(&lock);
    FOR_EACH_WATCHED(entry) {
        entry->is_counted = is_in_use(entry->object);
        if (entry->is_counted) entry->count = count_of(entry->object);
    }
    pthread_mutex_unlock(&lock);
}

void watch_add(Object *object, void *note) {
    pthread_mutex_lock(&lock);
    assert(count < WATCH_CAPACITY);
    watched[count++] = (Watched){.object = object, .note = note};
    pthread_mutex_unlock(&lock);
}

size_t watch_take_changes(Watched entries[WATCH_CAPACITY], bool is_settled) {
    pthread_mutex_lock(&lock);
    epoch += is_settled;
    FOR_EACH_WATCHED(entry) {
        if (!follow_copy(entry) && is_settled && !is_in_use(entry->object)) move(entry, NULL, WATCH_FREED);
        entry->is_unmarked = entry->marks && !bitmap_test(entry->marks, entry->object);
        if (entry->is_unmarked) entry->marks = NULL;
    }
    size_t taken = count;
    memcpy(entries, watched, taken * sizeof *entries);
    count = 0;
    for (const Watched *entry = entries; entry < entries + taken; entry++) {
        if (entry->fate != WATCH_FREED)
            watched[count++] = (Watched){.object = entry->object, .note = entry->note, .marks = entry->marks};
    }
    pthread_mutex_unlock(&lock);
    return taken;
}

uint64_t watch_epoch(void) { return LOAD_RELAXED(&epoch); }
