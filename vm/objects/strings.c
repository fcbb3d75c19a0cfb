// Between java.lang.String and the modified UTF-8 of class files and JNI (JVMS 4.4.7).
#include "vm/objects/strings.h"

#include "support/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static Handle wrap_bytes(Thread *thread, Handle bytes, Coder coder) {
    assert(handle_kind(bytes) == HANDLE_LOCAL);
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

Handle string_new(Thread *thread, const char *text) {
    if (!text) return NULL;
    size_t size = strlen(text), ascii = 0;
    while (ascii < size && (uint8_t)text[ascii] < 0x80) ascii++;
    if (ascii == size) return wrap_bytes(thread, byte_array_new(thread, text, size), CODER_LATIN1);

    AUTO_FREE uint16_t *chars = allocate_zeroed(size, sizeof(uint16_t));
    int32_t length = 0;
    for (const char *at = text; *at;) {
        uint32_t code_point = utf8_decode(&at);
        if (code_point == UTF8_MALFORMED) code_point = REPLACEMENT_CHARACTER;
        if (code_point > 0xFFFF) {
            chars[length++] = (uint16_t)(0xD800 | ((code_point - 0x10000) >> 10 & 0x3FF));
            code_point = 0xDC00 | (code_point & 0x3FF);
        }
        chars[length++] = (uint16_t)code_point;
    }
    return string_from_utf16(thread, chars, length);
}

size_t string_encode(Object *string, int32_t start, int32_t count, char *out) {
    assert(start >= 0 && count >= 0 && count <= string_length(string) - start);
    size_t size = 0;
    for (int32_t i = start; i < start + count; i++) {
        uint16_t c = string_char_at(string, i);
        if (out) utf8_encode(out + size, c);
        size += utf8_width(c);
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

char *thread_object_name(Object *thread_object) {
    Object *name = thread_object ? object_load(thread_object, known_field.Thread_name) : NULL;
    return name ? string_to_text((Handle)&name) : NULL;
}
