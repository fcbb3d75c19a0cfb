#include "support/processors.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

uint64_t processors_declared;

static int allowed_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    // The machine has more processors than a cpu_set_t has bits.
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// A container may use `quota` microseconds of processor time in each `period`.
static long container_processors = INT32_MAX;

static void read_container_quota(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file) return;
    char line[64] = "", *rest = line;
    long quota = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0; // "max" reads as 0.
    long period = strtol(rest, NULL, 10);
    if (quota > 0 && period > 0) container_processors = (quota + period - 1) / period;
    fclose(file);
}

unsigned processors_available(void) {
    if (processors_declared) return (unsigned)processors_declared;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_container_quota);
    int allowed = allowed_processors();
    return (unsigned)MIN(allowed, container_processors);
}
