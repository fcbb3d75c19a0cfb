// The loops behind the intrinsics for arrays and strings. They are plain C, shaped so that the C compiler can use
// vector instructions, and compiled once more for processors with wider ones.
#pragma once

#include "support/base.h"

// These return `count` if they find nothing.
size_t loop_find_difference(const void *a, const void *b, size_t count);
size_t loop_find_negative(const int8_t *bytes, size_t count);
size_t loop_find_char(const uint16_t *chars, size_t count, uint16_t wanted);

void loop_widen(uint16_t *to, const uint8_t *from, size_t count);

// Returns false, having stored only chars that fit, if one is not below `limit`, a power of two.
bool loop_narrow(uint8_t *to, const uint16_t *from, size_t count, unsigned limit);

// X(name, type of an element)
#define LOOP_FILLED_TYPES(X) X(bytes, uint8_t) X(shorts, uint16_t) X(words, uint32_t) X(longs, uint64_t)
#define X(name, Type) void loop_fill_##name(void *elements, size_t count, Type value);
LOOP_FILLED_TYPES(X)
#undef X

// hash = 31 * hash + element, for each in turn.
#define LOOP_HASHED_TYPES(X) X(latin1, uint8_t) X(bytes, int8_t) X(chars, uint16_t) X(shorts, int16_t) X(ints, int32_t)
#define X(name, Type) int32_t loop_hash_##name(int32_t hash, const void *elements, size_t count);
LOOP_HASHED_TYPES(X)
#undef X
