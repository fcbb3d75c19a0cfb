// A cursor over big-endian bytes that cannot leave them. A read past the end gives zero and is remembered, so a
// caller may read several items and ask once whether they were all there.
#pragma once

#include "classfile/classfile.h"

typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} Reader;

static inline Reader reader_of(Attribute span) {
    return (Reader){.at = span.bytes, .end = span.bytes ? span.bytes + span.length : NULL};
}

static inline size_t reader_remaining(const Reader *reader) { return (size_t)(reader->end - reader->at); }

// Steps over `length` bytes and returns their start, or NULL if there are fewer.
static inline const uint8_t *reader_take(Reader *reader, size_t length) {
    if (UNLIKELY(length > reader_remaining(reader))) {
        reader->at = reader->end;
        reader->overrun = true;
        return NULL;
    }
    reader->at += length;
    return reader->at - length;
}

static inline uint16_t big_endian_u2(const uint8_t *bytes) { return (uint16_t)(bytes[0] << 8 | bytes[1]); }

static inline uint32_t big_endian_u4(const uint8_t *bytes) {
    return (uint32_t)big_endian_u2(bytes) << 16 | big_endian_u2(bytes + 2);
}

static inline uint8_t reader_u1(Reader *reader) {
    const uint8_t *bytes = reader_take(reader, 1);
    return bytes ? *bytes : 0;
}

static inline uint16_t reader_u2(Reader *reader) {
    const uint8_t *bytes = reader_take(reader, 2);
    return bytes ? big_endian_u2(bytes) : 0;
}

static inline uint32_t reader_u4(Reader *reader) {
    const uint8_t *bytes = reader_take(reader, 4);
    return bytes ? big_endian_u4(bytes) : 0;
}
