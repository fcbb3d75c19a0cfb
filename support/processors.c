#include "support/processors.h"

#include <sched.h>
#include <unistd.h>

#include "support/container.h"

uint64_t processors_declared;

static int allowed_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    // The machine has more processors than a cpu_set_t has bits.
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned processors_available(void) {
    if (processors_declared) return (unsigned)processors_declared;
    size_t allowed = (size_t)allowed_processors(), quota = container_processors();
    return (unsigned)MIN(allowed, quota);
}
