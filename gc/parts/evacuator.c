// Copying goes depth first. Objects that were allocated together are then read together, and stay neighbours.
//
// A copied object leaves a forwarding address in its old header, so that every reference to it finds the one copy.
// An object that fits nowhere is forwarded to itself, and gets its header back at the end.
#include "gc/parts/evacuator.h"

#include "gc/parts/card_table.h"

#define FORWARDING_MASK ((((uint64_t)1 << HEADER_SHAPE_SHIFT) - 1) & ~(uint64_t)(OBJECT_ALIGNMENT - 1))

// The address is kept as an offset from the heap's base, which is the start of the old generation.
ALWAYS_INLINE void forward(const Generations *heap, Object *object, const Object *copy) {
    uint64_t offset = (uint64_t)((const char *)copy - heap->old.start);
    object->header = (object->header & ~FORWARDING_MASK) | offset | HEADER_FORWARDED;
}

ALWAYS_INLINE Object *forwardee(const Generations *heap, uint64_t header) {
    return (Object *)(heap->old.start + (header & FORWARDING_MASK));
}

// Null is not young.
ALWAYS_INLINE bool is_young(const Generations *heap, const void *address) {
    return (uintptr_t)address >= (uintptr_t)heap->eden.start;
}

static bool must_move(const Generations *heap, const Object *object) {
    return is_young(heap, object) && !space_contains(heap->to, object);
}

// Each slot comes here once, before it is updated, so a young object in it is never a copy.
ALWAYS_INLINE void push_young(bool narrow, HeapSlot *slot, void *context) {
    Evacuator *evacuator = context;
    Object *object = slot_read(narrow, slot);
    if (!is_young(evacuator->heap, object)) return;
    __builtin_prefetch(object, 1);
    worklist_push(&evacuator->work, slot);
}

// Most objects are small, and two moves that may overlap copy them faster than a call would.
ALWAYS_INLINE void copy_bytes(char *to, const char *from, size_t size) {
    if (size <= 16) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size <= 32) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size <= 64) {
        memcpy(to, from, 32);
        memcpy(to + size - 32, from + size - 32, 32);
    } else {
        memcpy(to, from, size);
    }
}

static NOINLINE Object *strand(Evacuator *evacuator, Object *object) {
    VECTOR_PUSH(&evacuator->stranded, (SavedHeader){object, object->header});
    return object;
}

ALWAYS_INLINE Object *copy_object(Evacuator *evacuator, Object *object, uint64_t header, size_t size) {
    Generations *heap = evacuator->heap;
    char *copy = header_age(header) < heap->ages.threshold ? space_bump(heap->to, size, heap->to->end) : NULL;
    if (copy) {
        header = header_aged(header);
        heap->ages.bytes[header_age(header)] += size;
    } else {
        // Growing the old generation is much cheaper than a failure, so promotion may go up to its limit.
        copy = space_bump(&heap->old, size, heap->old.limit);
        if (UNLIKELY(!copy)) return strand(evacuator, object);
        card_table_record_object(copy, size);
    }
    copy_bytes(copy, (char *)object, size);
    ((Object *)copy)->header = header;
    return (Object *)copy;
}

ALWAYS_INLINE Object *evacuate(Evacuator *evacuator, bool narrow, Object *object) {
    uint64_t header = object->header;
    if (header & HEADER_FORWARDED) return forwardee(evacuator->heap, header);
    const Shape *shape = header_shape(header);
    Object *copy = copy_object(evacuator, object, header, object_size_as(object, shape));
    forward(evacuator->heap, object, copy);
    worklist_scan_object(&evacuator->work, narrow, copy, shape, evacuator->references, push_young, evacuator);
    return copy;
}

ALWAYS_INLINE void drain_as(Evacuator *evacuator, bool narrow) {
    do {
        while (worklist_has_items(&evacuator->work)) {
            HeapSlot *slot = worklist_pop(&evacuator->work);
            Object *copy = evacuate(evacuator, narrow, slot_read(narrow, slot));
            slot_write(narrow, slot, copy);
            if (!is_young(evacuator->heap, slot) && is_young(evacuator->heap, copy)) card_mark(slot);
        }
    } while (worklist_resume_run(&evacuator->work, narrow, push_young, evacuator));
}

static void drain(Evacuator *evacuator) {
    if (slots_are_narrow())
        drain_as(evacuator, true);
    else
        drain_as(evacuator, false);
}

// ---- Where the trace starts ----

// Only the slots on the cards are read, so a store into a huge array costs one card and not the array. The referent of
// an old Reference counts as strong here, because nothing says whether the Reference itself is alive.
ALWAYS_INLINE void scan_cards_as(Evacuator *evacuator, bool narrow, char *start, char *end) {
    for (char *card = start; card < end; card += CARD_SIZE) {
        char *card_end = MIN(card + CARD_SIZE, end);
        for (char *object = (char *)card_table_first_object(card); object < card_end;) {
            const Shape *shape = object_shape((Object *)object);
            slots_visit_between(narrow, (Object *)object, shape, card, card_end, push_young, evacuator);
            object += object_size_as((Object *)object, shape);
        }
        worklist_reverse(&evacuator->work);
        drain(evacuator);
    }
}

static void scan_dirty_cards(Evacuator *evacuator, char *start, char *limit) {
    for (char *end; card_table_take_dirty(&start, &end, limit); start = end) {
        if (slots_are_narrow())
            scan_cards_as(evacuator, true, start, end);
        else
            scan_cards_as(evacuator, false, start, end);
    }
}

// The last card goes first. Promoted objects will share it, and cleaning it later would lose their marks.
static void evacuate_from_cards(Evacuator *evacuator) {
    const Space *old = &evacuator->heap->old;
    char *last_card = (char *)align_down((uintptr_t)old->top, CARD_SIZE);
    scan_dirty_cards(evacuator, last_card, old->top);
    scan_dirty_cards(evacuator, old->start, last_card);
}

static Object *keep_alive(Object *object, void *context) {
    Evacuator *evacuator = context;
    if (!must_move(evacuator->heap, object)) return object;
    Object *copy = evacuate(evacuator, slots_are_narrow(), object);
    drain(evacuator);
    return copy;
}

static void evacuate_root(Object **root, UNUSED RootKind kind, void *evacuator) {
    *root = keep_alive(*root, evacuator);
}

static Object *survivor(Object *object, void *context) {
    const Generations *heap = ((Evacuator *)context)->heap;
    if (!must_move(heap, object)) return object;
    return object->header & HEADER_FORWARDED ? forwardee(heap, object->header) : NULL;
}

bool evacuator_evacuate_young(Evacuator *evacuator) {
    Generations *heap = evacuator->heap;
    memset(heap->ages.bytes, 0, sizeof heap->ages.bytes);
    evacuator->stranded.count = 0;

    references_begin(evacuator->references, (Tracer){survivor, keep_alive, evacuator}, false);
    evacuate_from_cards(evacuator);
    host_visit_roots(evacuate_root, evacuator);
    references_process(evacuator->references);

    space_grow(&heap->old, space_used(&heap->old));
    for (size_t i = 0; i < evacuator->stranded.count; i++)
        evacuator->stranded.items[i].object->header = evacuator->stranded.items[i].header;
    return evacuator->stranded.count == 0;
}
