// The file of -XX:RecordHeap. Lines are gathered and then written together, so that a crash loses at most one moment.
// The caller has the recorder's lock.
#pragma once

#include "support/base.h"

// The labels of objects are the program's strings, so only its user may read the file. This ends the process with a
// message if the file cannot be opened so, is being recorded to, or is no recording.
void recording_open(const char *pattern, size_t limit);

// Empties the file and writes its first line, or ends the process. Until then lines are held back, up to half the
// limit.
void recording_begin(void);

// It is closed at the end of the run, at its limit, and when a write fails.
bool recording_is_open(void);

// Adds a line. `fields` has a letter for each argument: s for a text, which may be NULL, and n for a uint64_t.
void recording_add(const char *keyword, const char *fields, ...);

// Takes back the lines from a position on.
size_t recording_position(void);
void recording_rewind(size_t position);

void recording_flush(void);
void recording_close(void);
