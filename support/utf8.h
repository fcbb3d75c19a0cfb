// The modified UTF-8 of class files, JNI and heap dumps (JVMS 4.4.7), which no library handles. It differs from the
// standard form in two ways: U+0000 takes two bytes, and each half of a surrogate pair is written on its own.
#pragma once

#include "support/base.h"

#define UTF8_MALFORMED UINT32_MAX

// Decodes the sequence at *at, of either form, and moves past it. A malformed one ends before the byte that does not
// fit. One that is longer than it need be passes, as it does in old class files.
static inline uint32_t utf8_decode(const char **at) {
    uint8_t lead = (uint8_t) * (*at)++;
    if (lead < 0x80) return lead;
    if (lead < 0xC0 || lead > 0xF4) return UTF8_MALFORMED;
    int continuations = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t code = lead & (0x3FU >> continuations);
    for (; continuations > 0; continuations--) {
        if ((**at & 0xC0) != 0x80) return UTF8_MALFORMED;
        code = code << 6 | (*(*at)++ & 0x3F);
    }
    return code;
}

static inline size_t utf8_width(uint32_t code) {
    return code >= 0x10000 ? 4 : code >= 0x800 ? 3 : code >= 0x80 || code == 0 ? 2 : 1;
}

// Writes utf8_width(code) bytes, and returns their end.
static inline char *utf8_encode(char *out, uint32_t code) {
    static const uint8_t lead_marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t width = utf8_width(code);
    for (size_t last = width - 1; last > 0; last--, code >>= 6) out[last] = (char)(0x80 | (code & 0x3F));
    *out = (char)(lead_marks[width] | code);
    return out + width;
}
