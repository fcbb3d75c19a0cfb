// Copying goes depth first. Objects that were allocated together are then read together, and stay neighbours.
//
// A copied object leaves a forwarding address in its old header, so that every reference to it finds the one copy.
// Workers that race for an object each make room for it; the one whose address gets into the header copies it.
// An object that is pinned, or fits nowhere, fails evacuation. A bit in its header says so until the end of the pause,
// and one in a bitmap lets the workers find it again. So a failure costs about as much as a copy.
#include "gc/trace/evacuator.h"

#include "gc/heap/forwarding_header.h"
#include "gc/heap/memory.h"
#include "gc/schedule/policy_clock.h"
#include "gc/schedule/workers.h"

// Each worker copies into buffers of its own. A large object gets one for itself, so that little is wasted.
#define BUFFER_SIZE (32 * KB)
#define LARGE_OBJECT (BUFFER_SIZE / 8)

// The dirty cards may all lie close together, so each worker should get many stripes. But each costs a claim.
#define SMALLEST_STRIPE (16 * KB)
#define LARGEST_STRIPE MB
enum { STRIPES_PER_WORKER = 64 };

enum { PREFETCH_DISTANCE = 8 }; // In slots on the worklist.

// Compiled code often allocates an object after those that it refers to. Copying then moves up through memory in a
// zigzag, which the processor does not foresee. So it is told to fetch this many bytes ahead.
enum { READ_AHEAD = 512 };

typedef struct {
    Range range;
    char *top;
    bool exhausted; // There will be no other.
} Buffer;

// One worker's state.
typedef struct Copier {
    Evacuator *evacuator;
    Areas areas;
    Worklist work; // Slots that refer into the collection set.
    Buffer buffers[DESTINATION_COUNT];
    unsigned threshold;
    size_t cards_scanned, failed_count, copied_old, promoted_young, aged[AGE_COUNT];
    char padding[CPU_CACHE_LINE];
} Copier;

void areas_initialize(Areas *areas, unsigned shift) {
    *areas = (Areas){gc_heap.start, memory_reserve_table((range_size(gc_heap) >> shift) + 1), shift};
}

void areas_set(Areas *areas, Range range, uint8_t flags) {
    memset(&areas->flags[(size_t)(range.start - areas->base) >> areas->shift], flags,
           range_size(range) >> areas->shift);
}

// ---- Slots ----

// A slot refers to an object that stays, or has arrived, in an area with these flags.
ALWAYS_INLINE void note_reference(Copier *copier, HeapSlot *slot, Object *target, uint8_t flags) {
    bool holder_is_old = slot && !(areas_get(&copier->areas, slot) & (AREA_YOUNG | AREA_COLLECTED));
    if (flags & AREA_YOUNG && holder_is_old) card_mark(slot);
    if (UNLIKELY(flags & AREA_REMEMBERED)) copier->evacuator->remember(holder_is_old ? slot : NULL, target);
}

// Each slot comes here once, before it is updated.
ALWAYS_INLINE void examine_slot(bool narrow, HeapSlot *slot, void *context) {
    Copier *copier = context;
    Object *object = slot_read(narrow, slot);
    uint8_t flags = object ? areas_get(&copier->areas, object) : 0;
    if (flags & AREA_COLLECTED)
        worklist_push(&copier->work, slot);
    else if (flags)
        note_reference(copier, slot, object, flags);
}

ALWAYS_INLINE void examine_and_prefetch(bool narrow, HeapSlot *slot, void *context) {
    __builtin_prefetch(slot_read(narrow, slot), 1);
    examine_slot(narrow, slot, context);
}

// ---- Room for copies ----

static void retire_buffer(Copier *copier, Destination destination) {
    Buffer *buffer = &copier->buffers[destination];
    const Evacuator *evacuator = copier->evacuator;
    if (buffer->top) evacuator->return_buffer(evacuator->context, destination, buffer->range, buffer->top);
    *buffer = (Buffer){0};
}

static NOINLINE char *allocate_slowly(Copier *copier, Destination destination, size_t size) {
    Buffer *buffer = &copier->buffers[destination];
    const Evacuator *evacuator = copier->evacuator;
    if (buffer->exhausted) return NULL;
    if (size >= LARGE_OBJECT) {
        Range own = evacuator->take_buffer(evacuator->context, destination, size, size);
        if (own.start) evacuator->return_buffer(evacuator->context, destination, own, own.start + size);
        return own.start;
    }
    retire_buffer(copier, destination);
    buffer->range = evacuator->take_buffer(evacuator->context, destination, size, BUFFER_SIZE);
    buffer->exhausted = !buffer->range.start;
    if (buffer->range.start) buffer->top = buffer->range.start + size;
    return buffer->range.start;
}

ALWAYS_INLINE char *allocate(Copier *copier, Destination destination, size_t size) {
    Buffer *buffer = &copier->buffers[destination];
    if (UNLIKELY(size > (size_t)(buffer->range.end - buffer->top))) return allocate_slowly(copier, destination, size);
    buffer->top += size;
    return buffer->top - size;
}

static NOINLINE void undo_allocation(Copier *copier, Destination destination, Range unused) {
    Buffer *buffer = &copier->buffers[destination];
    if (unused.end == buffer->top && unused.start >= buffer->range.start)
        buffer->top = unused.start;
    else
        space_fill(unused);
}

// ---- Copying ----

ALWAYS_INLINE bool is_settled(uint64_t header) { return header & (HEADER_FORWARDED | HEADER_FAILED); }

ALWAYS_INLINE Object *settled_place(const Areas *areas, Object *object, uint64_t header) {
    return LIKELY(header & HEADER_FORWARDED) ? header_forwardee(header, areas->base) : object;
}

// Returns false if another worker was first, with what that one wrote in *header.
ALWAYS_INLINE bool forward(const Areas *areas, bool parallel, Object *object, uint64_t *header, const char *copy) {
    uint64_t forwarded = header_forwarded_to(*header, areas->base, copy);
    if (parallel) return COMPARE_AND_SWAP(&object->header, header, forwarded);
    object->header = forwarded;
    return true;
}

ALWAYS_INLINE void scan(Copier *copier, bool narrow, Object *object, const Shape *shape) {
    worklist_scan_object(&copier->work, narrow, object, shape, &copier->evacuator->references, examine_and_prefetch,
                         copier);
}

static NOINLINE Object *fail_evacuation(Copier *copier, Object *object, uint64_t header) {
    Evacuator *evacuator = copier->evacuator;
    if (!COMPARE_AND_SWAP(&object->header, &header, header | HEADER_FAILED))
        return settled_place(&copier->areas, object, header);
    bitmap_claim(&evacuator->failures, object, OBJECT_ALIGNMENT);
    copier->failed_count++;
    size_t area = (size_t)((char *)object - copier->areas.base) >> copier->areas.shift;
    bool *is_known = &evacuator->has_failures[area];
    if (!LOAD_RELAXED(is_known) && !__atomic_exchange_n(is_known, true, __ATOMIC_RELAXED)) {
        pthread_mutex_lock(&evacuator->lock);
        VECTOR_PUSH(&evacuator->failed_areas, area);
        pthread_mutex_unlock(&evacuator->lock);
    }
    scan(copier, slots_are_narrow(), object, header_shape(header));
    return object;
}

ALWAYS_INLINE Object *evacuate(Copier *copier, bool narrow, bool parallel, Object *object) {
    assert(object && areas_get(&copier->areas, object) & AREA_COLLECTED);
    uint64_t header = LOAD_REFERENCE(&object->header); // It may refer to a copy that another worker has placed.
    if (is_settled(header)) return settled_place(&copier->areas, object, header);
    const Shape *shape = header_shape(header);
    size_t size = object_size_as(object, shape);
    __builtin_prefetch((char *)object + READ_AHEAD, 1);
    bool young = areas_get(&copier->areas, object) & AREA_YOUNG;
    char *copy = young && header_age(header) < copier->threshold ? allocate(copier, TO_SURVIVOR, size) : NULL;
    Destination destination = copy ? TO_SURVIVOR : TO_OLD;
    if (!copy) copy = allocate(copier, TO_OLD, size);
    if (UNLIKELY(!copy)) return fail_evacuation(copier, object, header);
    if (UNLIKELY(!forward(&copier->areas, parallel, object, &header, copy))) {
        undo_allocation(copier, destination, (Range){copy, copy + size});
        return settled_place(&copier->areas, object, header);
    }

    if (destination == TO_SURVIVOR) {
        header = header_aged(header);
        copier->aged[header_age(header)] += size;
    } else {
        card_table_record_object(copy, size);
        *(young ? &copier->promoted_young : &copier->copied_old) += size;
    }
    object_copy_bytes(copy, (char *)object, size);
    ((Object *)copy)->header = header;
    scan(copier, narrow, (Object *)copy, shape);
    return (Object *)copy;
}

ALWAYS_INLINE void drain_as(Copier *copier, bool narrow, bool parallel) {
    Worklist *work = &copier->work;
    do {
        while (worklist_has_items(work)) {
            HeapSlot *slot = worklist_pop(work);
            if (work->items.count >= PREFETCH_DISTANCE)
                __builtin_prefetch(slot_read(narrow, work->items.items[work->items.count - PREFETCH_DISTANCE]), 1);
            Object *copy = evacuate(copier, narrow, parallel, slot_read(narrow, slot));
            slot_write(narrow, slot, copy);
            uint8_t flags = areas_get(&copier->areas, copy);
            // An object that failed evacuation may end up young or old. A dirty card is right for both.
            if (flags) note_reference(copier, slot, copy, flags & AREA_COLLECTED ? AREA_YOUNG : flags);
            if (parallel) worklist_share(work, &copier->evacuator->team);
        }
    } while (worklist_resume_run(work, narrow, examine_and_prefetch, copier));
}

static void drain(Copier *copier, bool parallel) {
    if (slots_are_narrow())
        parallel ? drain_as(copier, true, true) : drain_as(copier, true, false);
    else
        parallel ? drain_as(copier, false, true) : drain_as(copier, false, false);
}

// ---- The three steps ----

void evacuator_add_old(Evacuator *evacuator, Range range, Unswept unswept) {
    assert((uintptr_t)range.start % CARD_SIZE == 0);
    if (range.start == range.end) return;
    VECTOR_PUSH(&evacuator->old, (OldRange){range, .unswept = unswept});
    evacuator->old_size += range_size(range);
}

static void cut_stripes(Evacuator *evacuator) {
    size_t size = evacuator->old_size / evacuator->worker_count / STRIPES_PER_WORKER;
    size = evacuator->stripe_size = next_power_of_two(MIN(MAX(size, SMALLEST_STRIPE), LARGEST_STRIPE));
    for (OldRange *old = evacuator->old.items; old != evacuator->old.items + evacuator->old.count; old++) {
        old->first_stripe = evacuator->stripe_count;
        evacuator->stripe_count += align_up(range_size(old->range), size) / size;
    }
}

static const OldRange *range_of_stripe(const Evacuator *evacuator, size_t stripe) {
    const OldRange *low = evacuator->old.items;
    for (size_t count = evacuator->old.count; count > 1; count -= count / 2)
        if (low[count / 2].first_stripe <= stripe) low += count / 2;
    return low;
}

static void scan_stripe(Copier *copier, size_t stripe) {
    const OldRange *old = range_of_stripe(copier->evacuator, stripe);
    size_t size = copier->evacuator->stripe_size;
    Range run = {.start = old->range.start + (stripe - old->first_stripe) * size};
    char *end = MIN(run.start + size, old->range.end);
    for (; card_table_take_dirty(&run.start, &run.end, end); run.start = run.end) {
        slots_are_narrow() ? walk_card_slots(true, old->unswept, run, examine_slot, copier)
                           : walk_card_slots(false, old->unswept, run, examine_slot, copier);
        copier->cards_scanned += align_up(range_size(run), CARD_SIZE) / CARD_SIZE;
        workers_count(range_size(run) / TRACED_BYTES_PER_UNIT);
    }
    workers_count(1 + size / CARDED_BYTES_PER_UNIT);
}

// A helper may have no part in the next step, so what it has found goes on offer.
static void scan_stripes(unsigned worker, void *context) {
    Evacuator *evacuator = context;
    Copier *copier = &evacuator->copiers[worker];
    team_join(&evacuator->team);
    for (size_t i; (i = workers_claim(&evacuator->next_stripe)) < evacuator->stripe_count;) scan_stripe(copier, i);
    worklist_reverse(&copier->work);
    if (worker > 0) worklist_leave(&copier->work, &evacuator->team);
}

static void run_team(Evacuator *evacuator, WorkerTask *task) {
    team_begin(&evacuator->team, evacuator->worker_count);
    workers_run(evacuator->worker_count, task, evacuator);
}

static void make_tables(Evacuator *evacuator) {
    evacuator->copiers = allocate_zeroed(evacuator->worker_count, sizeof(Copier));
    evacuator->has_failures = memory_reserve_table((range_size(gc_heap) >> evacuator->areas.shift) + 1);
    bitmap_initialize(&evacuator->failures, gc_heap.start, range_size(gc_heap));
}

void evacuator_scan_cards(Evacuator *evacuator) {
    assert(gc_is_paused());
    if (!evacuator->copiers) make_tables(evacuator);
    for (Copier *copier = evacuator->copiers; copier < evacuator->copiers + evacuator->worker_count; copier++)
        *copier = (Copier){evacuator, evacuator->areas, copier->work, .threshold = evacuator->ages->threshold};
    evacuator->next_stripe = evacuator->failed_areas.count = 0;
    cut_stripes(evacuator);
    run_team(evacuator, scan_stripes);
    evacuator->old_size = evacuator->stripe_count = evacuator->old.count = 0;
}

static Object *survivor(Object *object, void *context) {
    Copier *copier = context;
    uint8_t flags = areas_get(&copier->areas, object);
    if (!(flags & AREA_COLLECTED)) {
        note_reference(copier, NULL, object, flags);
        return object;
    }
    uint64_t header = LOAD_REFERENCE(&object->header);
    return is_settled(header) ? settled_place(&copier->areas, object, header) : NULL;
}

// The plan must also hear of the roots that lead into a remembered area, in each pause.
static bool is_young(Object *object, void *copier) { return areas_get(&((Copier *)copier)->areas, object) != 0; }

static void evacuate_root(Object **root, UNUSED RootKind kind, void *context) {
    Object *known = survivor(*root, context);
    *root = known ? known : evacuate(context, slots_are_narrow(), true, *root);
    workers_count(1);
}

static Object *keep_alive(Object *object, void *context) {
    evacuate_root(&object, ROOT_VM, context);
    return object;
}

static void drain_with_team(Copier *copier) {
    do {
        drain(copier, copier->evacuator->worker_count > 1);
    } while (worklist_steal(&copier->work, &copier->evacuator->team));
}

static void copy_from_roots(unsigned worker, void *context) {
    Evacuator *evacuator = context;
    team_join(&evacuator->team);
    host_share_roots(&evacuator->roots, evacuate_root, &evacuator->copiers[worker]);
    drain_with_team(&evacuator->copiers[worker]);
}

static void copy_rest(unsigned worker, void *context) {
    Evacuator *evacuator = context;
    team_join(&evacuator->team);
    drain_with_team(&evacuator->copiers[worker]);
}

static void trace_rest(void *copier) { run_team(((Copier *)copier)->evacuator, copy_rest); }

static void keep_pinned_in_place(Evacuator *evacuator) {
    evacuator->pins = pins_gather();
    for (size_t i = 0; i < evacuator->pins.count; i++) {
        Object *array = evacuator->pins.arrays[i];
        if (areas_get(&evacuator->areas, array) & AREA_COLLECTED)
            fail_evacuation(evacuator->copiers, array, array->header);
    }
    evacuator->pinned_count = evacuator->copiers->failed_count;
}

void evacuator_copy(Evacuator *evacuator) {
    assert(gc_is_paused() && evacuator->stripe_count == 0);
    keep_pinned_in_place(evacuator);
    evacuator->roots = (RootScan){evacuator->moves_old ? ROOTS_ALL : ROOTS_RECENT, .is_young = is_young};
    evacuator->references.worker_count = evacuator->worker_count;
    Tracer tracer = {survivor, keep_alive, evacuator->copiers, trace_rest, evacuator->moves_old ? NULL : is_young};
    references_begin(&evacuator->references, tracer, false);
    run_team(evacuator, copy_from_roots);
}

static void restore_failed(size_t item, void *context) {
    Evacuator *evacuator = context;
    size_t index = evacuator->failed_areas.items[item];
    char *start = evacuator->areas.base + (index << evacuator->areas.shift);
    Range area = {start, start + ((size_t)1 << evacuator->areas.shift)};
    WALK_MARKED(object, &evacuator->failures, area) {
        ((Object *)object)->header &= ~HEADER_FAILED;
        workers_count(1);
    }
    if (evacuator->retain) evacuator->retain(area, &evacuator->failures);
    bitmap_clear(&evacuator->failures, area.start, area.end);
    evacuator->has_failures[index] = false;
}

static void sum_up(Evacuator *evacuator, Copier *copier) {
    assert(!worklist_has_items(&copier->work) && copier->work.runs.count == 0);
    retire_buffer(copier, TO_SURVIVOR);
    retire_buffer(copier, TO_OLD);
    evacuator->cards_scanned += copier->cards_scanned;
    evacuator->failed_count += copier->failed_count;
    evacuator->copied_young += copier->promoted_young;
    evacuator->copied_old += copier->copied_old;
    evacuator->promoted += copier->promoted_young;
    for (unsigned age = 0; age < AGE_COUNT; age++) {
        evacuator->ages->bytes[age] += copier->aged[age];
        evacuator->copied_young += copier->aged[age];
    }
}

bool evacuator_finish(Evacuator *evacuator) {
    references_process(&evacuator->references);
    memset(evacuator->ages->bytes, 0, sizeof evacuator->ages->bytes);
    evacuator->failed_count = 0;
    evacuator->cards_scanned = evacuator->copied_young = evacuator->copied_old = evacuator->promoted = 0;
    for (unsigned i = 0; i < evacuator->worker_count; i++) sum_up(evacuator, &evacuator->copiers[i]);
    policy_clock_spend(MODEL_PAUSE_TIME + model_card_time(evacuator->cards_scanned) +
                       model_copy_time(evacuator->copied_young + evacuator->copied_old));
    workers_for_each(evacuator->worker_count, evacuator->failed_areas.count, 1, restore_failed, evacuator);
    return evacuator->failed_count == evacuator->pinned_count;
}
