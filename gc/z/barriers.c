// The slow paths of ZGC's two barriers.
//
// The load barrier keeps the program from ever seeing an object's old place. It heals the slot that it read, so each
// slot takes the slow path once for each relocation. The store barrier does two jobs with the first store to a slot: it
// logs the old value for the markings, and remembers the slot if it is in the old generation.
#include "gc/access.h"
#include "gc/z/remembered.h"

static Object *remap(uintptr_t bits) {
    const RelocationSet *set = z_relocation_for(bits);
    return set ? relocation_forward(set, coloured_address(bits)) : coloured_address(bits);
}

// A store that comes between makes the exchange fail, and leaves a good value.
static Object *heal(HeapSlot *slot, uintptr_t bits) {
    Object *object = remap(bits);
    COMPARE_AND_SWAP((uintptr_t *)slot, &bits, colours_healed(object));
    return object;
}

static Object *heal_for_load(UNUSED bool narrow, HeapSlot *slot) { return heal(slot, coloured_read(slot)); }

Object *coloured_refresh(HeapSlot *slot) {
    uintptr_t bits = coloured_read(slot);
    bool is_stale =
        bits & gc_barriers.colours.bad_for_load || (bits & COLOURS_STORED) == gc_barriers.colours.bad_for_store;
    return is_stale ? heal(slot, bits) : coloured_address(bits);
}

static void prepare_store(HeapSlot *slot) {
    if (gc_barriers.snapshot.active) snapshot_keep_alive(remap(coloured_read(slot)));
    if (range_contains(gc_heap, slot) && region_heap_is_old(&z.heap, slot)) remembered_add(slot); // Or it is a Root.
}

static void log_object(Object *object) { satb_log(&z.satb, object); }
static Object *load_weak(BarrierSet set, HeapSlot *slot) {
    return snapshot_marking_load_weak(&z.markers[OLD], set, slot);
}

BarrierSet z_barriers_initialize(void) {
    colours_set(COLOURS_FIRST);
    gc_barriers.heal = heal_for_load;
    gc_barriers.colours.prepare_store = prepare_store;
    gc_barriers.colours.refresh = coloured_refresh;
    gc_barriers.snapshot.log = log_object;
    gc_barriers.weak.load = load_weak;
    return BARRIER_COLOURED | BARRIER_LOAD_COLOUR | BARRIER_STORE_COLOUR | SNAPSHOT_MARKING_BARRIERS;
}
