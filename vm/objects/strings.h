// java.lang.String from C. Its characters are a byte array: one byte each if all fit Latin-1, else two.
#pragma once

#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

typedef enum { CODER_LATIN1, CODER_UTF16 } Coder;

static inline Object *string_bytes(Object *string) { return object_load(string, known_field.String_value); }
static inline Coder string_coder(Object *string) { return FIELD_AT(uint8_t, string, known_field.String_coder); }
static inline int32_t string_length(Object *string) {
    return array_length(string_bytes(string)) >> string_coder(string);
}

static inline uint16_t coded_char_at(Object *bytes, Coder coder, int32_t index) {
    assert(index >= 0 && index < array_length(bytes) >> coder);
    const void *chars = array_elements(bytes);
    return coder == CODER_LATIN1 ? ((const uint8_t *)chars)[index] : ((const uint16_t *)chars)[index];
}

static inline uint16_t string_char_at(Object *string, int32_t index) {
    return coded_char_at(string_bytes(string), string_coder(string), index);
}

static inline bool string_equals(Object *a, Object *b) {
    Object *first = string_bytes(a), *second = string_bytes(b);
    return array_length(first) == array_length(second) && string_coder(a) == string_coder(b) &&
           memcmp(array_elements(first), array_elements(second), (size_t)array_length(first)) == 0;
}

// From modified or standard UTF-8; a malformed byte becomes U+FFFD. NULL gives null.
Handle string_new(Thread *thread, const char *text);

// `chars` must not point into the heap.
Handle string_from_utf16(Thread *thread, const uint16_t *chars, int32_t length);

// The one string with these characters. The table keeps no string alive.
Handle string_intern(Thread *thread, Handle string);
Handle string_literal(Thread *thread, const char *text);

// ---- Nothing below reaches a safepoint. ----

// Writes `count` characters in modified UTF-8, with no terminator, and returns the bytes that it took.
// With `out` NULL it only counts.
size_t string_encode(Object *string, int32_t start, int32_t count, char *out);

// The whole string in modified UTF-8, to be freed. Null gives NULL.
char *string_to_text(Handle string);
Symbol string_to_symbol(Handle string);

// The same with dots changed to slashes, for the names of classes and packages.
Symbol string_to_internal_name(Handle string);

// The name of a java.lang.Thread, to be freed. NULL for null, and before its constructor has stored one.
char *thread_object_name(Object *thread_object);

void interned_strings_visit(Parts *parts, RootVisitor *visit, void *context);
