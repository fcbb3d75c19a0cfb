// The clock that policies go by. Mostly it is the monotonic one. But no two runs take the same time, so under
// -XX:+Repeatable it is a model, which only work moves on: the program's allocating, and the collector's copying.
#pragma once

#include "support/base.h"

// In nanoseconds.
int64_t policy_clock(void);

// The model's prices, which are roughly those of a desktop processor.
enum { MODEL_PAUSE_TIME = 100 * 1000 };
static inline int64_t model_allocation_time(size_t bytes) { return (int64_t)bytes; }
static inline int64_t model_copy_time(size_t bytes) { return (int64_t)bytes; }
static inline int64_t model_card_time(size_t cards) { return (int64_t)cards * 100; }

// Moves the model on. It does nothing to the real clock.
void policy_clock_spend(int64_t nanos);
