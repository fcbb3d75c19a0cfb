// The count of platform threads. A virtual thread has an OS thread too, but the management beans do not show it.
#pragma once

#include "vm/threads/thread.h"

typedef struct {
    int32_t live, daemons, peak;
    int64_t started;
} Census;

// None of these reaches a safepoint. A thread is counted while its java.lang.Thread is complete and alive.
bool object_is_virtual_thread(const Object *object);
void census_add(Thread *thread);
void census_remove(Thread *thread);

Census census_read(void);
void census_reset_peak(void);
