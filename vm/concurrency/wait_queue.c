#include "vm/concurrency/wait_queue.h"

#include "vm/objects/objects.h"

struct WaitQueue {
    pthread_mutex_t lock;
    Waiter *lines; // The first of each, chained through `next_line`.
};

static WaitQueue queues[1024];

WaitQueue *queue_lock(Thread *thread, Object *object) {
    WaitQueue *queue = &queues[(size_t)object_identity_hash(thread, object) % COUNT_OF(queues)];
    pthread_mutex_lock(&queue->lock);
    return queue;
}

void queue_unlock(WaitQueue *queue) { pthread_mutex_unlock(&queue->lock); }

static Root *awaited_by(Waiter *waiter) {
    return waiter->thread ? &waiter->thread->awaited : handle_root(waiter->awaited);
}

// The pointer to the line's first waiter, or the null pointer behind the last line.
static Waiter **find_line(WaitQueue *queue, Object *object, WaitKind kind) {
    assert(lock_is_held(&queue->lock));
    int32_t hash = header_hash(object_header(object));
    Waiter **line = &queue->lines;
    while (*line && !((*line)->hash == hash && (*line)->kind == kind && root_load(awaited_by(*line)) == object))
        line = &(*line)->next_line;
    return line;
}

Waiter *queue_first(WaitQueue *queue, Object *object, WaitKind kind) { return *find_line(queue, object, kind); }

static void join_line(WaitQueue *queue, Waiter *waiter, Object *object, WaitKind kind) {
    Waiter **line = find_line(queue, object, kind), *first = *line;
    waiter->next_line = NULL;
    waiter->next = first ? first : waiter;
    waiter->previous = first ? first->previous : waiter;
    waiter->next->previous = waiter->previous->next = waiter;
    if (!first) *line = waiter;
    STORE_RELEASE(&waiter->kind, kind);
}

void queue_join(WaitQueue *queue, Waiter *waiter, Object *object, WaitKind kind) {
    assert(waiter->kind == WAIT_NONE);
    if (waiter->thread) root_store(awaited_by(waiter), object);
    if (waiter->thread) root_store(&waiter->thread->waiting_object, waiter->thread->object);
    waiter->hash = header_hash(object_header(object));
    join_line(queue, waiter, object, kind);
}

void queue_leave(WaitQueue *queue, Waiter *waiter, WaitKind next) {
    assert(waiter->kind != WAIT_NONE);
    Object *object = root_load(awaited_by(waiter));
    Waiter **line = find_line(queue, object, waiter->kind);
    if (*line == waiter && waiter->next != waiter) waiter->next->next_line = waiter->next_line;
    if (*line == waiter) *line = waiter->next != waiter ? waiter->next : waiter->next_line;
    waiter->previous->next = waiter->next;
    waiter->next->previous = waiter->previous;
    if (next != WAIT_NONE) return join_line(queue, waiter, object, next);
    if (waiter->thread) root_store(awaited_by(waiter), NULL);
    if (waiter->thread) root_store(&waiter->thread->waiting_object, NULL);
    STORE_RELEASE(&waiter->kind, WAIT_NONE);
}
