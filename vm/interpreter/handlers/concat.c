// The intrinsic for string concatenation. One pass over the recipe finds the length and the coder of the result, and a
// second fills its array. That one runs backwards, because division yields a number's digits from the last.
#include "vm/invoke/concat.h"

#include "vm/interpreter/intrinsic.h"
#include "vm/objects/strings.h"

typedef struct {
    const void *chars;
    size_t length;
    Coder coder;
} Chars;

#define ASCII(literal) ((Chars){literal, sizeof(literal) - 1, CODER_LATIN1})

ALWAYS_INLINE Chars chars_of_text(const ConcatPiece *piece) {
    return (Chars){piece->chars, (size_t)piece->length, piece->coder};
}

ALWAYS_INLINE Chars chars_of_boolean(Slot value) { return value.i ? ASCII("true") : ASCII("false"); }

ALWAYS_INLINE Chars chars_of_string(Object *string) {
    if (!string) return ASCII("null");
    Object *bytes = string_bytes(string);
    Coder coder = string_coder(string);
    return (Chars){array_elements(bytes), (size_t)array_length(bytes) >> coder, coder};
}

ALWAYS_INLINE uint64_t magnitude(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

// No magnitude passes 2^63, so the limit stops at 10^19, which still fits.
ALWAYS_INLINE size_t decimal_length(int64_t value) {
    size_t length = value < 0 ? 2 : 1;
    for (uint64_t limit = 10; magnitude(value) >= limit; limit *= 10) length++;
    return length;
}

// ---- Each of these writes in front of `end`, and returns where it began. `coder` is a constant. ----

ALWAYS_INLINE uint8_t *prepend_char(uint8_t *end, Coder coder, uint16_t character) {
    uint8_t *start = end - (1 << coder);
    if (coder == CODER_LATIN1)
        *start = (uint8_t)character;
    else
        *(uint16_t *)start = character;
    return start;
}

ALWAYS_INLINE uint8_t *prepend_decimal(uint8_t *end, Coder coder, int64_t value) {
    uint64_t rest = magnitude(value);
    do {
        end = prepend_char(end, coder, (uint16_t)('0' + rest % 10));
        rest /= 10;
    } while (rest);
    return value < 0 ? prepend_char(end, coder, '-') : end;
}

ALWAYS_INLINE uint8_t *prepend_chars(uint8_t *end, Coder coder, Chars source) {
    uint8_t *start = end - (source.length << coder);
    if (coder == CODER_LATIN1 || source.coder == CODER_UTF16)
        return memcpy(start, source.chars, source.length << coder);
    for (size_t i = 0; i < source.length; i++) ((uint16_t *)start)[i] = ((const uint8_t *)source.chars)[i];
    return start;
}

ALWAYS_INLINE void fill(Call call, const ConcatRecipe *recipe, Object *bytes, Coder coder) {
    uint8_t *end = (uint8_t *)array_elements(bytes) + array_length(bytes);
    for (const ConcatPiece *piece = recipe->pieces + recipe->count; piece > recipe->pieces;) {
        piece--;
        if (!piece->type) {
            end = prepend_chars(end, coder, chars_of_text(piece));
            continue;
        }
        Slot value = argument(call, piece->slot);
        if (piece->type == 'J')
            end = prepend_decimal(end, coder, value.i);
        else if (piece->type == 'C')
            end = prepend_char(end, coder, (uint16_t)value.i);
        else
            end = prepend_chars(end, coder, piece->type == 'L' ? chars_of_string(value.ref) : chars_of_boolean(value));
    }
}

// Adds a piece's length and coder to `total`. It fails for an object whose toString would have to run.
ALWAYS_INLINE bool measure(Call call, const ConcatPiece *piece, Chars *total) {
    Chars chars = chars_of_text(piece);
    if (piece->type) {
        Slot value = argument(call, piece->slot);
        if (piece->type == 'J')
            chars.length = decimal_length(value.i);
        else if (piece->type == 'C')
            chars = (Chars){.length = 1, .coder = (uint16_t)value.i > UINT8_MAX ? CODER_UTF16 : CODER_LATIN1};
        else if (piece->type == 'Z')
            chars = chars_of_boolean(value);
        else if (!value.ref || object_class(value.ref) == known_class.String)
            chars = chars_of_string(value.ref);
        else
            return false;
    }
    total->length += chars.length;
    total->coder |= chars.coder;
    return true;
}

// NULL if the bytecode has to do it.
static NOINLINE Object *try_concatenate(Instruction *ip, Slot *slots, Thread *thread, const ConcatRecipe *recipe) {
    Call call = {.ip = ip, .slots = slots, .thread = thread};
    Chars total = {0};
    for (size_t i = 0; i < recipe->count; i++) {
        if (!measure(call, &recipe->pieces[i], &total)) return NULL;
    }
    size_t size = total.length << total.coder;
    Object *bytes = size <= INT32_MAX ? array_try_new(thread, recipe->byte_array, (int32_t)size) : NULL;
    Object *string = bytes ? object_try_new(thread, known_class.String) : NULL;
    if (!string) return NULL;

    if (total.coder == CODER_LATIN1)
        fill(call, recipe, bytes, CODER_LATIN1);
    else
        fill(call, recipe, bytes, CODER_UTF16);
    FIELD_AT(uint8_t, string, known_field.String_coder) = (uint8_t)total.coder;
    object_store(string, known_field.String_value, bytes);
    return string;
}

INTRINSIC(concatenate, EFFECTS_READS) {
    Object *string = try_concatenate(call.ip, call.slots, call.thread, called_method(call)->intrinsic_data);
    return string && give_ref(call, string);
}

const Intrinsic *const concat_intrinsic = concatenate;
