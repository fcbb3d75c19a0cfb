// How many processors there are for this process. The program and the collectors get the same answer.
#pragma once

#include "support/base.h"

// -XX:ActiveProcessorCount, or 0 to ask the system.
extern uint64_t processors_declared;

// Those that the process may run on, or its container's quota if that is lower.
unsigned processors_available(void);
