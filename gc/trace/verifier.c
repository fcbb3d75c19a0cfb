// The verifier walks the spaces twice: once to note where objects start, and once to check each reference against that.
// It does not trace, so it shares no mistake with the collectors, and it checks dead objects too.
#include "gc/trace/verifier.h"

typedef struct {
    const VerifiedHeap *heap;
    const VerifiedSpace *space; // Where the walk is.
    Object *object;
} Walk;

static Bitmap starts; // Clear between checks.

static const char not_marked[] = "was not marked";

static const char *name_of(const Object *object) {
    return space_is_filler(object) ? "a filler" : host_shape_name(object_shape(object));
}

const char *verifier_header_fault(Object *object, const char *end) {
    const Shape *shape = object_shape(object);
    if (!shape_is_readable(shape)) return "it names no class";
    if (object->header & HEADER_FORWARDED) return "it is marked as forwarded";
    size_t room = (size_t)(end - (char *)object);
    if (shape->kind > SHAPE_REFERENCE && room < ARRAY_HEADER_SIZE) return "it runs past the top of its space";
    if (shape->kind >= SHAPE_REFERENCE_ARRAY && array_length(object) < 0) return "its length is negative";
    size_t size = object_size_as(object, shape);
    if (size < OBJECT_HEADER_SIZE || size % OBJECT_ALIGNMENT != 0) return "its size is impossible";
    if (size > room) return "it runs past the top of its space";
    if (slots_run(slots_are_narrow(), object, shape).end > (char *)object + size) return "its tail is too long";
    return NULL;
}

static void check_card_starts(Object *object, size_t size) {
    for (char *card = (char *)align_up((uintptr_t)object, CARD_SIZE); card < (char *)object + size; card += CARD_SIZE)
        if (card_table_first_object(card) != object)
            panic(VERIFIER_FAILED "the card at %p does not know that %s %p covers it", (void *)card, name_of(object),
                  (void *)object);
}

static void check_headers(const VerifiedSpace *space) {
    Object *previous = NULL;
    WALK_OBJECTS(object, space->unswept, space->range.start, space->range.end) {
        const char *fault = verifier_header_fault(object, space->range.end);
        if (fault)
            panic(VERIFIER_FAILED "bad header 0x%016llx in the object at %p in %s, after %s: %s",
                  (unsigned long long)object->header, (void *)object, space->name,
                  previous ? name_of(previous) : "its start", fault);
        if (space->is_old) check_card_starts(object, object_size(object));
        if (!space_is_filler(object)) bitmap_set(&starts, object, OBJECT_ALIGNMENT);
        previous = object;
    }
}

// Returns what is wrong with a reference that is not null, or NULL.
static const char *reference_fault(const VerifiedHeap *heap, const Object *target) {
    if (range_contains(gc_heap, target) && (uintptr_t)target % OBJECT_ALIGNMENT == 0 && bitmap_test(&starts, target))
        return NULL;
    for (const VerifiedSpace *space = heap->spaces.items; space < heap->spaces.items + heap->spaces.count; space++) {
        if (!range_contains(space->range, target)) continue;
        bool unmarked =
            walk_is_unswept(space->unswept, (const char *)target) && !bitmap_test(space->unswept.live, target);
        return unmarked ? not_marked : "is not the start of an object";
    }
    return "is outside the used heap";
}

const char *verifier_root_name(RootKind kind) {
    static const char *const kinds[] = {
        [ROOT_FRAME] = "frame", [ROOT_THREAD] = "thread", [ROOT_HANDLE] = "handle", [ROOT_HELD] = "thread",
        [ROOT_IDLE] = "thread", [ROOT_GLOBAL] = "global", [ROOT_CLASS] = "class",   [ROOT_CODE] = "code",
        [ROOT_VM] = "VM",       [ROOT_WEAK] = "weak",
    };
    return kinds[kind];
}

static void check_root(Object **root, RootKind kind, void *context) {
    const char *fault = reference_fault(((Walk *)context)->heap, *root);
    if (fault)
        verdict_fault(NULL, NULL, "stale root: the %s root at %p holds %p, which %s", verifier_root_name(kind),
                      (void *)root, (void *)*root, fault);
}

static void report_slot(const Walk *walk, HeapSlot *slot, Object *target, const char *fault) {
    AUTO_FREE char *field = host_slot_name(walk->object, slot);
    bool is_readable = fault == not_marked && !verifier_header_fault(target, gc_heap.end);
    AUTO_FREE char *name = verdict_name(target, is_readable);
    verdict_fault(walk->object, is_readable ? target : NULL, "bad reference: %s of %s %p in %s holds %s, which %s",
                  field, name_of(walk->object), (void *)walk->object, walk->space->name, name, fault);
}

static void report_card(const Walk *walk, HeapSlot *slot, Object *target, bool is_young) {
    AUTO_FREE char *field = host_slot_name(walk->object, slot);
    verdict_fault(walk->object, target, "missed card: %s of the old %s %p holds %s%s %p, but %s", field,
                  name_of(walk->object), (void *)walk->object, is_young ? "the young " : "", name_of(target),
                  (void *)target, is_young ? "its card is clean" : "is in no remembered set");
}

// The counting barrier's bits are set all over new memory, so a target's header tells whether it is new.
static void check_logged(const Walk *walk, HeapSlot *slot, Object *target) {
    if (field_is_logged(slot) || !field_is_logged((HeapSlot *)target)) return;
    AUTO_FREE char *field = host_slot_name(walk->object, slot);
    verdict_fault(walk->object, target, "missed count: %s of %s %p holds the new %s %p, but the store was not logged",
                  field, name_of(walk->object), (void *)walk->object, name_of(target), (void *)target);
}

static void check_slot(bool narrow, HeapSlot *slot, void *context) {
    const Walk *walk = context;
    Object *target = slot_read(narrow, slot);
    if (!target) return;
    const char *fault = reference_fault(walk->heap, target);
    if (fault) return report_slot(walk, slot, target, fault);
    if (gc_barriers.field_log.log) check_logged(walk, slot, target);
    if (!walk->space->is_old || *card_of(slot) != CARD_CLEAN) return;
    uint8_t flags = areas_get(walk->heap->areas, target);
    if (flags & AREA_YOUNG || (flags & AREA_REMEMBERED && !walk->heap->is_remembered(slot, target)))
        report_card(walk, slot, target, flags & AREA_YOUNG);
}

static void check_slots(const VerifiedHeap *heap, const VerifiedSpace *space) {
    WALK_OBJECTS(object, space->unswept, space->range.start, space->range.end) {
        slots_visit(slots_are_narrow(), object, object_shape(object), check_slot, &(Walk){heap, space, object});
    }
}

void verifier_check(VerifiedHeap *heap) {
    assert(gc_is_paused());
    if (!starts.cells) bitmap_initialize(&starts, gc_heap.start, range_size(gc_heap));
    AUTO_FREE VerifiedSpace *spaces = heap->spaces.items;
    for (size_t i = 0; i < heap->spaces.count; i++) check_headers(&spaces[i]);
    host_visit_roots(check_root, &(Walk){.heap = heap});
    host_visit_weak_roots(check_root, &(Walk){.heap = heap});
    for (size_t i = 0; i < heap->spaces.count; i++) check_slots(heap, &spaces[i]);
    verdict_close();
    for (size_t i = 0; i < heap->spaces.count; i++) bitmap_clear(&starts, spaces[i].range.start, spaces[i].range.end);
}

void verifier_check_free_lists(const FreeLists *lists) {
    VerifiedHeap heap = {0};
    verifier_add(&heap, lists->space, false, free_lists_unswept(lists));
    verifier_check(&heap);
}
