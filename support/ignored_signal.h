// Makes a signal do nothing to this process, so that the call that caused it fails and can be reported.
#pragma once

#include <signal.h>

#include "support/base.h"

static inline void do_nothing_on_signal(UNUSED int number) {}

// With SIG_IGN, child processes would ignore the signal too.
static inline void ignore_signal(int number) { signal(number, do_nothing_on_signal); }
