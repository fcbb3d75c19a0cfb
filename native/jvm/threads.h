// What java.lang.Thread's natives share with other native methods.
#pragma once

#include "support/clock.h"
#include "vm/threads/parker.h"
#include "vm/types.h"

// `millis` is not negative.
static inline int64_t deadline_after_millis(int64_t millis) {
    assert(millis >= 0);
    return deadline_after(MIN(millis, INT64_MAX / NANOS_PER_MILLI) * NANOS_PER_MILLI);
}
