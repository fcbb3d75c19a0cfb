// One line on stderr that says how far long work has come. It appears only on a terminal, and only after a moment.
#pragma once

#include "support/base.h"

// With a `total` of 0, it shows no percentage.
void progress_show(const char *activity, uint64_t done, uint64_t total);

// Comes before any other output.
void progress_clear(void);
