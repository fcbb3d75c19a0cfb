#include "gc/lxr/increments.h"

#include "gc/heap/forwarding_header.h"
#include "gc/heap/pins.h"
#include "gc/lxr/copy_room.h"
#include "gc/lxr/defragmentation.h"
#include "gc/trace/worklist.h"

// Workers that race for a young object settle in its header who promotes it: by a forwarding address, or by this bit.
#define HEADER_PROMOTED ((uint64_t)2 << HEADER_COUNT_SHIFT)

enum { PREFETCH_DISTANCE = 8 }; // In slots on the worklist.

// One worker's state.
typedef struct {
    Worklist work; // Slots that have yet to be counted.
    CopyRoom room;
    Objects rooted;
    size_t copied, kept_in_place, changed_slots;
    char padding[CPU_CACHE_LINE];
} Counter;

static Counter *counters;
static unsigned worker_count;
static Team team;
static Objects rooted;

// The present task.
static struct {
    RootScan strong, weak;
    const ChangeBuffers *changes;
    size_t first_buffer, next_buffer;
    bool marks, recounts;
} task;

void increments_initialize(unsigned count) {
    worker_count = count;
    counters = allocate_zeroed(count, sizeof(Counter));
}

Objects *increments_rooted(void) { return &rooted; }

// ---- Promoting ----

ALWAYS_INLINE void push_slot(bool narrow, HeapSlot *slot, void *context) {
    Object *object = slot_read(narrow, slot);
    if (!object) return;
    __builtin_prefetch(count_byte(immix.counts, object), 1);
    worklist_push(&((Counter *)context)->work, slot);
}

static NOINLINE void promote_in_place(Counter *counter, Object *object) {
    size_t size = object_size(object);
    Range memory = {(char *)object, (char *)object + size};
    Region *block = region_of(regions, object);
    __atomic_add_fetch(&block->live, size, __ATOMIC_RELAXED);
    STORE_RELAXED(&block_of(block)->has_counts, true);
    immix_change_tenants(object, size, 1, true);
    field_log_watch(memory);
    if (task.marks) bitmap_fill_shared(&regions->bitmap, true, memory.start, memory.end);
    counter->kept_in_place += size;
    worklist_scan_object(&counter->work, slots_are_narrow(), object, object_shape(object), NULL, push_slot, counter);
}

// Returns where an object with no count is to get one.
ALWAYS_INLINE Object *promote(Counter *counter, bool narrow, bool parallel, Object *object) {
    uint64_t header = LOAD_REFERENCE(&object->header);
    if (header & (HEADER_FORWARDED | HEADER_PROMOTED))
        return header & HEADER_FORWARDED ? header_forwardee(header, regions->base) : object;
    const Shape *shape = header_shape(header);
    size_t size = object_size_as(object, shape);
    char *copy = copy_room_find(&counter->room, size);
    uint64_t settled = copy ? header_forwarded_to(header, regions->base, copy) : header | HEADER_PROMOTED;
    if (!parallel)
        object->header = settled;
    else if (UNLIKELY(!COMPARE_AND_SWAP(&object->header, &header, settled)))
        return header & HEADER_FORWARDED ? header_forwardee(header, regions->base) : object;
    if (UNLIKELY(!copy)) return promote_in_place(counter, object), object;

    copy_room_commit(&counter->room, size);
    object_copy_bytes(copy, (char *)object, size);
    ((Object *)copy)->header = header;
    counter->copied += size;
    worklist_scan_object(&counter->work, narrow, (Object *)copy, shape, NULL, push_slot, counter);
    return (Object *)copy;
}

// ---- Counting ----

// Returns where the object is now. In a recount nothing moves, so the first count itself settles the race.
ALWAYS_INLINE Object *increment(Counter *counter, bool narrow, bool parallel, Object *object, unsigned amount) {
    if (count_get(immix.counts, object) == 0 && !task.recounts) object = promote(counter, narrow, parallel, object);
    if (count_raise(immix.counts, parallel, object, amount) == 0 && task.recounts) promote_in_place(counter, object);
    return object;
}

// An old object is counted without being touched.
ALWAYS_INLINE void prefetch_if_young(const Object *object) {
    if (count_get(immix.counts, object) == 0) __builtin_prefetch(object, 1);
}

ALWAYS_INLINE void drain_as(Counter *counter, bool narrow, bool parallel) {
    Worklist *work = &counter->work;
    do {
        while (worklist_has_items(work)) {
            HeapSlot *slot = worklist_pop(work);
            if (work->items.count >= PREFETCH_DISTANCE)
                prefetch_if_young(slot_read(narrow, work->items.items[work->items.count - PREFETCH_DISTANCE]));
            Object *object = slot_read(narrow, slot), *counted = increment(counter, narrow, parallel, object, 1);
            if (counted != object)
                slot_write(narrow, slot, counted);
            else if (task.marks && UNLIKELY(immix.is_chosen[block_index(object)]))
                defragmentation_remember(slot);
            if (parallel) worklist_share(work, &team);
        }
    } while (worklist_resume_run(work, narrow, push_slot, counter));
}

static void drain(Counter *counter) {
    if (slots_are_narrow())
        worker_count > 1 ? drain_as(counter, true, true) : drain_as(counter, true, false);
    else
        worker_count > 1 ? drain_as(counter, false, true) : drain_as(counter, false, false);
}

static void count_root(Object **root, RootKind kind, void *context) {
    Counter *counter = context;
    bool is_a_threads = kind <= ROOT_HELD && kind != ROOT_IDLE;
    *root = increment(counter, slots_are_narrow(), true, *root, is_a_threads ? 1 : COUNT_STUCK);
    if (is_a_threads) VECTOR_PUSH(&counter->rooted, *root);
    workers_count(1);
}

// A root whose object has a stuck count needs no further visit.
static bool needs_counting(Object *object, UNUSED void *context) {
    return count_get(immix.counts, object) != COUNT_STUCK;
}

// A slot that has its former value again changes no count. But a marker may have read it in between.
static void count_changes(Counter *counter, ChangeBuffer *buffer) {
    bool narrow = slots_are_narrow();
    for (size_t i = 0; i < buffer->count; i++) __builtin_prefetch(buffer->entries[i].slot, 1);
    for (struct Change *change = buffer->entries + buffer->count; change-- > buffer->entries;) {
        field_log_watch_again(change->slot);
        if (slot_read(narrow, change->slot) == change->former && !task.marks)
            change->former = NULL;
        else
            push_slot(narrow, change->slot, counter);
    }
    counter->changed_slots += buffer->count;
    workers_count(buffer->count / 2);
}

static void count_all(unsigned worker, UNUSED void *context) {
    Counter *counter = &counters[worker];
    team_join(&team);
    host_share_roots(&task.strong, count_root, counter);
    host_share_roots(&task.weak, count_root, counter);
    for (size_t i; task.changes && (i = task.first_buffer + workers_claim(&task.next_buffer)) < task.changes->count;) {
        count_changes(counter, task.changes->items[i]);
        drain(counter);
    }
    do {
        drain(counter);
    } while (worklist_steal(&counter->work, &team));
}

static void run_task(CountingWork *work) {
    for (Counter *counter = counters; counter < counters + worker_count; counter++) counter->room.marks = task.marks;
    team_begin(&team, worker_count);
    workers_run(worker_count, count_all, NULL);
    for (Counter *counter = counters; counter < counters + worker_count; counter++) {
        copy_room_close(&counter->room);
        while (counter->rooted.count > 0) VECTOR_PUSH(&rooted, counter->rooted.items[--counter->rooted.count]);
        work->copied += counter->copied;
        work->kept_in_place += counter->kept_in_place;
        work->changed_slots += counter->changed_slots;
        counter->copied = counter->kept_in_place = counter->changed_slots = 0;
    }
}

static void promote_pinned(void) {
    Pins pins = pins_gather();
    for (size_t i = 0; i < pins.count; i++) {
        Object *array = pins.arrays[i];
        if (count_get(immix.counts, array) > 0) continue;
        array->header |= HEADER_PROMOTED;
        promote_in_place(counters, array);
    }
}

void increments_run(const ChangeBuffers *changes, size_t first, bool marks, CountingWork *work) {
    assert(gc_is_paused());
    task = (typeof(task)){{ROOTS_RECENT, .is_young = needs_counting},
                          {ROOTS_RECENT_WEAK, .is_young = needs_counting},
                          changes,
                          first,
                          .marks = marks};
    promote_pinned();
    run_task(work);
}

void increments_recount(void) {
    assert(gc_is_paused());
    rooted.count = 0;
    // No pause will count a dormant thread's roots again, so they must stick as they did before.
    task = (typeof(task)){{ROOTS_ALL, .is_young = needs_counting}, {.set = ROOTS_WEAK}, .recounts = true};
    run_task(&(CountingWork){0});
}
