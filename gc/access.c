// The accesses that are too long to inline: slow paths, compare-and-exchange, and copies of many references.
#include "gc/access.h"

#include "gc/heap/card_table.h"
#include "gc/heap/slots.h"
#include "support/races.h"

Barriers gc_barriers;

// ---- Into the collector's slow paths ----

Object *access_load_slowly(BarrierSet set, HeapSlot *slot) { return gc_barriers.heal(barrier_is_narrow(set), slot); }

// A bare slot may be read without its load test, since no marking is under way while objects move. A coloured one not.
void access_prepare_store_slowly(BarrierSet set, HeapSlot *slot) {
    if (set & BARRIER_STORE_SNAPSHOT)
        snapshot_keep_alive(set & BARRIER_COLOURED ? access_load_as(set, slot)
                                                   : slot_read(barrier_is_narrow(set), slot));
    if (access_store_needs_preparing(set & BARRIER_STORE_FIELD_LOG, slot)) gc_barriers.field_log.log(slot);
    if (access_store_needs_preparing(set & BARRIER_STORE_COLOUR, slot)) gc_barriers.colours.prepare_store(slot);
}

static Object *read_weak(BarrierSet set, HeapSlot *slot) {
    if (set & BARRIER_WEAK_UNSETTLED && LOAD_ACQUIRE(&gc_barriers.weak.unsettled))
        return gc_barriers.weak.load(set, slot);
    return access_load_as(set, slot);
}

Object *access_peek_weak_as(BarrierSet set, HeapSlot *slot) {
    return read_weak(set & ~(BarrierSet)BARRIER_WEAK_SNAPSHOT, slot);
}

Object *access_load_weak_as(BarrierSet set, HeapSlot *slot) {
    Object *object = read_weak(set, slot);
    if (set & BARRIER_WEAK_SNAPSHOT) snapshot_keep_alive(object);
    return object;
}

// ---- Compare-and-exchange ----

// The bits in the slot may differ from those of `expected` and yet mean the same object, and a healing thread may
// change them at any time. So the comparison is made with what a load gives, and the exchange with the bits themselves.
static Object *exchange_coloured(BarrierSet set, HeapSlot *slot, Object *expected, Object *value) {
    for (;;) {
        Object *found = access_load_as(set, slot);
        if (found != expected) return found;
        access_prepare_store(set, slot);
        uintptr_t bits = coloured_read(slot);
        if (!(bits & LOAD_RELAXED(&gc_barriers.colours.bad_for_load)) && coloured_address(bits) == expected &&
            COMPARE_AND_SWAP((uintptr_t *)slot, &bits, coloured_good(value)))
            return found;
    }
}

// A slot that holds the old copy of `expected` would fail the comparison. Once healed, it never holds one again.
static Object *exchange_bare(BarrierSet set, HeapSlot *slot, Object *expected, Object *value) {
    if (set & BARRIER_ANY_LOAD) access_load_as(set, slot);
    access_prepare_store(set & BARRIER_STORE_FIELD_LOG, slot);
    Object *found = slot_compare_and_exchange(barrier_is_narrow(set), slot, expected, value);
    if (found == expected && set & BARRIER_STORE_SNAPSHOT) snapshot_keep_alive(found);
    return found;
}

static Object *exchange(BarrierSet set, HeapSlot *slot, Object *expected, Object *value) {
    Object *found = (set & BARRIER_COLOURED ? exchange_coloured : exchange_bare)(set, slot, expected, value);
    if (found == expected && set & BARRIER_STORE_CARD) card_mark(slot);
    return found;
}

Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value) {
    return exchange(gc_barriers.set, slot, expected, value);
}

Object *root_compare_and_exchange(Root *root, Object *expected, Object *value) {
    return exchange(barrier_for_roots(gc_barriers.set), root_slot(root), expected, value);
}

// ---- Copies ----

// memmove may copy byte by byte, and a racing thread would then see half a reference. These units never split one,
// and `volatile` keeps the compiler from turning the loops back into memmove. A collector may read or heal a slot
// meanwhile, and either value of it is right, so TSan does not watch them.
typedef volatile uint32_t __attribute__((vector_size(16), aligned(4), may_alias)) Unit16;
typedef volatile uint64_t __attribute__((aligned(4), may_alias)) Unit8;
typedef volatile uint32_t __attribute__((may_alias)) Unit4;

__attribute__((no_sanitize_thread)) static void copy_upwards(char *to, const char *from, size_t size) {
    size_t at = 0;
    for (; at + 16 <= size; at += 16) *(Unit16 *)(to + at) = *(const Unit16 *)(from + at);
    for (; at + 8 <= size; at += 8) *(Unit8 *)(to + at) = *(const Unit8 *)(from + at);
    if (at < size) *(Unit4 *)(to + at) = *(const Unit4 *)(from + at);
}

__attribute__((no_sanitize_thread)) static void copy_downwards(char *to, const char *from, size_t size) {
    for (; size >= 16; size -= 16) *(Unit16 *)(to + size - 16) = *(const Unit16 *)(from + size - 16);
    for (; size >= 8; size -= 8) *(Unit8 *)(to + size - 8) = *(const Unit8 *)(from + size - 8);
    if (size > 0) *(Unit4 *)to = *(const Unit4 *)from;
}

static bool is_copied_upwards(const HeapSlot *to, const HeapSlot *from, size_t size) {
    return (uintptr_t)to - (uintptr_t)from >= size;
}

ALWAYS_INLINE void copy_one_by_one(BarrierSet set, HeapSlot *to, HeapSlot *from, size_t size) {
    bool upwards = is_copied_upwards(to, from, size);
    for (size_t done = 0; done < size; done += slot_size_as(set)) {
        size_t at = upwards ? done : size - done - slot_size_as(set);
        access_store_as(set, (HeapSlot *)((char *)to + at), access_load_as(set, (HeapSlot *)((char *)from + at)));
    }
}

// Other threads may be marking the same cards.
static void mark_cards(const char *start, size_t size) {
    for (uintptr_t at = (uintptr_t)start; at < (uintptr_t)start + size; at = align_down(at, CARD_SIZE) + CARD_SIZE)
        card_mark((const HeapSlot *)at);
}

// Whether the bits of a slot cannot simply be copied into another.
static bool slots_may_be_stale(void) { return gc_barriers.set & BARRIER_COLOURED || gc_barriers.forwarding.active; }

void access_copy(HeapSlot *to, HeapSlot *from, size_t count) {
    size_t size = count * slot_size();
    // Coloured slots always go one by one, so the usual sets for them have loops of their own.
    enum { COLOURED = BARRIER_COLOURED | BARRIER_LOAD_COLOUR };
    switch (gc_barriers.set & (BARRIER_COLOURED | BARRIER_ANY_LOAD | BARRIER_ANY_STORE)) {
    case COLOURED | BARRIER_STORE_COLOUR: return copy_one_by_one(COLOURED | BARRIER_STORE_COLOUR, to, from, size);
    case COLOURED | BARRIER_STORE_SNAPSHOT: return copy_one_by_one(COLOURED | BARRIER_STORE_SNAPSHOT, to, from, size);
    default: break;
    }
    if (slots_may_be_stale()) return copy_one_by_one(gc_barriers.set, to, from, size);
    bool prepares = gc_barriers.snapshot.active || gc_barriers.set & BARRIER_STORE_FIELD_LOG;
    for (size_t offset = 0; prepares && offset < size; offset += slot_size())
        access_prepare_store(gc_barriers.set, (HeapSlot *)((char *)to + offset));
    for (size_t i = 0; i < count; i++) { // On this processor each unit's load acquires, and its store releases.
        RACES_ACQUIRE((char *)from + i * slot_size());
        RACES_RELEASE((char *)to + i * slot_size());
    }
    if (is_copied_upwards(to, from, size))
        copy_upwards((char *)to, (char *)from, size);
    else
        copy_downwards((char *)to, (char *)from, size);
    if (gc_barriers.set & BARRIER_STORE_CARD) mark_cards((char *)to, size);
}

static void refresh_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) {
    (gc_barriers.set & BARRIER_COLOURED) ? gc_barriers.colours.refresh(slot) : access_load(slot);
}

static void prepare_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) {
    access_prepare_store(BARRIER_STORE_FIELD_LOG, slot);
}

// The cycle that is under way passes over a new object, so a clone must not keep references that are out of date.
void access_clone(Object *copy, Object *original) {
    assert(object_shape(copy) == object_shape(original));
    const Shape *shape = object_shape(original);
    size_t size = object_size_as(original, shape) - OBJECT_HEADER_SIZE;
    char *body = (char *)copy + OBJECT_HEADER_SIZE;
    if (gc_barriers.set & BARRIER_STORE_FIELD_LOG) slots_visit(slots_are_narrow(), copy, shape, prepare_slot, NULL);
    copy_upwards(body, (char *)original + OBJECT_HEADER_SIZE, size);
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY) return;
    if (gc_barriers.set & BARRIER_STORE_CARD) mark_cards(body, size);
    if (slots_may_be_stale()) slots_visit(slots_are_narrow(), copy, shape, refresh_slot, NULL);
}
