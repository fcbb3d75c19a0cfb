// The sliding compactor moves the marked objects to the bottom of the heap, and keeps their order.
//
// It needs no forwarding pointers, so hashes and locks stay in their headers. The bitmap marks every live word, and an
// object's new place follows from the number of marked words below it: a table has that count for each cell of the
// bitmap, and a population count gives the rest. (Kermany and Petrank, "The Compressor", 2006.)
//
// The three phases are called in order, after marking.
#pragma once

#include "gc/parts/bitmap.h"
#include "gc/parts/space.h"

enum { COMPACTOR_MAX_SPACES = 4 };

// The live objects that go to one space. It takes those that the spaces before it had no room for.
typedef struct {
    Space *space;
    char *source_end;   // Its objects now lie below this address.
    size_t live_before; // The live bytes that go to earlier spaces.
    size_t live;        // The live bytes that come here.
} Destination;

typedef struct {
    Bitmap *bitmap;
    size_t *live_below; // In bytes, for each cell of the bitmap that has a mark.
    Destination destinations[COMPACTOR_MAX_SPACES];
    size_t space_count;
    char *dense_end;         // The dense prefix, in which all is live and nothing moves, ends here.
    size_t live_above_first; // The live bytes that were found outside the first space.
} Compactor;

// `spaces` are in address order, and each may be filled to its limit. The first is the old generation, whose object
// starts the compactor records in the card table.
void compactor_initialize(Compactor *compactor, Bitmap *bitmap, Space *const *spaces, size_t space_count);

void compactor_compute_addresses(Compactor *compactor);
void compactor_adjust_pointers(Compactor *compactor);

// Also sets the spaces' tops, and clears the bitmap.
void compactor_move_objects(Compactor *compactor);
