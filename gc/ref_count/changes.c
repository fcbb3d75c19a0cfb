#include "gc/ref_count/changes.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Range) new_memory;
static VECTOR(HeapSlot *) ignored;

void changes_add_new_memory(Range memory) {
    field_log_skip(memory);
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&new_memory, memory);
    pthread_mutex_unlock(&lock);
}

void changes_ignore(HeapSlot *slot) {
    assert(gc_is_paused());
    field_log_skip((Range){(char *)slot, (char *)slot + sizeof(uint32_t)});
    VECTOR_PUSH(&ignored, slot);
}

void changes_take(void (*visit_new)(Range memory), void (*visit_changed)(HeapSlot *slot, Object *former)) {
    static ChangeBuffers buffers;
    field_log_take(&buffers);
    for (size_t i = 0; i < new_memory.count; i++) {
        field_log_watch(new_memory.items[i]);
        if (visit_new) visit_new(new_memory.items[i]);
    }
    for (size_t i = 0; i < buffers.count; i++) {
        AUTO_FREE ChangeBuffer *buffer = buffers.items[i];
        for (const struct Change *change = buffer->entries; change < buffer->entries + buffer->count; change++) {
            field_log_watch_again(change->slot);
            if (visit_changed) visit_changed(change->slot, change->former);
        }
    }
    for (size_t i = 0; i < ignored.count; i++) field_log_watch_again(ignored.items[i]);
    new_memory.count = buffers.count = ignored.count = 0;
}

bool changes_are_pending(void) { return new_memory.count + field_log_size() > 0; }
