// The sliding compactor moves the marked objects towards the bottom of the heap, and keeps their order. The free memory
// ends up in one piece, and unlike copying this needs no spare space.
//
// Every reference must learn its object's new address. The textbook's Lisp 2 algorithm keeps that in a word of each
// header. This one needs no such word, so hashes and locks stay in their headers. The bitmap marks every live word, and
// an object's new place follows from the number of marked words below it: a table has the new address for each cell of
// the bitmap, and a population count gives the rest. (Kermany and Petrank, "The Compressor", 2006.)
//
// The heap is cut into chunks. The objects that start in one stay together, so the plan decides only where each chunk's
// objects go, and workers can take the chunks one by one. The phases are called in order, in one pause, after marking.
#pragma once

#include "gc/heap/bitmap.h"
#include "gc/heap/space.h"

// Returns the new address of `live` bytes that now start at `source`. It is asked in address order, and the answer is
// never above `source`. If they are pinned, it is `source`.
typedef char *Placer(char *source, size_t live, bool is_pinned, void *context);

typedef struct {
    Bitmap *bitmap;
    unsigned worker_count;
    char **cell_destinations;
    size_t chunk_size; // A plan may lower it to another power of two, of at least a card.
    size_t pin_span;   // A pinned array also pins what lies before it, back to a multiple of this. At least a chunk.
    VECTOR(struct Chunk) chunks;
    size_t moved_chunks;
    char *dense_end; // The dense prefix, in which nothing moves, ends here.
} Compactor;

void compactor_initialize(Compactor *compactor, Bitmap *bitmap, unsigned worker_count);

// Asks ahead of time for the pages of the tables that marking and compacting this memory will fill.
void compactor_prepare(const Compactor *compactor, Range range);

// Names memory that holds objects, in address order. It starts at a multiple of the chunk size.
void compactor_add(Compactor *compactor, Range range);

void compactor_place(Compactor *compactor, Placer *place, void *context);
void compactor_compute_addresses(Compactor *compactor);

// Also records the objects' new starts in the card table.
void compactor_adjust_pointers(Compactor *compactor);

// Also clears the bitmap.
void compactor_move_objects(Compactor *compactor);

// These two do the work of the last two in one pass over the heap. That is possible because a new address is found
// without reading the object, which may have moved already.
void compactor_adjust_roots(Compactor *compactor);
void compactor_adjust_and_move_objects(Compactor *compactor);
