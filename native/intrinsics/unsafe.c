// The loads, stores and atomic updates of jdk.internal.misc.Unsafe, on which java.util.concurrent, var handles and
// buffers stand. They exist only as intrinsics, so they decline only after a fault, and do not look at the receiver.
//
// Each names its place by a base object and an offset; with a null base, the offset is an address. On this processor
// (see support/cpu.h) every load acquires and every store releases, aligned or not, so all of Java's access modes come
// down to one load and two stores.
#include "native/intrinsics/intrinsics.h"
#include "native/mapped_fault.h"
#include "native/referent.h"
#include "support/cpu.h"

// The slots of the arguments.
enum { BASE = 1, OFFSET = 2, VALUE = 4 };

ALWAYS_INLINE void *place_at(Call call, int base) {
    return (void *)((intptr_t)argument(call, base).ref + argument(call, base + 1).i);
}

ALWAYS_INLINE void *place(Call call) { return place_at(call, BASE); }

#define ACCESS(name) GUARDED_INTRINSIC(name, !argument(call, BASE).ref)

// ---- Primitives. A float or a double moves as its bits, which is how it lies in a slot. ----

#define DEFINE_STORES(name, Type)                                                               \
    ACCESS(put_##name) {                                                                        \
        STORE_RELEASE((Type *)place(call), (Type)argument(call, VALUE).i);                      \
        return true;                                                                            \
    }                                                                                           \
    ACCESS(put_volatile_##name) {                                                               \
        __atomic_store_n((Type *)place(call), (Type)argument(call, VALUE).i, __ATOMIC_SEQ_CST); \
        return true;                                                                            \
    }

#define DEFINE_ACCESSES(name, Type)                                                   \
    ACCESS(get_##name) { return give_long(call, LOAD_ACQUIRE((Type *)place(call))); } \
    DEFINE_STORES(name, Type)

DEFINE_ACCESSES(byte, int8_t)
DEFINE_ACCESSES(char, uint16_t)
DEFINE_ACCESSES(short, int16_t)
DEFINE_ACCESSES(int, int32_t)
DEFINE_ACCESSES(long, int64_t)
DEFINE_ACCESSES(float, uint32_t)
DEFINE_ACCESSES(double, int64_t)
DEFINE_STORES(boolean, uint8_t)

ACCESS(get_boolean) { return give_int(call, LOAD_ACQUIRE((uint8_t *)place(call)) != 0); }

#define DEFINE_UPDATES(name, Type, value_slots)                                                               \
    ACCESS(compare_and_set_##name) {                                                                          \
        Type expected = (Type)argument(call, VALUE).i, value = (Type)argument(call, VALUE + (value_slots)).i; \
        return give_int(call, __sync_bool_compare_and_swap((Type *)place(call), expected, value));            \
    }                                                                                                         \
    ACCESS(compare_and_exchange_##name) {                                                                     \
        Type expected = (Type)argument(call, VALUE).i, value = (Type)argument(call, VALUE + (value_slots)).i; \
        return give_long(call, __sync_val_compare_and_swap((Type *)place(call), expected, value));            \
    }                                                                                                         \
    ACCESS(get_and_set_##name) {                                                                              \
        Type value = (Type)argument(call, VALUE).i;                                                           \
        return give_long(call, __atomic_exchange_n((Type *)place(call), value, __ATOMIC_SEQ_CST));            \
    }                                                                                                         \
    ACCESS(get_and_add_##name) {                                                                              \
        Type value = (Type)argument(call, VALUE).i;                                                           \
        return give_long(call, __atomic_fetch_add((Type *)place(call), value, __ATOMIC_SEQ_CST));             \
    }

DEFINE_UPDATES(int, int32_t, 1)
DEFINE_UPDATES(long, int64_t, 2)

// ---- References, with the collector's barriers. ----

INTRINSIC(get_reference) {
    return give_ref(call, load_field_or_referent(argument(call, BASE).ref, (size_t)argument(call, OFFSET).i));
}

INTRINSIC(put_reference) {
    access_store(place(call), argument(call, VALUE).ref);
    return true;
}

INTRINSIC(put_volatile_reference) {
    access_store(place(call), argument(call, VALUE).ref);
    cpu_full_fence();
    return true;
}

ALWAYS_INLINE Object *exchange_reference(Call call) {
    return access_compare_and_exchange(place(call), argument(call, VALUE).ref, argument(call, VALUE + 1).ref);
}

INTRINSIC(compare_and_set_reference) { return give_int(call, exchange_reference(call) == argument(call, VALUE).ref); }
INTRINSIC(compare_and_exchange_reference) { return give_ref(call, exchange_reference(call)); }

INTRINSIC(get_and_set_reference) {
    for (;;) {
        Object *earlier = access_load(place(call));
        if (access_compare_and_exchange(place(call), earlier, argument(call, VALUE).ref) == earlier)
            return give_ref(call, earlier);
    }
}

// ---- Fences and blocks of memory. ----

INTRINSIC(full_fence) {
    cpu_full_fence();
    return true;
}

INTRINSIC(ordering_fence) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return true;
}

ACCESS(set_memory) {
    enum { SIZE = 4, FILL = 6 };
    FOR_EACH_PIECE_OF(call, start, length, argument(call, SIZE).i) {
        memset((char *)place(call) + start, (int)argument(call, FILL).i, length);
    }
    return true;
}

enum { DESTINATION_BASE = 4, COPY_SIZE = 7, ELEMENT_SIZE = 9 };

#define COPY(name) GUARDED_INTRINSIC(name, !argument(call, BASE).ref || !argument(call, DESTINATION_BASE).ref)

// Each element is stored once, already swapped, so that no other thread sees it the wrong way round.
ALWAYS_INLINE void move_swapped(char *to, const char *from, size_t size, size_t element_size, bool downwards) {
    for (size_t done = 0; done < size; done += element_size) {
        size_t at = piece_start(done, element_size, size, downwards);
        switch (element_size) {
        case 2: *(uint16_t *)(to + at) = __builtin_bswap16(*(const uint16_t *)(from + at)); break;
        case 4: *(uint32_t *)(to + at) = __builtin_bswap32(*(const uint32_t *)(from + at)); break;
        default: *(uint64_t *)(to + at) = __builtin_bswap64(*(const uint64_t *)(from + at));
        }
    }
}

// Ranges that overlap lie in one object, or both outside the heap, so a collection cannot change their order.
ALWAYS_INLINE bool copy_in_pieces(Call call, bool swaps) {
    size_t size = (size_t)argument(call, COPY_SIZE).i;
    bool downwards = (uintptr_t)place_at(call, DESTINATION_BASE) - (uintptr_t)place(call) < size;
    FOR_EACH_PIECE_OF(call, done, length, size) {
        size_t start = piece_start(done, length, size, downwards);
        char *to = (char *)place_at(call, DESTINATION_BASE) + start, *from = (char *)place(call) + start;
        if (swaps)
            move_swapped(to, from, length, (size_t)argument(call, ELEMENT_SIZE).i, downwards);
        else
            memmove(to, from, length);
    }
    return true;
}

COPY(copy_memory) { return copy_in_pieces(call, false); }
COPY(copy_swap_memory) { return copy_in_pieces(call, true); }

// clang-format off
#define OBJECT "Ljava/lang/Object;"
#define UNSAFE "jdk/internal/misc/Unsafe"

// A method that takes a base and an offset, and then `values`.
#define ROW(name, values, result, handler) {UNSAFE, name, "(" OBJECT "J" values ")" result, handler}

#define ACCESS_ROWS(Name, type, name) \
    ROW("get" Name, "", type, get_##name), \
    ROW("get" Name "Opaque", "", type, get_##name), \
    ROW("get" Name "Acquire", "", type, get_##name), \
    ROW("get" Name "Volatile", "", type, get_##name), \
    ROW("put" Name, type, "V", put_##name), \
    ROW("put" Name "Opaque", type, "V", put_##name), \
    ROW("put" Name "Release", type, "V", put_##name), \
    ROW("put" Name "Volatile", type, "V", put_volatile_##name)

#define UNALIGNED_ROWS(Name, type, name) \
    ROW("get" Name "Unaligned", "", type, get_##name), \
    ROW("put" Name "Unaligned", type, "V", put_##name)

#define UPDATE_ROWS(Name, type, name) \
    ROW("compareAndSet" Name, type type, "Z", compare_and_set_##name), \
    ROW("weakCompareAndSet" Name, type type, "Z", compare_and_set_##name), \
    ROW("compareAndExchange" Name, type type, type, compare_and_exchange_##name), \
    ROW("getAndSet" Name, type, type, get_and_set_##name)

const IntrinsicRow unsafe_intrinsics[] = {
    ACCESS_ROWS("Boolean", "Z", boolean),
    ACCESS_ROWS("Byte", "B", byte),
    ACCESS_ROWS("Char", "C", char),
    ACCESS_ROWS("Short", "S", short),
    ACCESS_ROWS("Int", "I", int),
    ACCESS_ROWS("Long", "J", long),
    ACCESS_ROWS("Float", "F", float),
    ACCESS_ROWS("Double", "D", double),
    ACCESS_ROWS("Reference", OBJECT, reference),
    UNALIGNED_ROWS("Char", "C", char),
    UNALIGNED_ROWS("Short", "S", short),
    UNALIGNED_ROWS("Int", "I", int),
    UNALIGNED_ROWS("Long", "J", long),
    UPDATE_ROWS("Int", "I", int),
    UPDATE_ROWS("Long", "J", long),
    UPDATE_ROWS("Reference", OBJECT, reference),
    ROW("getAndAddInt", "I", "I", get_and_add_int),
    ROW("getAndAddLong", "J", "J", get_and_add_long),
    ROW("setMemory0", "JB", "V", set_memory),
    ROW("copyMemory0", OBJECT "JJ", "V", copy_memory),
    ROW("copySwapMemory0", OBJECT "JJJ", "V", copy_swap_memory),
    {UNSAFE, "fullFence", "()V", full_fence},
    {UNSAFE, "loadFence", "()V", ordering_fence},
    {UNSAFE, "storeFence", "()V", ordering_fence},
    {UNSAFE, "storeStoreFence", "()V", ordering_fence},
    {0},
};
// clang-format on
