// Reading and writing a direct byte buffer, which the JDK does through seven nested calls. Mapped files, the module
// image among them, are read this way.
#include "native/intrinsics/intrinsics.h"
#include "native/mapped_fault.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

#define BUFFER_FIELD(Type, field) FIELD_AT(Type, argument(call, 0).ref, known_field.field)

// NULL if the bytes are out of bounds, or belong to a memory segment, which may be closed or another thread's.
ALWAYS_INLINE char *place_in_buffer(Call call, int64_t index, int64_t size) {
    Object *buffer = argument(call, 0).ref;
    if (!buffer || index < 0 || index + size > BUFFER_FIELD(int32_t, Buffer_limit)) return NULL;
    return object_load(buffer, known_field.Buffer_segment) ? NULL : BUFFER_FIELD(char *, Buffer_address) + index;
}

// Turns the low `size` bytes from the processor's order into the buffer's, or back.
ALWAYS_INLINE uint64_t reorder(Call call, uint64_t bits, int64_t size) {
    return BUFFER_FIELD(bool, ByteBuffer_bigEndian) ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

// An access that is given no index takes the buffer's position, and moves that on.
#define DEFINE_ACCESS(name, Type, is_relative, access)                                                     \
    GUARDED_INTRINSIC(name, true) {                                                                        \
        Object *buffer = argument(call, 0).ref;                                                            \
        int64_t size = sizeof(Type), index = argument(call, 1).i;                                          \
        if ((is_relative) && buffer) index = BUFFER_FIELD(int32_t, Buffer_position);                       \
        volatile Type *place = (Type *)place_in_buffer(call, index, size);                                 \
        if (!place) return false;                                                                          \
        access;                                                                                            \
        if (is_relative) FIELD_AT(int32_t, buffer, known_field.Buffer_position) = (int32_t)(index + size); \
        return true;                                                                                       \
    }

#define GET(Type) give_long(call, (Type)reorder(call, (uint64_t)*place, size))
#define PUT(Type, slot) *place = (Type)reorder(call, (uint64_t)argument(call, slot).i, size), give_ref(call, buffer)

#define DEFINE_ACCESSES(name, Type)                         \
    DEFINE_ACCESS(get_at_##name, Type, false, GET(Type))    \
    DEFINE_ACCESS(get_next_##name, Type, true, GET(Type))   \
    DEFINE_ACCESS(put_at_##name, Type, false, PUT(Type, 2)) \
    DEFINE_ACCESS(put_next_##name, Type, true, PUT(Type, 1))

DEFINE_ACCESSES(byte, int8_t)
DEFINE_ACCESSES(short, int16_t)
DEFINE_ACCESSES(int, int32_t)
DEFINE_ACCESSES(long, int64_t)

// clang-format off
#define ROWS(Name, type, name) \
    {"java/nio/DirectByteBuffer", "get" Name, "(I)" type, get_at_##name}, \
    {"java/nio/DirectByteBuffer", "get" Name, "()" type, get_next_##name}, \
    {"java/nio/DirectByteBuffer", "put" Name, "(I" type ")Ljava/nio/ByteBuffer;", put_at_##name}, \
    {"java/nio/DirectByteBuffer", "put" Name, "(" type ")Ljava/nio/ByteBuffer;", put_next_##name}

const IntrinsicRow buffer_intrinsics[] = {
    ROWS("", "B", byte),
    ROWS("Short", "S", short),
    ROWS("Int", "I", int),
    ROWS("Long", "J", long),
    {0},
};
// clang-format on
