// The file of -XX:RecordHeap or -XX:RecordSteps. Lines are gathered and then written together, so that a crash loses at
// most one moment. The caller has its recorder's lock.
#pragma once

#include "support/recording_format.h"

// The labels of objects are the program's strings, so only its user may read the file. This ends the process with a
// message if the file cannot be opened so, is being recorded to, or is no recording of the kind.
// `limit_flag` is what sets the limit, or NULL.
void recording_open(const RecordingKind *kind, const char *pattern, size_t limit, const char *limit_flag);

// Empties the file and writes its first line, or ends the process. Until then lines are held back, up to half the
// limit.
void recording_begin(void);

// The same once the program is running, which must go on.
void recording_begin_or_close(void);

// It is closed at the end of the run, at its limit, and when a write fails.
bool recording_is_open(void);

// Adds a line. `fields` has a letter for each argument: s for a text, which may be NULL, and n for a uint64_t.
void recording_add(const char *keyword, const char *fields, ...);

// Adds a field to the last line.
void recording_extend(const char *text);

size_t recording_size(void);

// The lines from a position on can be read, as a text to be freed, and taken back.
size_t recording_position(void);
char *recording_text_from(size_t position);
void recording_rewind(size_t position);

void recording_flush(void);
void recording_close(void);
