#include "lab/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "support/clock.h"

#define DELAY (200 * NANOS_PER_MILLI)
#define ERASE_LINE "\r\033[K"

static bool shown;

void progress_show(const char *activity, uint64_t done, uint64_t total) {
    static int64_t start;
    if (!start) start = clock_monotonic();
    if (clock_monotonic() - start < DELAY || !isatty(STDERR_FILENO)) return;
    if (total)
        fprintf(stderr, ERASE_LINE "%s: %lu%%", activity, done * 100 / total);
    else
        fprintf(stderr, ERASE_LINE "%s ...", activity);
    shown = true;
}

void progress_clear(void) {
    if (shown) fputs(ERASE_LINE, stderr);
    shown = false;
}
