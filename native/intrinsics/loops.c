// A loop that may end at any element cannot be vectorised. So each search asks only whether a whole block has what it
// looks for, and then goes through that one block element by element.
#include "native/intrinsics/loops.h"

#include "support/cpu.h"

enum { BLOCK = 32 };

#define RETURN_FIRST(Type, finding)                                          \
    size_t start = 0;                                                        \
    for (; start + BLOCK <= count; start += BLOCK) {                         \
        Type any = 0;                                                        \
        for (size_t j = 0, i = start; j < BLOCK; j++, i++) any |= (finding); \
        if (any) break;                                                      \
    }                                                                        \
    for (size_t i = start; i < count; i++)                                   \
        if (finding) return i;                                               \
    return count

CPU_VECTORISED size_t loop_find_negative(const int8_t *bytes, size_t count) { RETURN_FIRST(uint8_t, bytes[i] & 0x80); }

CPU_VECTORISED size_t loop_find_char(const uint16_t *chars, size_t count, uint16_t wanted) {
    RETURN_FIRST(uint16_t, -(chars[i] == wanted));
}

// Most keys differ early. Where they do not, the C library is the fastest way past what is equal.
size_t loop_find_difference(const void *a, const void *b, size_t count) {
    enum { FIRST_WORDS = 32, STRIDE = 256 };
    const char *x = a, *y = b;
    size_t at = 0;
    for (uint64_t left, right; at + sizeof left <= count; at += sizeof left) {
        if (at == FIRST_WORDS) {
            if (memcmp(x, y, count) == 0) return count;
            while (at + STRIDE + sizeof left <= count && memcmp(x + at, y + at, STRIDE) == 0) at += STRIDE;
        }
        memcpy(&left, x + at, sizeof left);
        memcpy(&right, y + at, sizeof right);
        if (left != right) return at + (size_t)__builtin_ctzll(left ^ right) / 8;
    }
    while (at < count && x[at] == y[at]) at++;
    return at;
}

CPU_VECTORISED void loop_widen(uint16_t *to, const uint8_t *from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[i];
}

// Each char is read once, since another thread may be changing it.
CPU_VECTORISED bool loop_narrow(uint8_t *to, const uint16_t *from, size_t count, unsigned limit) {
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        uint8_t narrow[BLOCK];
        uint16_t all = 0;
        for (size_t j = 0; j < BLOCK; j++) {
            uint16_t wide = from[i + j];
            all |= wide;
            narrow[j] = (uint8_t)wide;
        }
        if (all >= limit) return false;
        memcpy(to + i, narrow, sizeof narrow);
    }
    for (; i < count; i++) {
        uint16_t wide = from[i];
        if (wide >= limit) return false;
        to[i] = (uint8_t)wide;
    }
    return true;
}

#define X(name, Type)                                                                \
    CPU_VECTORISED void loop_fill_##name(void *elements, size_t count, Type value) { \
        for (size_t i = 0; i < count; i++) ((Type *)elements)[i] = value;            \
    }
LOOP_FILLED_TYPES(X)
#undef X

// A hash is a polynomial in 31. Taking every 32nd element gives 32 polynomials in 31^32, which do not wait for each
// other. The hash so far counts as one more element of the last.
#define X(name, Type)                                                                               \
    CPU_VECTORISED int32_t loop_hash_##name(int32_t hash, const void *elements, size_t count) {     \
        const Type *at = elements, *end = at + count;                                               \
        if (count >= 2 * (size_t)BLOCK) {                                                           \
            int32_t lanes[BLOCK] = {[BLOCK - 1] = hash}, power = 1;                                 \
            for (size_t j = 0; j < BLOCK; j++) power *= 31;                                         \
            for (; end - at >= BLOCK; at += BLOCK)                                                  \
                for (size_t j = 0; j < BLOCK; j++) lanes[j] = lanes[j] * power + at[j];             \
            hash = 0;                                                                               \
            for (size_t j = 0; j < BLOCK; j++) hash = 31 * hash + lanes[j];                         \
        }                                                                                           \
        for (; end - at >= 4; at += 4)                                                              \
            hash = hash * (31 * 31 * 31 * 31) + (((at[0] * 31 + at[1]) * 31 + at[2]) * 31 + at[3]); \
        for (; at < end; at++) hash = 31 * hash + *at;                                              \
        return hash;                                                                                \
    }
LOOP_HASHED_TYPES(X)
#undef X
