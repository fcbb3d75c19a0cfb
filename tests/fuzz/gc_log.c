// An input is a GC log, which gari-lab sums up and draws. Form feeds cut it into the parts of a rotated log.
#include "lab/command.h"
#include "tests/fuzz/process.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static char *const formats[] = {"--json", "--csv", "--", "--from=0.3", "--to=09:00:01"};
    char *stats[2 + PROCESS_FILES + 1] = {"stats", formats[size % COUNT_OF(formats)]};
    char *report[2 + PROCESS_FILES + 1] = {"report", "-o/dev/null"};
    for (size_t part = 0, at = 0; part < PROCESS_FILES && at < size; part++) {
        const uint8_t *cut = memchr(bytes + at, '\f', size - at);
        size_t length = cut ? (size_t)(cut - bytes) - at : size - at;
        stats[2 + part] = report[2 + part] = process_file(part, bytes + at, length);
        at += length + 1;
    }
    if (size == 0) return 0;
    // The page costs several times as much as the figures.
    if (size % 4 == 0)
        process_run_command(report_command.run, report);
    else
        process_run_command(stats_command.run, stats);
    return 0;
}
