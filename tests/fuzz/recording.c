// An input is a heap recording, which gari-lab reads into the data of its page.
#include "lab/replay/recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Recording recording = recording_parse(bytes, size);
    if (!recording.records == !recording.problem) panic("a recording must be either read or refused");
    if (recording.records && json_dumpb(recording.records, NULL, 0, JSON_COMPACT) == 0)
        panic("the records cannot be written as JSON");
    recording_release(&recording);
    return 0;
}
