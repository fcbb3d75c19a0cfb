// OpenJ9's verbosegc, which is XML. A pause is the time for which one thread has exclusive access to the VM.
//
//     <exclusive-start id="2" timestamp="2025-03-11T09:00:00.547"> <response-info timems="0.073" /> </exclusive-start>
//     <gc-start id="5" type="scavenge" ...> ... <gc-op id="7" type="scavenge" timems="14.903" /> <gc-end ...> ...
//     <exclusive-end id="13" timestamp="2025-03-11T09:00:00.564" durationms="16.559" />
//
// Real logs are seldom one well-formed document: they are unfinished, rotated, or mixed with the program's output. All
// figures are in the attributes of start tags, so Expat is given one such tag at a time, and damage stays local.
#pragma once

#include "lab/log/builder.h"

// What is known of an exclusive access while it lasts.
typedef struct {
    bool is_open;
    char *cause;
    const char *kind; // Of its latest collection, or NULL.
    bool has_young, has_global, ends_concurrent_cycle;
    bool is_after; // The sizes that come now are those after a collection.
    double reaching, cpu, real;
    HeapChange heap, tenure;
} Exclusive;

// A zeroed one is ready.
typedef struct {
    struct XML_ParserStruct *expat;
    char *unfinished; // A tag that goes on in the next line.
    size_t unfinished_line;
    double last_id, last_time;
    bool starts_run; // The latest <initialized> is a JVM's first. Each part of a rotated log has another.
    Exclusive exclusive;
} OpenJ9Parser;

// Returns false if the log is not known to be OpenJ9's, so that the line may belong to another format.
bool openj9_read(OpenJ9Parser *parser, Builder *builder, const char *line);
void openj9_finish(OpenJ9Parser *parser, Builder *builder);

// The time of a line's tag, or NAN.
double openj9_time_of(const char *line);
