// A parker lets one thread sleep until another gives it a permit. Permits do not add up.
#pragma once

#include <pthread.h>

#include "support/base.h"

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool permit;
} Parker;

#define NO_DEADLINE INT64_MAX

void parker_initialize(Parker *parker);

// Takes the permit, waiting for it until `deadline` on the monotonic clock. Returns false if the deadline passed.
bool parker_park(Parker *parker, int64_t deadline);
void parker_unpark(Parker *parker);

// The deadline that lies `nanos` ahead, or else the clock's last instant: such a wait still counts as timed.
int64_t deadline_after(int64_t nanos);
