// Copying, filling, comparing and hashing arrays.
#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/loops.h"
#include "native/mapped_fault.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

// The general function checks each element's type where the arrays' types leave a doubt, and polls in a long copy.
INTRINSIC(copy) {
    Object *from = argument(call, 0).ref, *to = argument(call, 2).ref;
    int64_t from_start = argument(call, 1).i, to_start = argument(call, 3).i, count = argument(call, 4).i;
    if (!from || !to || count > PIECE_LENGTH || !class_is_array(object_class(to))) return false;
    Class *class = object_class(from);
    if (class != object_class(to) && !class_is_subtype(class, object_class(to))) return false;
    if (!array_has_range(from, from_start, count) || !array_has_range(to, to_start, count)) return false;
    array_copy_piece(to, (size_t)to_start, from, (size_t)from_start, (size_t)count);
    return true;
}

INTRINSIC(new_array, EFFECTS_READS) {
    Object *mirror = argument(call, 0).ref;
    int32_t length = (int32_t)argument(call, 1).i;
    const Class *class =
        mirror ? LOAD_ACQUIRE(&FIELD_AT(Class *, mirror, known_field.Class_vmClass)->array_class) : NULL;
    Object *array = class && length >= 0 ? array_try_new(call.thread, class, length) : NULL;
    return array && give_ref(call, array);
}

INTRINSIC(get_length, EFFECTS_READS) {
    Object *array = argument(call, 0).ref;
    return array && class_is_array(object_class(array)) && give_int(call, array_length(array));
}

#define DEFINE_FILL(name, Type)                                                                               \
    INTRINSIC(fill_##name, .polls = true) {                                                                   \
        if (!argument(call, 0).ref) return false;                                                             \
        size_t count = (size_t)array_length(argument(call, 0).ref);                                           \
        FOR_EACH_PIECE_OF(call, start, length, count) {                                                       \
            loop_fill_##name(array_element(argument(call, 0).ref, start), length, (Type)argument(call, 1).i); \
        }                                                                                                     \
        return true;                                                                                          \
    }

LOOP_FILLED_TYPES(DEFINE_FILL)

// ArraysSupport.vectorizedMismatch: the index of the first elements that differ, or ~0 for "none, and none unchecked".
GUARDED_INTRINSIC(mismatch, !argument(call, 0).ref || !argument(call, 3).ref, .polls = true) {
    size_t shift = (size_t)argument(call, 7).i, size = (size_t)argument(call, 6).i << shift;
    FOR_EACH_PIECE_OF(call, start, length, size) {
        const char *a = (const char *)((intptr_t)argument(call, 0).ref + argument(call, 1).i) + start;
        const char *b = (const char *)((intptr_t)argument(call, 3).ref + argument(call, 4).i) + start;
        size_t at = loop_find_difference(a, b, length);
        if (at < length) return give_int(call, (int32_t)((start + at) >> shift));
    }
    return give_int(call, ~0);
}

// The numbers of newarray. Latin-1 and UTF-16 strings count as arrays of booleans and of chars.
typedef enum { LATIN1 = 4, CHARS = 5, BYTES = 8, SHORTS = 9, INTS = 10 } ElementType;

// The array is the first argument.
ALWAYS_INLINE bool give_hash(Call call, int64_t first, int64_t count, int32_t hash, ElementType type) {
    FOR_EACH_PIECE_OF(call, start, length, count) {
        void *elements = array_elements(argument(call, 0).ref);
        size_t at = (size_t)first + start;
        switch (type) {
        case LATIN1: hash = loop_hash_latin1(hash, (uint8_t *)elements + at, length); break;
        case CHARS: hash = loop_hash_chars(hash, (uint16_t *)elements + at, length); break;
        case BYTES: hash = loop_hash_bytes(hash, (int8_t *)elements + at, length); break;
        case SHORTS: hash = loop_hash_shorts(hash, (int16_t *)elements + at, length); break;
        case INTS: hash = loop_hash_ints(hash, (int32_t *)elements + at, length); break;
        default: return false;
        }
    }
    return give_int(call, hash);
}

// ArraysSupport.vectorizedHashCode, whose callers have checked the range.
INTRINSIC(hash_elements, EFFECTS_READS, .polls = true) {
    int64_t first = argument(call, 1).i, count = argument(call, 2).i;
    return array_has_range(argument(call, 0).ref, first, count) &&
           give_hash(call, first, count, (int32_t)argument(call, 3).i, (ElementType)argument(call, 4).i);
}

// Arrays.hashCode, which on JDK 17 has loops of its own.
#define DEFINE_HASH(name, type)                                                              \
    INTRINSIC(name, EFFECTS_READS, .polls = true) {                                          \
        Object *array = argument(call, 0).ref;                                               \
        return array ? give_hash(call, 0, array_length(array), 1, type) : give_int(call, 0); \
    }

DEFINE_HASH(hash_bytes, BYTES)
DEFINE_HASH(hash_chars, CHARS)
DEFINE_HASH(hash_ints, INTS)

const IntrinsicRow array_intrinsics[] = {
    {"java/lang/System", "arraycopy", NULL, copy},
    {"java/lang/reflect/Array", "newInstance", "(Ljava/lang/Class;I)Ljava/lang/Object;", new_array},
    {"java/lang/reflect/Array", "getLength", NULL, get_length},
    {"java/util/Arrays", "fill", "([ZZ)V", fill_bytes},
    {"java/util/Arrays", "fill", "([BB)V", fill_bytes},
    {"java/util/Arrays", "fill", "([CC)V", fill_shorts},
    {"java/util/Arrays", "fill", "([SS)V", fill_shorts},
    {"java/util/Arrays", "fill", "([II)V", fill_words},
    {"java/util/Arrays", "fill", "([FF)V", fill_words},
    {"java/util/Arrays", "fill", "([JJ)V", fill_longs},
    {"java/util/Arrays", "fill", "([DD)V", fill_longs},
    {"java/util/Arrays", "hashCode", "([B)I", hash_bytes},
    {"java/util/Arrays", "hashCode", "([C)I", hash_chars},
    {"java/util/Arrays", "hashCode", "([I)I", hash_ints},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", NULL, mismatch},
    {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", NULL, hash_elements},
    {0},
};
