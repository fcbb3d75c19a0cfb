#include "gc/pauseless/barriers.h"

enum { REMAPPED = 0x3, UNSEEN = 0xC, FIRST_REMAPPED = 0x1, FIRST_UNSEEN = 0x4 };

static const RelocationSet *relocation;
static uintptr_t unseen_bit = FIRST_UNSEEN; // That of the latest marking.

static uintptr_t bad_colours(void) { return LOAD_ACQUIRE(&gc_barriers.colours.bad_for_load); }
static void set_bad_colours(uintptr_t bad) { STORE_RELEASE(&gc_barriers.colours.bad_for_load, bad); }

void colours_start_logging_loads(void) { set_bad_colours(bad_colours() | (unseen_bit ^= UNSEEN)); }
void colours_stop_logging_loads(void) { set_bad_colours(bad_colours() & REMAPPED); }
void colours_swap_for_loads(void) { set_bad_colours(bad_colours() ^ REMAPPED); }
void colours_swap_for_stores(void) { STORE_RELEASE(&gc_barriers.colours.good, gc_barriers.colours.good ^ REMAPPED); }

// The colours may change at any time. They are read once, and after the slot, so they are never older than its bits.
// A store that comes between makes the exchange fail. Null cannot move, and is healed for ever.
static Object *heal(HeapSlot *slot, uintptr_t bits) {
    uintptr_t bad = bad_colours();
    Object *object = coloured_address(bits);
    if (object && bits & bad & REMAPPED) object = relocation_forward(relocation, object);
    if (bad & UNSEEN) snapshot_keep_alive(object);
    uintptr_t healed = object ? (uintptr_t)object << COLOUR_BITS | ((REMAPPED | UNSEEN) & ~bad) : 0;
    COMPARE_AND_SWAP((uintptr_t *)slot, &bits, healed);
    return object;
}

static Object *heal_for_load(UNUSED bool narrow, HeapSlot *slot) { return heal(slot, coloured_read(slot)); }

Object *colours_refresh(HeapSlot *slot) {
    uintptr_t bits = coloured_read(slot);
    bool is_fresh = !bits || (!(bits & bad_colours()) && (bits & UNSEEN) == UNSEEN);
    return is_fresh ? coloured_address(bits) : heal(slot, bits);
}

Object *colours_resolve(UNUSED bool narrow, const HeapSlot *slot) {
    uintptr_t bits = coloured_read(slot);
    Object *object = coloured_address(bits);
    return object && bits & bad_colours() & REMAPPED ? relocation_look_up(relocation, object) : object;
}

void colours_initialize(const RelocationSet *set) {
    relocation = set;
    gc_barriers.colours.good = FIRST_REMAPPED | UNSEEN;
    gc_barriers.colours.bad_for_load = REMAPPED & ~FIRST_REMAPPED;
    gc_barriers.colours.refresh = colours_refresh;
    gc_barriers.heal = heal_for_load;
}
