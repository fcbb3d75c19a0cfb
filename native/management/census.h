// The counts of threads and classes that the beans give. They are kept as those come and go, so that reading them need
// not stop the world. Only platform threads count.
#pragma once

#include "vm/types.h"

typedef struct {
    int32_t live, daemons, peak;
    int64_t started;
    int64_t classes_loaded, classes_unloaded; // Arrays and primitives do not count.
} Census;

// Precedes vm_create. From then on each live platform thread also has its `platform_id`.
void census_attach(void);

Census census_read(void);
void census_reset_peak(void);

// What all threads have allocated, those that have ended too.
int64_t census_allocated_bytes(Thread *thread);
