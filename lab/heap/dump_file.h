// A heap dump, mapped into memory, and reading from it within bounds. Whatever is wrong with the file ends the process
// with a message that names the cause.
#pragma once

#include <endian.h>

#include "support/heap/hprof.h"

typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size, id_size;
    size_t records;   // The offset of the first.
    size_t milestone; // Where dump_file_reach last gave pages back.
} DumpFile;

typedef struct {
    const DumpFile *file;
    size_t at, end;
} Cursor;

// Unpacks it if it is compressed, and checks the header.
DumpFile dump_file_open(const char *path);
void dump_file_close(DumpFile *file);

// A pass over the file calls this as it goes. It shows progress, and unmaps the pages behind, so that a large dump does
// not take its own size in memory. They come back if they are read again.
void dump_file_reach(DumpFile *file, const char *activity, size_t offset);

// `problem` continues a sentence that starts with the file's name.
_Noreturn void dump_file_refuse(const DumpFile *file, const char *problem, ...) PRINTF_LIKE(2);
_Noreturn void cursor_refuse(const Cursor *cursor, const char *damage);

static inline const uint8_t *cursor_take(Cursor *cursor, uint64_t size) {
    if (UNLIKELY(size > cursor->end - cursor->at)) cursor_refuse(cursor, "a record is shorter than its contents");
    cursor->at += size;
    return cursor->file->bytes + cursor->at - size;
}

ALWAYS_INLINE uint64_t cursor_number(Cursor *cursor, size_t size) {
    assert(size >= 1 && size <= 8);
    uint64_t bytes = 0;
    memcpy(&bytes, cursor_take(cursor, size), size);
    return be64toh(bytes) >> (64 - 8 * size);
}

static inline uint64_t cursor_id(Cursor *cursor) {
    return cursor->file->id_size == 8 ? cursor_number(cursor, 8) : cursor_number(cursor, 4);
}

// Reads the code of a value's type, and checks it.
static inline uint8_t cursor_type(Cursor *cursor) {
    uint8_t type = (uint8_t)cursor_number(cursor, 1);
    if (!hprof_value_size(type, 8)) cursor_refuse(cursor, "a value has an unknown type");
    return type;
}

static inline void cursor_skip_values(Cursor *cursor, uint8_t type, uint64_t count) {
    cursor_take(cursor, count * hprof_value_size(type, cursor->file->id_size));
}
