// Between java.lang.String and the modified UTF-8 of class files and JNI (JVMS 4.4.7).
#include "vm/objects/strings.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static Handle wrap_bytes(Thread *thread, Handle bytes, Coder coder) {
    Object *string =
        bytes ? object_allocate(thread, known_class.String, known_class.String->shape.instance_size) : NULL;
    if (!string) return NULL;
    object_store(string, known_field.String_value, handle_get(bytes));
    FIELD_AT(uint8_t, string, known_field.String_coder) = coder;
    // The string takes over the handle, so that a caller's scope grows by one.
    *(Object **)bytes = string;
    return bytes;
}

Handle string_from_utf16(Thread *thread, const uint16_t *chars, int32_t length) {
    uint16_t all = 0;
    for (int32_t i = 0; i < length; i++) all |= chars[i];
    if (all > 0xFF) return wrap_bytes(thread, byte_array_new(thread, chars, 2 * (size_t)length), CODER_UTF16);
    Handle bytes = array_new(thread, class_primitive_array('B'), length);
    uint8_t *latin1 = bytes ? array_elements(handle_get(bytes)) : NULL;
    for (int32_t i = 0; latin1 && i < length; i++) latin1[i] = (uint8_t)chars[i];
    return wrap_bytes(thread, bytes, CODER_LATIN1);
}

// Decodes the sequence at *at and moves past it.
static uint32_t decode_code_point(const uint8_t **at) {
    uint8_t lead = *(*at)++;
    if (lead < 0x80) return lead;
    if (lead < 0xC0 || lead > 0xF4) return REPLACEMENT_CHARACTER;
    int continuations = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t code_point = lead & (0x3FU >> continuations);
    for (; continuations > 0; continuations--) {
        if ((**at & 0xC0) != 0x80) return REPLACEMENT_CHARACTER;
        code_point = code_point << 6 | (*(*at)++ & 0x3F);
    }
    return code_point;
}

Handle string_new(Thread *thread, const char *text) {
    if (!text) return NULL;
    const uint8_t *at = (const uint8_t *)text;
    size_t size = strlen(text), ascii = 0;
    while (ascii < size && at[ascii] < 0x80) ascii++;
    if (ascii == size) return wrap_bytes(thread, byte_array_new(thread, text, size), CODER_LATIN1);

    AUTO_FREE uint16_t *chars = allocate_zeroed(size, sizeof(uint16_t));
    int32_t length = 0;
    while (*at) {
        uint32_t code_point = decode_code_point(&at);
        if (code_point > 0xFFFF) {
            chars[length++] = (uint16_t)(0xD800 | ((code_point - 0x10000) >> 10 & 0x3FF));
            code_point = 0xDC00 | (code_point & 0x3FF);
        }
        chars[length++] = (uint16_t)code_point;
    }
    return string_from_utf16(thread, chars, length);
}

size_t string_encode(Object *string, int32_t start, int32_t count, char *out) {
    size_t size = 0;
    for (int32_t i = start; i < start + count; i++) {
        uint16_t c = string_char_at(string, i);
        size_t width = c >= 0x800 ? 3 : c >= 0x80 || c == 0 ? 2 : 1;
        if (out) {
            static const uint8_t lead_marks[] = {0, 0, 0xC0, 0xE0};
            for (size_t last = width - 1; last > 0; last--, c >>= 6) out[size + last] = (char)(0x80 | (c & 0x3F));
            out[size] = (char)(lead_marks[width] | c);
        }
        size += width;
    }
    return size;
}

char *string_to_text(Handle handle) {
    Object *string = handle_get(handle);
    if (!string) return NULL;
    char *text = allocate_zeroed(string_encode(string, 0, string_length(string), NULL) + 1, 1);
    string_encode(string, 0, string_length(string), text);
    return text;
}

Symbol string_to_symbol(Handle string) {
    AUTO_FREE char *text = string_to_text(string);
    return text ? symbol_of(text) : NULL;
}

Symbol string_to_internal_name(Handle string) {
    AUTO_FREE char *text = string_to_text(string);
    if (!text) return NULL;
    for (char *dot = text; (dot = strchr(dot, '.'));) *dot = '/';
    return symbol_of(text);
}
