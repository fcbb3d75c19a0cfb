// Takes a file's text to the parsers, and on the way undoes what happened to it after the JVM printed it:
//
//     input.c    decompresses          order.c     turns a log that has its newest line first
//     lines.c    cuts it into lines    repeats.c   drops lines that came twice
//     unwrap.c   takes them out of JSON
#pragma once

#include "lab/input.h"
#include "lab/log/legacy.h"
#include "lab/log/lines.h"
#include "lab/log/openj9.h"
#include "lab/log/repeats.h"
#include "lab/log/unified.h"

#define NO_RECORDS "holds no GC records: a JVM writes them with -Xlog:gc*, or up to JDK 8 with -XX:+PrintGCDetails"

// Set `builder`, and leave the rest zero.
typedef struct {
    Builder builder;
    UnifiedParser unified;
    LegacyParser legacy;
    OpenJ9Parser openj9;
    Repeats repeats;
    char *repeated_header; // With its number: a line that may yet turn out to start another run.
    size_t repeated_header_line;
} Reader;

// Adds the input's current member to the log. Returns NULL, or why it cannot be read as one.
const char *reader_read(Reader *reader, Input *input, const char *shown_name);

// The same for a log that is still being written. Each line reaches the builder before `source` is asked for more.
const char *reader_follow(Reader *reader, ByteSource source);

GcLog reader_finish(Reader *reader);

// After that: NULL if the text was a GC log, and else words that continue a sentence about it.
const char *reader_why_no_log(const Reader *reader);
