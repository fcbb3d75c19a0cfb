#include "gc/schedule/policy_clock.h"

#include "gc/collector.h"
#include "support/clock.h"

static int64_t model_time = 1; // To some policies, 0 means never.

int64_t policy_clock(void) { return gc_options.is_repeatable ? LOAD_RELAXED(&model_time) : clock_monotonic(); }

void policy_clock_spend(int64_t nanos) {
    if (gc_options.is_repeatable) __atomic_add_fetch(&model_time, nanos, __ATOMIC_RELAXED);
}
