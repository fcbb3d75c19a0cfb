// Between two pauses a pool only fills. So its peak is found by looking at it around each pause and whenever someone
// asks, and allocation does no work for the sake of monitoring.
#include "gc/monitoring.h"

#include "gc/collector.h"
#include "gc/host.h"
#include "support/log.h"

// The lock guards all of these, and is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PoolFigures pools[MAX_POOLS];
static ManagerFigures managers[MAX_MANAGERS];
static HeapUsage metadata_before[MAX_MANAGERS]; // At the start of each one's latest collection.

static struct {
    bool has_subscriber;
    VECTOR(Collection) entries;
    size_t taken;
    pthread_cond_t filled;
} queue = {.filled = PTHREAD_COND_INITIALIZER};

const HeapDescription *monitoring_description(void) { return gc_collector->description; }

size_t monitoring_heap_pool_count(void) {
    size_t count = 0;
    while (count < MAX_HEAP_POOLS && gc_collector->description->pools[count].name) count++;
    return count;
}

// Writes each pool's usage, and raises the peaks.
static void measure(const HeapSnapshot *heap, HeapUsage *usages) {
    assert(lock_is_held(&lock));
    size_t count = monitoring_heap_pool_count();
    for (size_t i = 0; i < count; i++) usages[i] = heap->spaces[gc_collector->description->pools[i].space].usage;
    usages[count] = host_metadata_usage();
    usages[count + 1] = host_code_usage();
    for (size_t i = 0; i < count + HOST_POOLS; i++) {
        HeapUsage now = usages[i], peak = pools[i].peak;
        pools[i].now = now;
        pools[i].peak = (HeapUsage){MAX(peak.used, now.used), MAX(peak.committed, now.committed), now.max};
    }
}

static void measure_now(HeapUsage *usages) {
    HeapSnapshot heap = gc_collector->snapshot();
    measure(&heap, usages);
}

static void enqueue(const Collection *collection) {
    VECTOR_PUSH(&queue.entries, *collection);
    pthread_cond_signal(&queue.filled);
}

// ---- Listening. ----

static bool is_work_of(const ManagerDescription *manager, const Event *event) {
    bool is_collection = event->kind == EVENT_COLLECTION_START || event->kind == EVENT_COLLECTION_END;
    return event->work & (is_collection ? manager->collections : manager->pauses);
}

static void record_start(const Event *event, int manager) {
    HeapUsage usages[MAX_POOLS];
    measure(event->heap, usages);
    metadata_before[manager] = usages[monitoring_heap_pool_count()];
}

static void record_end(const Event *event, int manager) {
    int64_t now = log_uptime();
    Collection collection = {manager, managers[manager].latest.number + 1, now - event->duration, now,
                             .cause = event->cause};
    measure(event->before, collection.before);
    collection.before[monitoring_heap_pool_count()] = metadata_before[manager];
    measure(event->heap, collection.after);
    managers[manager] = (ManagerFigures){managers[manager].total_time + event->duration, collection};
    for (size_t pool = 0; pool < MAX_HEAP_POOLS && event->kind != EVENT_BRIEF_PAUSE_END; pool++) {
        if (gc_collector->description->managers[manager].pools >> pool & 1)
            pools[pool].collected = collection.after[pool];
    }
    if (queue.has_subscriber) enqueue(&collection);
}

static void listen(const Event *event) {
    EventKind kind = event->kind;
    bool starts = kind == EVENT_PAUSE_START || kind == EVENT_BRIEF_PAUSE_START || kind == EVENT_COLLECTION_START;
    if (!starts && kind != EVENT_PAUSE_END && kind != EVENT_BRIEF_PAUSE_END && kind != EVENT_COLLECTION_END) return;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < MAX_MANAGERS; i++) {
        if (is_work_of(&gc_collector->description->managers[i], event)) (starts ? record_start : record_end)(event, i);
    }
    pthread_mutex_unlock(&lock);
}

void monitoring_initialize(void) {
    HeapSnapshot heap = gc_collector->snapshot();
    for (size_t i = 0; i < monitoring_heap_pool_count(); i++) {
        HeapUsage usage = heap.spaces[gc_collector->description->pools[i].space].usage;
        pools[i] = (PoolFigures){.initial = usage.committed, .collected.max = usage.max};
    }
    events_listen(listen);
}

// ---- Asking. ----

PoolFigures monitoring_pool(size_t pool) {
    HeapUsage usages[MAX_POOLS];
    pthread_mutex_lock(&lock);
    measure_now(usages);
    PoolFigures figures = pools[pool];
    pthread_mutex_unlock(&lock);
    return figures;
}

ManagerFigures monitoring_manager(size_t manager) {
    pthread_mutex_lock(&lock);
    ManagerFigures figures = managers[manager];
    pthread_mutex_unlock(&lock);
    return figures;
}

void monitoring_reset_peak(size_t pool) {
    HeapUsage usages[MAX_POOLS];
    pthread_mutex_lock(&lock);
    pools[pool].peak = (HeapUsage){0};
    measure_now(usages);
    pthread_mutex_unlock(&lock);
}

void monitoring_subscribe(void) {
    Collection sample = {.manager = NO_MANAGER};
    pthread_mutex_lock(&lock);
    queue.has_subscriber = true;
    measure_now(sample.before);
    memcpy(sample.after, sample.before, sizeof sample.after);
    enqueue(&sample);
    pthread_mutex_unlock(&lock);
}

Collection monitoring_take(void) {
    pthread_mutex_lock(&lock);
    while (queue.taken == queue.entries.count) pthread_cond_wait(&queue.filled, &lock);
    Collection collection = queue.entries.items[queue.taken++];
    if (queue.taken == queue.entries.count) queue.taken = queue.entries.count = 0;
    pthread_mutex_unlock(&lock);
    return collection;
}
