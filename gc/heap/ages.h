// An object's age is the number of young collections that it has survived. At the tenuring threshold it is promoted.
// The threshold adapts, so that the survivor space is filled only to -XX:TargetSurvivorRatio. (Ungar and Jackson,
// "Tenuring Policies for Generation-Based Storage Reclamation", 1988.)
#pragma once

#include "gc/collector.h"

enum { AGE_COUNT = 1 << HEADER_AGE_BITS, AGE_OLDEST = AGE_COUNT - 1 };

typedef struct AgeTable {
    size_t bytes[AGE_COUNT]; // What the survivor space holds of each age.
    size_t desired_size;
    unsigned threshold, max_threshold;
    bool is_fixed; // The threshold does not adapt, and there is no desired size.
} AgeTable;

ALWAYS_INLINE unsigned header_age(uint64_t header) { return (header >> HEADER_AGE_SHIFT) & AGE_OLDEST; }

ALWAYS_INLINE uint64_t header_aged(uint64_t header) {
    return header_age(header) == AGE_OLDEST ? header : header + ((uint64_t)1 << HEADER_AGE_SHIFT);
}

// The new threshold is the first age at which the survivors, counted from the youngest, exceed the desired size.
static inline void ages_choose_threshold(AgeTable *ages, size_t survivor_capacity) {
    ages->desired_size = survivor_capacity * gc_options.target_survivor_ratio / 100;
    unsigned age = 1;
    for (size_t total = 0; age < AGE_COUNT; age++) {
        total += ages->bytes[age];
        if (total > ages->desired_size) break;
    }
    ages->threshold = MIN(age, ages->max_threshold);
}
