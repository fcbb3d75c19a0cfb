// The verifier walks the spaces twice: once to note where objects start, and once to check each reference against that.
// It does not trace, so it shares no mistake with the collectors, and it checks dead objects too.
#include "gc/parts/verifier.h"

#include "gc/parts/card_table.h"
#include "gc/parts/slots.h"

#define FAILED "Heap verification failed: "

typedef struct {
    const VerifiedHeap *heap;
    const Space *space; // Where the walk is.
    Object *object;
} Walk;

static char *skip_gap(const Space *space, char *address) {
    while (address < space->top && ((Object *)address)->header == 0) address += OBJECT_ALIGNMENT;
    return address;
}

// Returns what is wrong with the header, or NULL.
static const char *header_fault(const Space *space, Object *object) {
    const Shape *shape = object_shape(object);
    if (!shape_is_readable(shape)) return "it names no class";
    if (object->header & HEADER_FORWARDED) return "it is marked as forwarded";
    size_t room = (size_t)(space->top - (char *)object);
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
            panic(FAILED "the card at %p does not know that %s %p covers it", (void *)card,
                  host_shape_name(object_shape(object)), (void *)object);
}

static void check_headers(const VerifiedHeap *heap, const Space *space) {
    Object *previous = NULL;
    for (char *address = skip_gap(space, space->start); address < space->top;) {
        Object *object = (Object *)address;
        const char *fault = header_fault(space, object);
        if (fault)
            panic(FAILED "bad header 0x%016llx in the object at %p in %s, after %s: %s",
                  (unsigned long long)object->header, (void *)object, space->name,
                  previous ? host_shape_name(object_shape(previous)) : "its start", fault);
        size_t size = object_size(object);
        if (space == heap->old) check_card_starts(object, size);
        bitmap_set(heap->scratch, object, OBJECT_ALIGNMENT);
        previous = object;
        address = skip_gap(space, address + size);
    }
}

// Returns what is wrong with a reference that is not null, or NULL.
static const char *reference_fault(const VerifiedHeap *heap, const Object *target) {
    for (size_t i = 0; i < heap->space_count; i++) {
        if (!space_contains(heap->spaces[i], target)) continue;
        bool is_start = (uintptr_t)target % OBJECT_ALIGNMENT == 0 && bitmap_test(heap->scratch, target);
        return is_start ? NULL : "is not the start of an object";
    }
    return "is outside the used heap";
}

static void check_root(Object **root, RootKind kind, void *context) {
    static const char *const kinds[] = {
        [ROOT_FRAME] = "frame", [ROOT_THREAD] = "thread", [ROOT_HANDLE] = "handle", [ROOT_GLOBAL] = "global",
        [ROOT_CLASS] = "class", [ROOT_VM] = "VM",         [ROOT_WEAK] = "weak",
    };
    const char *fault = reference_fault(((Walk *)context)->heap, *root);
    if (fault)
        panic(FAILED "stale root: the %s root at %p holds %p, which %s", kinds[kind], (void *)root, (void *)*root,
              fault);
}

static void check_slot(bool narrow, HeapSlot *slot, void *context) {
    const Walk *walk = context;
    Object *target = slot_read(narrow, slot);
    if (!target) return;
    const char *fault = reference_fault(walk->heap, target);
    ptrdiff_t offset = (char *)slot - (char *)walk->object;
    if (fault)
        panic(FAILED "bad reference: the field at offset %td of %s %p in %s holds %p, which %s", offset,
              host_shape_name(object_shape(walk->object)), (void *)walk->object, walk->space->name, (void *)target,
              fault);
    if (walk->space == walk->heap->old && !space_contains(walk->space, target) && *card_of(slot) == CARD_CLEAN)
        panic(FAILED
              "missed card: the field at offset %td of the old %s %p holds the young %s %p, but its card is clean",
              offset, host_shape_name(object_shape(walk->object)), (void *)walk->object,
              host_shape_name(object_shape(target)), (void *)target);
}

static void check_slots(const VerifiedHeap *heap, const Space *space) {
    Walk walk = {.heap = heap, .space = space};
    for (char *address = skip_gap(space, space->start); address < space->top;) {
        walk.object = (Object *)address;
        slots_visit(slots_are_narrow(), walk.object, object_shape(walk.object), check_slot, &walk);
        address = skip_gap(space, address + object_size(walk.object));
    }
}

void verifier_check(const VerifiedHeap *heap) {
    for (size_t i = 0; i < heap->space_count; i++) check_headers(heap, heap->spaces[i]);
    host_visit_roots(check_root, &(Walk){.heap = heap});
    host_visit_weak_roots(check_root, &(Walk){.heap = heap});
    for (size_t i = 0; i < heap->space_count; i++) check_slots(heap, heap->spaces[i]);
    for (size_t i = 0; i < heap->space_count; i++)
        bitmap_clear(heap->scratch, heap->spaces[i]->start, heap->spaces[i]->top);
}
