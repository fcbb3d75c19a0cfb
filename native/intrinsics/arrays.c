// Copying, filling, comparing and hashing arrays.
#include "native/intrinsics/intrinsics.h"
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

#define DEFINE_FILL(name, Type)                                                                                        \
    INTRINSIC(fill_##name) {                                                                                           \
        if (!argument(call, 0).ref) return false;                                                                      \
        size_t count = (size_t)array_length(argument(call, 0).ref);                                                    \
        FOR_EACH_PIECE_OF(call, start, length, count) {                                                                \
            Type value = (Type)argument(call, 1).i, *elements = (Type *)array_elements(argument(call, 0).ref) + start; \
            for (size_t i = 0; i < length; i++) elements[i] = value;                                                   \
        }                                                                                                              \
        return true;                                                                                                   \
    }

DEFINE_FILL(bytes, uint8_t)
DEFINE_FILL(shorts, uint16_t)
DEFINE_FILL(words, uint32_t)
DEFINE_FILL(longs, uint64_t)

// ArraysSupport.vectorizedMismatch: the index of the first elements that differ, or ~0 for "none, and none unchecked".
GUARDED_INTRINSIC(mismatch, !argument(call, 0).ref || !argument(call, 3).ref) {
    size_t shift = (size_t)argument(call, 7).i, size = (size_t)argument(call, 6).i << shift;
    FOR_EACH_PIECE_OF(call, start, length, size) {
        const char *a = (const char *)((intptr_t)argument(call, 0).ref + argument(call, 1).i) + start;
        const char *b = (const char *)((intptr_t)argument(call, 3).ref + argument(call, 4).i) + start;
        size_t at = 0;
        while (at + 8 <= length && memcmp(a + at, b + at, 8) == 0) at += 8;
        while (at < length && a[at] == b[at]) at++;
        if (at < length) return give_int(call, (int32_t)((start + at) >> shift));
    }
    return give_int(call, ~0);
}

#define HASH_ELEMENTS(Type)                                                                                        \
    for (const Type *at = (const Type *)array_elements(array) + first + start, *end = at + length; at < end; at++) \
    hash = 31 * hash + (int32_t)*at

// ArraysSupport.vectorizedHashCode, whose callers have checked the range. Its types are those of newarray.
INTRINSIC(hash_elements, EFFECTS_READS) {
    enum { UNSIGNED_BYTES = 4, CHARS = 5, BYTES = 8, SHORTS = 9, INTS = 10 };
    int64_t first = argument(call, 1).i, count = argument(call, 2).i;
    int32_t hash = (int32_t)argument(call, 3).i;
    if (!array_has_range(argument(call, 0).ref, first, count)) return false;
    FOR_EACH_PIECE_OF(call, start, length, count) {
        Object *array = argument(call, 0).ref;
        switch (argument(call, 4).i) {
        case UNSIGNED_BYTES: HASH_ELEMENTS(uint8_t); break;
        case CHARS: HASH_ELEMENTS(uint16_t); break;
        case BYTES: HASH_ELEMENTS(int8_t); break;
        case SHORTS: HASH_ELEMENTS(int16_t); break;
        case INTS: HASH_ELEMENTS(int32_t); break;
        default: return false;
        }
    }
    return give_int(call, hash);
}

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
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", NULL, mismatch},
    {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", NULL, hash_elements},
    {0},
};
