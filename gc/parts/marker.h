// The marker finds every live object of a stopped world, and sets the bits of all its words in a bitmap.
#pragma once

#include "gc/parts/bitmap.h"
#include "gc/parts/worklist.h"

typedef struct {
    Bitmap *bitmap;
    ReferenceProcessor *references;
    Worklist work; // Objects that were unmarked when a reference to them was seen.
} Marker;

// Marks from the roots into a clear bitmap, settles the references, and has the host unload its dead classes.
void marker_mark_live(Marker *marker, bool clear_all_soft);
