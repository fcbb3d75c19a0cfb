// What the files have in common that gari writes for its user: logs, heap dumps and recordings.
#pragma once

#include "support/base.h"

// Replaces %p by the process id, %t by the time at which the first such name was expanded, %hn by the host's name, and
// %% by %. To be freed.
char *output_file_name(const char *pattern);

// Opens a file that will hold the program's data, so that only this user can read it. `flags` are added to O_WRONLY and
// O_CREAT. Returns NULL, or why it cannot be opened so; that text is not to be freed.
const char *output_file_open_private(const char *path, int flags, int *descriptor);
