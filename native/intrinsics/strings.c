// String, StringBuilder and the helpers behind them. Most handle Latin-1, by far the commoner coder, and decline
// UTF-16.
#include "vm/objects/strings.h"
#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/loops.h"

// NULL also if the load barrier has work to do. The real method then does it, and the intrinsic needs no call.
ALWAYS_INLINE Object *try_load(Object *object, size_t offset) {
    Object *value;
    return object && access_try_load_as(gc_barriers.set, object_slot(object, offset), &value) ? value : NULL;
}

ALWAYS_INLINE Object *any_bytes(Object *string) { return try_load(string, known_field.String_value); }

ALWAYS_INLINE Object *latin1_bytes(Object *string) {
    return string && string_coder(string) == CODER_LATIN1 ? any_bytes(string) : NULL;
}

ALWAYS_INLINE uint8_t *bytes_of(Object *array) { return array_elements(array); }

// ---- String. ----

INTRINSIC(length, EFFECTS_READS) {
    Object *string = argument(call, 0).ref, *bytes = any_bytes(string);
    return bytes && give_int(call, array_length(bytes) >> string_coder(string));
}

INTRINSIC(is_empty, EFFECTS_READS) {
    Object *bytes = any_bytes(argument(call, 0).ref);
    return bytes && give_int(call, array_length(bytes) == 0);
}

INTRINSIC(char_at, EFFECTS_READS) {
    Object *string = argument(call, 0).ref, *bytes = any_bytes(string);
    uint32_t index = (uint32_t)argument(call, 1).i;
    return bytes && index < (uint32_t)array_length(bytes) >> string_coder(string) &&
           give_int(call, coded_char_at(bytes, string_coder(string), (int32_t)index));
}

INTRINSIC(equals, EFFECTS_READS) {
    Object *string = argument(call, 0).ref, *other = argument(call, 1).ref;
    return string && give_int(call, string == other || (other && object_class(other) == known_class.String &&
                                                        string_equals(string, other)));
}

// The rare hash of zero has a flag of its own, which the real method keeps.
INTRINSIC(hash_code) {
    Object *string = argument(call, 0).ref;
    if (!string) return false;
    int32_t hash = FIELD_AT(int32_t, string, known_field.String_hash);
    Object *bytes = UNLIKELY(hash == 0) ? latin1_bytes(string) : NULL;
    if (bytes && array_length(bytes) <= PIECE_LENGTH) {
        hash = loop_hash_latin1(0, bytes_of(bytes), (size_t)array_length(bytes));
        FIELD_AT(int32_t, string, known_field.String_hash) = hash;
    }
    return hash != 0 && give_int(call, hash);
}

// Strings of one coder are compared as bytes, up to the first that differs.
INTRINSIC(compare_to, EFFECTS_READS) {
    Object *string = argument(call, 0).ref, *other = argument(call, 1).ref, *a = any_bytes(string),
           *b = any_bytes(other);
    if (!a || !b || string_coder(string) != string_coder(other)) return false;
    int32_t common = MIN(array_length(a), array_length(b)), coder = string_coder(string);
    int32_t at = (int32_t)loop_find_difference(bytes_of(a), bytes_of(b), (size_t)common);
    if (at == common) return give_int(call, (array_length(a) - array_length(b)) >> coder);
    return give_int(call, coded_char_at(a, coder, at >> coder) - coded_char_at(b, coder, at >> coder));
}

ALWAYS_INLINE bool starts_with_at(Call call, int64_t offset) {
    Object *text = latin1_bytes(argument(call, 0).ref), *prefix = latin1_bytes(argument(call, 1).ref);
    if (!text || !prefix) return false;
    return give_int(call, array_has_range(text, offset, array_length(prefix)) &&
                              memcmp(bytes_of(text) + offset, bytes_of(prefix), (size_t)array_length(prefix)) == 0);
}

INTRINSIC(starts_with, EFFECTS_READS) { return starts_with_at(call, 0); }
INTRINSIC(starts_with_from, EFFECTS_READS) { return starts_with_at(call, argument(call, 2).i); }

// A new Latin-1 string, or NULL if the allocation buffer has no room.
static Object *try_new_latin1(Thread *thread, const uint8_t *chars, int32_t count) {
    Object *bytes = array_try_new(thread, class_primitive_array('B'), count);
    Object *string = bytes ? object_try_new(thread, known_class.String) : NULL;
    if (!string) return NULL;
    memcpy(bytes_of(bytes), chars, (size_t)count);
    object_store(string, known_field.String_value, bytes);
    return string;
}

// The real method gives the whole and the empty string without a copy.
INTRINSIC(substring, EFFECTS_READS) {
    int64_t start = argument(call, 1).i, count = argument(call, 2).i - start;
    Object *bytes = latin1_bytes(argument(call, 0).ref);
    if (!array_has_range(bytes, start, count) || count == 0 || count == array_length(bytes)) return false;
    Object *part = try_new_latin1(call.thread, bytes_of(bytes) + start, (int32_t)count);
    return part && give_ref(call, part);
}

INTRINSIC(replace_char, EFFECTS_READS) {
    Object *string = argument(call, 0).ref, *bytes = latin1_bytes(string);
    int64_t from = argument(call, 1).i, to = argument(call, 2).i;
    if (!bytes || (uint64_t)(from | to) > UINT8_MAX) return false;
    int32_t count = array_length(bytes);
    if (from == to || !memchr(bytes_of(bytes), (int)from, (size_t)count)) return give_ref(call, string);
    Object *changed = try_new_latin1(call.thread, bytes_of(bytes), count);
    if (!changed) return false;
    uint8_t *chars = bytes_of(object_load(changed, known_field.String_value));
    for (int32_t i = 0; i < count; i++) chars[i] = chars[i] == from ? (uint8_t)to : chars[i];
    return give_ref(call, changed);
}

// ---- StringBuilder. ----

// The builder's characters, if they are Latin-1.
ALWAYS_INLINE Object *builder_bytes(Object *builder) {
    bool latin1 = builder && FIELD_AT(uint8_t, builder, known_field.StringBuilder_coder) == CODER_LATIN1;
    return latin1 ? try_load(builder, known_field.StringBuilder_value) : NULL;
}

ALWAYS_INLINE int32_t *builder_count(Object *builder) {
    return &FIELD_AT(int32_t, builder, known_field.StringBuilder_count);
}

// Moves the characters to an array of the capacity that the JDK specifies. NULL if the allocation buffer has no room.
static Object *try_grow(Thread *thread, Object *builder, Object *bytes, int64_t needed) {
    int64_t capacity = MAX(needed, 2 * (int64_t)array_length(bytes) + 2);
    Object *grown = capacity <= INT32_MAX ? array_try_new(thread, class_primitive_array('B'), (int32_t)capacity) : NULL;
    if (!grown) return NULL;
    memcpy(bytes_of(grown), bytes_of(bytes), (size_t)array_length(bytes));
    object_store(builder, known_field.StringBuilder_value, grown);
    return grown;
}

// The count is read once and checked, since a program may misuse a builder from several threads.
ALWAYS_INLINE bool append_latin1(Call call, const uint8_t *chars, int32_t more) {
    Object *builder = argument(call, 0).ref, *bytes = builder_bytes(builder);
    int32_t count = bytes ? LOAD_RELAXED(builder_count(builder)) : 0;
    if (UNLIKELY(!array_has_range(bytes, count, more))) {
        bytes = array_has_range(bytes, 0, count) ? try_grow(call.thread, builder, bytes, (int64_t)count + more) : NULL;
        if (!bytes) return false;
    }
    memcpy(bytes_of(bytes) + count, chars, (size_t)more);
    *builder_count(builder) = count + more;
    return give_ref(call, builder);
}

INTRINSIC(append_char) {
    uint8_t latin1 = (uint8_t)argument(call, 1).i;
    return latin1 == argument(call, 1).i && append_latin1(call, &latin1, 1);
}

// The real method polls in a long copy.
INTRINSIC(append_string) {
    Object *bytes = latin1_bytes(argument(call, 1).ref);
    return bytes && array_length(bytes) <= PIECE_LENGTH && append_latin1(call, bytes_of(bytes), array_length(bytes));
}

INTRINSIC(builder_to_string) {
    Object *builder = argument(call, 0).ref, *bytes = builder_bytes(builder);
    int32_t count = bytes ? LOAD_RELAXED(builder_count(builder)) : 0;
    Object *string =
        count > 0 && array_has_range(bytes, 0, count) ? try_new_latin1(call.thread, bytes_of(bytes), count) : NULL;
    return string && give_ref(call, string);
}

// ---- Loops over byte arrays. ----

ALWAYS_INLINE bool give_position(Call call, Object *text, const uint8_t *found) {
    return give_int(call, found ? (int32_t)(found - bytes_of(text)) : -1);
}

// (text, character, from, end)
INTRINSIC(index_of_char, EFFECTS_READS) {
    Object *text = argument(call, 0).ref;
    int64_t wanted = argument(call, 1).i, from = argument(call, 2).i, count = argument(call, 3).i - from;
    return (uint64_t)wanted <= UINT8_MAX && array_has_range(text, from, count) &&
           give_position(call, text, memchr(bytes_of(text) + from, (int)wanted, (size_t)count));
}

INTRINSIC(index_of_utf16_char, EFFECTS_READS) {
    Object *text = argument(call, 0).ref;
    int64_t wanted = argument(call, 1).i, from = argument(call, 2).i, count = argument(call, 3).i - from;
    if ((uint64_t)wanted > UINT16_MAX || !array_has_range(text, 2 * from, 2 * count)) return false;
    int64_t at = (int64_t)loop_find_char((uint16_t *)array_elements(text) + from, (size_t)count, (uint16_t)wanted);
    return give_long(call, at < count ? from + at : -1);
}

// (text, character, from)
INTRINSIC(last_index_of_char, EFFECTS_READS) {
    Object *text = argument(call, 0).ref;
    int64_t wanted = argument(call, 1).i, count = text ? MIN(argument(call, 2).i + 1, array_length(text)) : -1;
    return (uint64_t)wanted <= UINT8_MAX && count >= 0 &&
           give_position(call, text, memrchr(bytes_of(text), (int)wanted, (size_t)count));
}

// (text, end, wanted, its length, from)
INTRINSIC(index_of_string, EFFECTS_READS) {
    Object *text = argument(call, 0).ref, *wanted = argument(call, 2).ref;
    int64_t from = argument(call, 4).i, count = argument(call, 1).i - from, size = argument(call, 3).i;
    return size > 0 && array_has_range(text, from, count) && array_has_range(wanted, 0, size) &&
           give_position(call, text, memmem(bytes_of(text) + from, (size_t)count, bytes_of(wanted), (size_t)size));
}

// How many bytes of (array, start, count) are ASCII before the first that is not; -1 for a bad range.
ALWAYS_INLINE int32_t ascii_prefix(Call call) {
    int64_t first = argument(call, 1).i, count = argument(call, 2).i;
    if (!array_has_range(argument(call, 0).ref, first, count)) return -1;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        size_t at = loop_find_negative((int8_t *)bytes_of(argument(call, 0).ref) + first + start, length);
        if (at < length) return (int32_t)(start + at);
    }
    return (int32_t)count;
}

INTRINSIC(count_positives, EFFECTS_READS, .polls = true) {
    int32_t length = ascii_prefix(call);
    return length >= 0 && give_int(call, length);
}

INTRINSIC(has_negatives, EFFECTS_READS, .polls = true) {
    int32_t length = ascii_prefix(call);
    return length >= 0 && give_int(call, length < argument(call, 2).i);
}

// Whether the array and the start that are these arguments have room for so many chars. It may be an array of bytes.
ALWAYS_INLINE bool has_chars(Call call, int array, int start, int64_t count) {
    Object *chars = argument(call, array).ref;
    int shift = chars ? 1 - object_shape(chars)->element_shift : 0;
    return array_has_range(chars, argument(call, start).i * (1 << shift), count * (1 << shift));
}

ALWAYS_INLINE uint16_t *chars_at(Call call, int array, int start) {
    return (uint16_t *)array_elements(argument(call, array).ref) + argument(call, start).i;
}

// This and the next take (from, its start, to, its start, count).
INTRINSIC(inflate, .polls = true) {
    int64_t count = argument(call, 4).i;
    if (!array_has_range(argument(call, 0).ref, argument(call, 1).i, count) || !has_chars(call, 2, 3, count))
        return false;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        loop_widen(chars_at(call, 2, 3) + start, bytes_of(argument(call, 0).ref) + argument(call, 1).i + start, length);
    }
    return true;
}

// Narrows chars to bytes if all are below `limit`. The JDKs differ in what they return otherwise, so the real method
// then starts over, and stores the same bytes again.
ALWAYS_INLINE bool narrow(Call call, unsigned limit) {
    int64_t count = argument(call, 4).i;
    if (!has_chars(call, 0, 1, count) || !array_has_range(argument(call, 2).ref, argument(call, 3).i, count) ||
        argument(call, 0).ref == argument(call, 2).ref)
        return false;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        uint8_t *to = bytes_of(argument(call, 2).ref) + argument(call, 3).i + start;
        if (!loop_narrow(to, chars_at(call, 0, 1) + start, length, limit)) return false;
    }
    return give_long(call, count);
}

INTRINSIC(compress, .polls = true) { return narrow(call, 0x100); }
INTRINSIC(encode_ascii, .polls = true) { return narrow(call, 0x80); }

// (UTF-16 bytes, start, end, chars, their start)
INTRINSIC(copy_utf16, .polls = true) {
    int64_t count = argument(call, 2).i - argument(call, 1).i;
    if (!has_chars(call, 0, 1, count) || !has_chars(call, 3, 4, count)) return false;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        memcpy(chars_at(call, 3, 4) + start, chars_at(call, 0, 1) + start, length * sizeof(uint16_t));
    }
    return true;
}

// (chars, start, count)
INTRINSIC(new_utf16, EFFECTS_READS) {
    int64_t count = argument(call, 2).i;
    bool fits = count <= PIECE_LENGTH && has_chars(call, 0, 1, count);
    Object *bytes = fits ? array_try_new(call.thread, class_primitive_array('B'), (int32_t)count * 2) : NULL;
    if (bytes) memcpy(bytes_of(bytes), chars_at(call, 0, 1), (size_t)count * 2);
    return bytes && give_ref(call, bytes);
}

ALWAYS_INLINE uint16_t *utf16_char(Call call) {
    Object *array = argument(call, 0).ref;
    int64_t index = argument(call, 1).i;
    return array_has_range(array, 2 * index, 2) ? (uint16_t *)array_elements(array) + index : NULL;
}

INTRINSIC(get_utf16_char, EFFECTS_READS) { return utf16_char(call) && give_int(call, *utf16_char(call)); }

INTRINSIC(put_utf16_char) {
    uint16_t *place = utf16_char(call);
    if (place) *place = (uint16_t)argument(call, 2).i;
    return place != NULL;
}

const IntrinsicRow string_intrinsics[] = {
    {"java/lang/String", "length", "()I", length},
    {"java/lang/String", "isEmpty", "()Z", is_empty},
    {"java/lang/String", "charAt", "(I)C", char_at},
    {"java/lang/String", "equals", "(Ljava/lang/Object;)Z", equals},
    {"java/lang/String", "hashCode", "()I", hash_code},
    {"java/lang/String", "compareTo", "(Ljava/lang/String;)I", compare_to},
    {"java/lang/String", "startsWith", "(Ljava/lang/String;)Z", starts_with},
    {"java/lang/String", "startsWith", "(Ljava/lang/String;I)Z", starts_with_from},
    {"java/lang/String", "substring", "(II)Ljava/lang/String;", substring},
    {"java/lang/String", "replace", "(CC)Ljava/lang/String;", replace_char},
    {"java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;", append_char},
    {"java/lang/StringBuilder", "append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;", append_string},
    {"java/lang/StringBuilder", "toString", "()Ljava/lang/String;", builder_to_string},
    {"java/lang/StringLatin1", "indexOfChar", "([BIII)I", index_of_char},
    {"java/lang/StringLatin1", "lastIndexOf", "([BII)I", last_index_of_char},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)I", index_of_string},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)V", inflate},
    {"java/lang/StringLatin1", "inflate", "([BI[BII)V", inflate},
    {"java/lang/StringUTF16", "indexOfChar", "([BIII)I", index_of_utf16_char},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)V", copy_utf16},
    {"java/lang/StringUTF16", "toBytes", "([CII)[B", new_utf16},
    {"java/lang/StringUTF16", "compress", "([BI[BII)I", compress},
    {"java/lang/StringUTF16", "compress", "([CI[BII)I", compress},
    {"java/lang/StringUTF16", "getChar", "([BI)C", get_utf16_char},
    {"java/lang/StringUTF16", "putChar", "([BII)V", put_utf16_char},
    {"java/lang/StringCoding", "countPositives", "([BII)I", count_positives},
    {"java/lang/StringCoding", "hasNegatives", "([BII)Z", has_negatives},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", encode_ascii},
    {0},
};
