// An input is a heap dump, which gari-lab analyses.
#include "lab/command.h"
#include "tests/fuzz/process.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) return 0;
    char *path = process_file(0, bytes, size);
    process_run_command(heap_command.run, (char *[]){"heap", path, NULL});
    process_run_command(heap_command.run, (char *[]){"heap", path, "--json", "--top=2", NULL});
    if (size % 4 == 0) process_run_command(heap_command.run, (char *[]){"heap", path, path, "-o/dev/null", NULL});
    return 0;
}
