#include "support/printable.h"

#include <math.h>

#include <stdio.h>

#include "support/memory_stream.h"
#include "support/utf8.h"

// Returns the bytes that the first character takes, or 0 if a terminal or a reader of JSON would call them malformed.
static size_t decode(const char *at, uint32_t *code) {
    const char *end = at;
    *code = utf8_decode(&end);
    size_t width = (size_t)(end - at);
    return *code <= 0x10FFFF && width == utf8_width(*code) ? width : 0;
}

static bool is_high_surrogate(uint32_t code) { return code >> 10 == 0xD800 >> 10; }
static bool is_low_surrogate(uint32_t code) { return code >> 10 == 0xDC00 >> 10; }

// Besides the controls, these are the characters that break a line or turn the direction of writing.
static bool needs_escape(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069) || is_high_surrogate(code) || is_low_surrogate(code);
}

char *printable_text(const char *text) {
    char *result = allocate_zeroed(strlen(text) + 1, sizeof "\\u0000"), *out = result;
    for (const char *at = text; *at;) {
        uint32_t code, low;
        size_t width = decode(at, &code);
        if (width == 0) {
            out += sprintf(out, "\\x%02x", (uint8_t)*at);
            width = 1;
        } else if (is_high_surrogate(code) && decode(at + width, &low) && is_low_surrogate(low)) {
            out = utf8_encode(out, 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)));
            width *= 2;
        } else if (needs_escape(code)) {
            out += sprintf(out, "\\u%04x", code);
        } else {
            out = mempcpy(out, at, width);
        }
        at += width;
    }
    return result;
}

FILE *text_stream_open(TextStream *text) {
    text->stream = memory_stream_open(&text->bytes);
    return text->stream;
}

char *text_stream_finish(TextStream *text) {
    fclose(text->stream);
    AUTO_FREE char *bytes = text->bytes;
    return printable_text(bytes);
}

void print_real(FILE *out, double value, bool is_float) {
    if (!isfinite(value)) {
        fputs(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity", out);
        return;
    }
    char text[40];
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float ? strtof(text, NULL) : strtod(text, NULL)) == value) break;
    }
    for (char *comma = text; (comma = strchr(comma, ','));) *comma = '.'; // The JDK sets the user's locale.
    fprintf(out, "%s%c", text, is_float ? 'f' : 'd');
}
