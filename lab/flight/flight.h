// gari-lab report, for a flight recording: flame graphs of time and of allocation, beside the pauses and the waits.
#pragma once

#include "support/base.h"

// Whether the file is one, by its first bytes. It may be compressed.
bool flight_is_recording(const char *path);

// A file that cannot be read ends the process with a message.
void flight_write_page(const char *path, const char *page);
