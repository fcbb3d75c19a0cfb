// Unified logging: the format of gari, and of HotSpot since JDK 9. A record is one line.
//
//     [0.203s][info][gc] GC(0) Pause Young (Allocation Failure) 32M->29M(123M) 6.868ms
//     [0.412s][info][gc,phases] GC(3) y: Pause Mark Start 0.015ms
#pragma once

#include "lab/log/heading.h"

typedef struct {
    double last_id;        // Of the latest pause.
    size_t samples_before; // How many heap samples there were before that pause.
    double sampled_id;     // Of the latest cycle of ZGC that gave a sample.
    double phases_id;      // Of the pause whose steps the builder holds.
    double region_size;    // G1's, or 0.
    char triggers[2][48];  // What started the latest minor and major cycle of ZGC. Shenandoah has only the second.
    bool has_young_cycles; // ZGC's young collections have lines of their own.
    bool sweeping;         // A remark has been seen, so the next initial mark comes after a sweep.
    bool has_just_marked;  // Only young pauses have come since a concurrent marking.
} UnifiedParser;

// Returns false if the line may belong to the other format.
bool unified_read(UnifiedParser *parser, Builder *builder, const char *line, const Heading *heading);
