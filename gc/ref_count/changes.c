#include "gc/ref_count/changes.h"

#include "gc/heap/bitmap.h"
#include "gc/heap/slots.h"

enum { BUFFER_ENTRIES = 256 };

// One thread fills it, with no lock.
typedef struct {
    size_t count;
    struct Change {
        HeapSlot *slot;
        Object *former;
    } entries[BUFFER_ENTRIES];
} Buffer;

static Bitmap logged;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VECTOR(Buffer *) buffers;
static VECTOR(Range) new_memory;
static VECTOR(HeapSlot *) ignored;

// Taking the changes frees all buffers and starts a new epoch. That is how a thread knows that its own is gone.
static uint64_t epoch = 1;
static __thread uint64_t own_epoch;
static __thread Buffer *own;

// A Bitmap has a bit for 8 bytes, and a slot may have only 4. So this one covers a heap that is twice as large, with
// every address doubled.
static char *doubled(const void *address) { return (char *)(2 * (uintptr_t)address); }

static bool claim(const HeapSlot *slot) { return bitmap_claim(&logged, doubled(slot), OBJECT_ALIGNMENT); }

static void start_buffer(void) {
    own = allocate_zeroed(1, sizeof(Buffer));
    own_epoch = epoch;
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&buffers, own);
    pthread_mutex_unlock(&lock);
}

// No thread stores before the bit is set. So of those that race here, the one that sets it has read the slot's value
// from the last pause.
static void log_field(HeapSlot *slot) {
    Object *former = slot_read(slots_are_narrow(), slot);
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    if (!claim(slot)) return;
    if (own_epoch != epoch || own->count == BUFFER_ENTRIES) start_buffer();
    own->entries[own->count++] = (struct Change){slot, former};
}

// Free memory has no bit set, so the claim succeeds.
void changes_add_new_memory(Range memory) {
    bitmap_claim(&logged, doubled(memory.start), 2 * range_size(memory));
    pthread_mutex_lock(&lock);
    VECTOR_PUSH(&new_memory, memory);
    pthread_mutex_unlock(&lock);
}

static void unclaim(const HeapSlot *slot) { bitmap_unset(&logged, doubled(slot), OBJECT_ALIGNMENT); }

void changes_ignore(HeapSlot *slot) {
    assert(gc_is_paused());
    claim(slot);
    VECTOR_PUSH(&ignored, slot);
}

void changes_take(void (*visit_new)(Range memory), void (*visit_changed)(HeapSlot *slot, Object *former)) {
    assert(gc_is_paused());
    for (size_t i = 0; i < new_memory.count; i++) {
        Range memory = new_memory.items[i];
        bitmap_clear(&logged, doubled(memory.start), doubled(memory.end));
        if (visit_new) visit_new(memory);
    }
    for (size_t i = 0; i < buffers.count; i++) {
        AUTO_FREE Buffer *buffer = buffers.items[i];
        for (const struct Change *change = buffer->entries; change < buffer->entries + buffer->count; change++) {
            unclaim(change->slot);
            if (visit_changed) visit_changed(change->slot, change->former);
        }
    }
    for (size_t i = 0; i < ignored.count; i++) unclaim(ignored.items[i]);
    new_memory.count = buffers.count = ignored.count = 0;
    epoch++;
}

bool changes_are_pending(void) { return new_memory.count + buffers.count > 0; }

void changes_initialize(char *heap, size_t size) {
    bitmap_initialize(&logged, doubled(heap), 2 * size);
    gc_barriers.field_log.bias = (uintptr_t)logged.cells - ((uintptr_t)heap >> LOGGED_BYTE_SHIFT);
    gc_barriers.field_log.log = log_field;
}
