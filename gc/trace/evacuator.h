// The evacuator copies the live objects out of a part of the heap, the *collection set*: to a survivor space while they
// are young and that has room, and to old memory otherwise. What stays behind is garbage, and is never read. So the
// cost follows the live data alone, and the copies end up side by side.
//
// It does not trace the rest of the heap, but takes all of that to be live. So besides the roots it needs every slot
// out there that refers into the collection set, and finds them on the dirty cards.
//
// The plan says which memory is what, and where copies go. Then it calls the three steps in order, in one pause.
#pragma once

#include "gc/heap/ages.h"
#include "gc/heap/walk.h"
#include "gc/trace/worklist.h"

// The heap is cut into areas of one size, each with these flags. Plain old memory has none.
enum {
    AREA_YOUNG = 1,      // A slot outside young memory that refers here must lie on a dirty card.
    AREA_COLLECTED = 2,  // In the collection set.
    AREA_REMEMBERED = 4, // The plan wants to hear of references into it.
};

typedef struct {
    char *base;
    uint8_t *flags;
    unsigned shift;
} Areas;

void areas_initialize(Areas *areas, unsigned shift);
void areas_set(Areas *areas, Range range, uint8_t flags);

ALWAYS_INLINE uint8_t areas_get(const Areas *areas, const void *address) {
    return areas->flags[(size_t)((const char *)address - areas->base) >> areas->shift];
}

typedef enum { TO_SURVIVOR, TO_OLD, DESTINATION_COUNT } Destination;

// Old memory is cut into stripes, which are numbered through all its ranges.
typedef struct {
    Range range;
    Unswept unswept;
    size_t first_stripe;
} OldRange;

typedef struct {
    // ---- Set by the plan. Any worker may call the functions. ----
    Areas areas;
    unsigned worker_count;
    AgeTable *ages;
    // Memory for copies: from `least` to `most` bytes, or none. It comes back with the part that was used.
    Range (*take_buffer)(void *context, Destination destination, size_t least, size_t most);
    void (*return_buffer)(void *context, Destination destination, Range buffer, char *used_end);
    void *context;
    // A reference into a remembered area. `slot` is NULL if the holder is young or a root.
    void (*remember)(HeapSlot *slot, Object *target);

    // May be NULL. An area in which objects have failed evacuation. Their starts are in `failures`.
    void (*retain)(Range area, const Bitmap *failures);
    bool moves_old; // The collection set has old areas, so the recent roots will not do.

    // ---- The outcome. ----
    size_t cards_scanned, copied_young, copied_old, promoted; // The last three in bytes.
    size_t failed_count; // Objects that were pinned, or for which there was no room.
    size_t pinned_count; // Those of the first kind.
    Pins pins;           // All pinned arrays.
    VECTOR(size_t) failed_areas;

    ReferenceProcessor references;
    VECTOR(OldRange) old;
    size_t old_size, stripe_size, stripe_count, next_stripe;
    RootScan roots;
    Bitmap failures;      // Clear between pauses.
    bool *has_failures;   // By area.
    pthread_mutex_t lock; // Guards failed_areas.
    Team team;
    struct Copier *copiers;
} Evacuator;

// Names old memory whose dirty cards are roots. It starts at a card.
void evacuator_add_old(Evacuator *evacuator, Range range, Unswept unswept);

// Finds the slots on dirty cards that refer into the collection set, and cleans the cards. Nothing is copied yet, so no
// worker can meet a half-written object.
void evacuator_scan_cards(Evacuator *evacuator);

// Copies what those slots and the roots reach.
void evacuator_copy(Evacuator *evacuator);

// Processes the references. Returns false if there was no room for some objects: all references are then valid, but the
// collection set holds more than pinned arrays.
bool evacuator_finish(Evacuator *evacuator);
