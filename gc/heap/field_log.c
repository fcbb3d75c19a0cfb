#include "gc/heap/field_log.h"

#include "gc/heap/bitmap.h"
#include "gc/heap/slots.h"

static Bitmap logged;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ChangeBuffers buffers;
static size_t size;

// Taking the log starts a new epoch. That is how a thread knows that its own buffer is gone.
static uint64_t epoch = 1;
static __thread uint64_t own_epoch;
static __thread ChangeBuffer *own;

// A Bitmap has a bit for 8 bytes, and a slot may have only 4. So this one covers a heap that is twice as large, with
// every address doubled.
static char *doubled(const void *address) { return (char *)(2 * (uintptr_t)address); }

static void start_buffer(void) {
    own = reallocate(NULL, 1, sizeof(ChangeBuffer));
    own->count = 0;
    own_epoch = epoch;
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&buffers, own);
    STORE_RELAXED(&size, buffers.count * CHANGES_PER_BUFFER);
    pthread_mutex_unlock(&lock);
}

// No thread stores before the bit is set. So of those that race here, the one that sets it has read the slot's value
// from the last pause.
static void log_field(HeapSlot *slot) {
    Object *former = slot_read(slots_are_narrow(), slot);
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    if (!bitmap_claim(&logged, doubled(slot), OBJECT_ALIGNMENT)) return;
    if (own_epoch != epoch || own->count == CHANGES_PER_BUFFER) start_buffer();
    own->entries[own->count++] = (struct Change){slot, former};
}

void field_log_skip(Range memory) { bitmap_fill_shared(&logged, true, doubled(memory.start), doubled(memory.end)); }
void field_log_watch(Range memory) { bitmap_fill_shared(&logged, false, doubled(memory.start), doubled(memory.end)); }
size_t field_log_size(void) { return LOAD_RELAXED(&size); }

void field_log_take(ChangeBuffers *list) {
    assert(gc_is_paused());
    for (size_t i = 0; i < buffers.count; i++) VECTOR_PUSH(list, buffers.items[i]);
    buffers.count = size = 0;
    epoch++;
}

void field_log_initialize(void) {
    bitmap_initialize(&logged, doubled(gc_heap.start), 2 * range_size(gc_heap));
    gc_barriers.field_log.bias = (uintptr_t)logged.cells - ((uintptr_t)gc_heap.start >> LOGGED_BYTE_SHIFT);
    gc_barriers.field_log.log = log_field;
}
