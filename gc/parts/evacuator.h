// The evacuator copies the live young objects out of eden and `from`: into `to` while they are young and it has room,
// and into the old generation otherwise. Its cost follows the live data alone.
#pragma once

#include "gc/parts/generations.h"
#include "gc/parts/worklist.h"

typedef struct {
    Object *object;
    uint64_t header;
} SavedHeader;

typedef struct {
    Generations *heap;
    ReferenceProcessor *references;
    Worklist work;                // Slots that refer to an object in eden or `from`.
    VECTOR(SavedHeader) stranded; // Objects for which there was no room.
} Evacuator;

// Evacuates what the roots and the dirty cards reach, and settles the references. Returns false on promotion failure:
// all references are then valid, but live objects remain in all young spaces, and a compaction must follow.
bool evacuator_evacuate_young(Evacuator *evacuator);
