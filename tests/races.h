// The races variant puts this before each file of handlers or intrinsics. Those are compiled without ThreadSanitizer,
// which would turn their jumps into calls and report the Java program's own races. It must still learn of the order
// that their atomic operations make: of each reference that is stored and loaded, each monitor, and Unsafe's updates.
#pragma once

#define __SANITIZE_THREAD__ 1

#include "support/races.h"
#include "vm/types.h"

// To report the load of each instruction's handler would take too long. slow_path_run makes up for it.
#define __atomic_load_n(address, order)                                                               \
    ({                                                                                                \
        __auto_type source_ = (address);                                                              \
        __auto_type loaded_ = __atomic_load_n(source_, order);                                        \
        if ((order) != __ATOMIC_RELAXED && !__builtin_types_compatible_p(typeof(loaded_), Handler *)) \
            RACES_ACQUIRE(source_);                                                                   \
        loaded_;                                                                                      \
    })

#define __atomic_store_n(address, value, order)                  \
    ({                                                           \
        __auto_type target_ = (address);                         \
        if ((order) != __ATOMIC_RELAXED) RACES_RELEASE(target_); \
        __atomic_store_n(target_, value, order);                 \
    })

#define RACES_UPDATE(operation, address, ...)                  \
    ({                                                         \
        __auto_type place_ = (address);                        \
        RACES_RELEASE(place_);                                 \
        __auto_type outcome_ = operation(place_, __VA_ARGS__); \
        RACES_ACQUIRE(place_);                                 \
        outcome_;                                              \
    })

#define __atomic_compare_exchange_n(...) RACES_UPDATE(__atomic_compare_exchange_n, __VA_ARGS__)
#define __atomic_exchange_n(...) RACES_UPDATE(__atomic_exchange_n, __VA_ARGS__)
#define __atomic_fetch_add(...) RACES_UPDATE(__atomic_fetch_add, __VA_ARGS__)
#define __sync_bool_compare_and_swap(...) RACES_UPDATE(__sync_bool_compare_and_swap, __VA_ARGS__)
#define __sync_val_compare_and_swap(...) RACES_UPDATE(__sync_val_compare_and_swap, __VA_ARGS__)
