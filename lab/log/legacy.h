// The format of JDK 6 to 8. A record is a bracket that ends with its duration, and holds brackets for its steps.
//
//     0.265: [GC (Allocation Failure) [DefNew: 8704K->1088K(9792K), 0.0039 secs] 8704K->1634K(31680K), 0.0041 secs]
//
// The JVM prints it piece by piece, so other lines land in the middle: tables, the records of concurrent threads, and
// the program's output. The parser therefore follows the brackets from line to line.
#pragma once

#include "lab/log/heading.h"

typedef enum {
    BRACKET_PAUSE,
    BRACKET_YOUNG, // The young generation's collection.
    BRACKET_STEP,  // Another step that may go on for several lines.
    BRACKET_OTHER, // It may be any text, so it is forgotten at the end of its line.
} Bracket;

// What is known of the outermost pause while it is open.
typedef struct {
    size_t line;      // In the file.
    size_t line_read; // Among the lines that the parser got, of which one line of JSON can hold many.
    double start;
    char kind[64], cause[64];
    HeapChange heap, young;
    const char *step; // The name of the latest bracket that was opened right inside it, or NULL.
    bool is_full, has_inner;
} OpenPause;

typedef struct {
    Bracket open[16];
    size_t depth;
    OpenPause pause;
    size_t lines_read;
    const Heading *heading; // Of the line that is being read.
    bool awaits_heap;       // G1 prints the sizes of the pause that has ended after a table of its steps.
    bool awaits_times;      // The CPU times follow a pause, but also a concurrent phase of CMS.
    bool sweeping;          // A remark has been seen, so the next initial mark comes after a sweep.
} LegacyParser;

void legacy_read(LegacyParser *parser, Builder *builder, const char *line, const Heading *heading);

// Gives up the record that is open, if there is one.
void legacy_abandon(LegacyParser *parser, Builder *builder);
