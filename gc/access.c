// The accesses that are too long to inline: compare-and-exchange, and copies of many references with one barrier.
#include "gc/access.h"

#include "gc/parts/card_table.h"
#include "gc/parts/slots.h"
#include "support/races.h"

BarrierKind gc_barrier;
bool write_barrier_is_off;
uintptr_t gc_card_bias;
Forwarding forwarding;
Colours colours;

// The bits in the slot may differ from those of `expected` and yet mean the same object, and a healing thread may
// change them at any time. So the comparison is made with what a load gives, and the exchange with the bits themselves.
static Object *exchange_coloured(HeapSlot *slot, Object *expected, Object *value) {
    for (;;) {
        Object *found = access_load_as(BARRIER_COLOURED, slot);
        if (found != expected) return found;
        access_prepare_store(BARRIER_COLOURED, slot);
        uintptr_t bits = coloured_read(slot);
        if (!(bits & colours.bad_for_load) && coloured_address(bits) == expected &&
            COMPARE_AND_SWAP((uintptr_t *)slot, &bits, coloured_good(value)))
            return found;
    }
}

// A slot that holds the old copy of `expected` would fail the comparison. Once healed, it never holds one again.
static Object *exchange(BarrierKind kind, HeapSlot *slot, Object *expected, Object *value) {
    if (kind == BARRIER_COLOURED) return exchange_coloured(slot, expected, value);
    if (barrier_guards_loads(kind)) access_load_as(kind, slot);
    if (barrier_counts(kind)) access_prepare_store(kind, slot);
    Object *found = slot_compare_and_exchange(barrier_is_narrow(kind), slot, expected, value);
    if (found == expected && !write_barrier_is_off) barrier_keep_alive(kind, found);
    if (found == expected && barrier_marks_cards(kind)) card_mark(slot);
    return found;
}

Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value) {
    return exchange(gc_barrier, slot, expected, value);
}

Object *root_compare_and_exchange(Root *root, Object *expected, Object *value) {
    return exchange(barrier_for_roots(gc_barrier), root_slot(root), expected, value);
}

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

ALWAYS_INLINE void copy_one_by_one(BarrierKind kind, HeapSlot *to, HeapSlot *from, size_t size) {
    bool upwards = is_copied_upwards(to, from, size);
    for (size_t done = 0; done < size; done += slot_size_as(kind)) {
        size_t at = upwards ? done : size - done - slot_size_as(kind);
        access_store_as(kind, (HeapSlot *)((char *)to + at), access_load_as(kind, (HeapSlot *)((char *)from + at)));
    }
}

// Other threads may be marking the same cards.
static void mark_cards(const char *start, size_t size) {
    for (uintptr_t at = (uintptr_t)start; at < (uintptr_t)start + size; at = align_down(at, CARD_SIZE) + CARD_SIZE)
        card_mark((const HeapSlot *)at);
}

void access_copy(HeapSlot *to, HeapSlot *from, size_t count) {
    size_t size = count * slot_size();
    if (gc_barrier == BARRIER_COLOURED) return copy_one_by_one(BARRIER_COLOURED, to, from, size);
    if (forwarding.active) return copy_one_by_one(gc_barrier, to, from, size);
    bool prepares = barrier_is_logging(gc_barrier) || barrier_counts(gc_barrier);
    for (size_t offset = 0; prepares && offset < size; offset += slot_size())
        access_prepare_store(gc_barrier, (HeapSlot *)((char *)to + offset));
    for (size_t i = 0; i < count; i++) { // On this processor each unit's load acquires, and its store releases.
        RACES_ACQUIRE((char *)from + i * slot_size());
        RACES_RELEASE((char *)to + i * slot_size());
    }
    if (is_copied_upwards(to, from, size))
        copy_upwards((char *)to, (char *)from, size);
    else
        copy_downwards((char *)to, (char *)from, size);
    if (barrier_marks_cards(gc_barrier)) mark_cards((char *)to, size);
}

static void refresh_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) {
    gc_barrier == BARRIER_COLOURED ? coloured_refresh(slot) : access_load(slot);
}

static void prepare_slot(UNUSED bool narrow, HeapSlot *slot, UNUSED void *context) {
    access_prepare_store(gc_barrier, slot);
}

// The cycle that is under way passes over a new object, so a clone must not keep references that are out of date.
void access_clone(Object *copy, Object *original) {
    const Shape *shape = object_shape(original);
    size_t size = object_size_as(original, shape) - OBJECT_HEADER_SIZE;
    char *body = (char *)copy + OBJECT_HEADER_SIZE;
    if (barrier_counts(gc_barrier)) slots_visit(slots_are_narrow(), copy, shape, prepare_slot, NULL);
    copy_upwards(body, (char *)original + OBJECT_HEADER_SIZE, size);
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY) return;
    if (barrier_marks_cards(gc_barrier)) mark_cards(body, size);
    if (gc_barrier == BARRIER_COLOURED || forwarding.active)
        slots_visit(slots_are_narrow(), copy, shape, refresh_slot, NULL);
}
