// The accesses that are too long to inline: compare-and-exchange, and copies of many references with one barrier.
#include "gc/access.h"

#include "gc/parts/card_table.h"

BarrierKind gc_barrier;
uintptr_t gc_card_bias;

Object *access_compare_and_exchange(HeapSlot *slot, Object *expected, Object *value) {
    Object *found = expected;
    if (barrier_is_narrow(gc_barrier)) {
        uint32_t bits = (uint32_t)((uintptr_t)expected >> NARROW_SHIFT);
        COMPARE_AND_SWAP((uint32_t *)slot, &bits, (uint32_t)((uintptr_t)value >> NARROW_SHIFT));
        found = (Object *)((uintptr_t)bits << NARROW_SHIFT);
    } else {
        COMPARE_AND_SWAP((Object **)slot, &found, value);
    }
    if (found == expected) barrier_keep_alive(gc_barrier, found);
    if (found == expected && barrier_marks_cards(gc_barrier)) card_mark(slot);
    return found;
}

// memmove may copy byte by byte, and a racing thread would then see half a reference. These units never split one,
// and `volatile` keeps the compiler from turning the loops back into memmove.
typedef volatile uint32_t __attribute__((vector_size(16), aligned(4), may_alias)) Unit16;
typedef volatile uint64_t __attribute__((aligned(4), may_alias)) Unit8;
typedef volatile uint32_t __attribute__((may_alias)) Unit4;

static void copy_upwards(char *to, const char *from, size_t size) {
    size_t at = 0;
    for (; at + 16 <= size; at += 16) *(Unit16 *)(to + at) = *(const Unit16 *)(from + at);
    for (; at + 8 <= size; at += 8) *(Unit8 *)(to + at) = *(const Unit8 *)(from + at);
    if (at < size) *(Unit4 *)(to + at) = *(const Unit4 *)(from + at);
}

static void copy_downwards(char *to, const char *from, size_t size) {
    for (; size >= 16; size -= 16) *(Unit16 *)(to + size - 16) = *(const Unit16 *)(from + size - 16);
    for (; size >= 8; size -= 8) *(Unit8 *)(to + size - 8) = *(const Unit8 *)(from + size - 8);
    if (size > 0) *(Unit4 *)to = *(const Unit4 *)from;
}

void access_copy(HeapSlot *to, HeapSlot *from, size_t count) {
    size_t size = count * slot_size();
    for (size_t offset = 0; barrier_is_logging(gc_barrier) && offset < size; offset += slot_size())
        barrier_keep_alive(gc_barrier, access_load((HeapSlot *)((char *)to + offset)));
    if ((uintptr_t)to - (uintptr_t)from >= size)
        copy_upwards((char *)to, (char *)from, size);
    else
        copy_downwards((char *)to, (char *)from, size);
    if (barrier_marks_cards(gc_barrier)) card_table_set((char *)to, (char *)to + size, CARD_DIRTY);
}

void access_clone(Object *copy, Object *original) {
    const Shape *shape = object_shape(original);
    size_t size = object_size_as(original, shape) - OBJECT_HEADER_SIZE;
    char *body = (char *)copy + OBJECT_HEADER_SIZE;
    copy_upwards(body, (char *)original + OBJECT_HEADER_SIZE, size);
    if (barrier_marks_cards(gc_barrier) && shape->kind != SHAPE_PRIMITIVE_ARRAY)
        card_table_set(body, body + size, CARD_DIRTY);
}
