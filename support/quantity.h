// Numbers as a command line writes them: 4096, 512k, 2G.
#pragma once

#include <ctype.h>
#include <errno.h>

#include "support/base.h"

// Accepts digits, which are hexadecimal after 0x, and an optional k, m, g or t in either case. Returns false for
// anything else, and on overflow.
static inline bool quantity_parse(const char *text, uint64_t *value) {
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)*text)) return false;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (errno) return false;
    if (!*end) return true;
    const char *unit = strchr(units, tolower((unsigned char)*end));
    return unit && !end[1] && !__builtin_mul_overflow(*value, UINT64_C(1) << (10 * (unit - units + 1)), value);
}
