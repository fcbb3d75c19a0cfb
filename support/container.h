// The limits that Linux's control groups, of version 1 or 2, put on this process. Containers and systemd set them.
#pragma once

#include "support/base.h"

// -XX:-UseContainerSupport clears this, and there are then no limits.
extern bool container_support;

#define CONTAINER_NO_LIMIT SIZE_MAX

// Each is read once, when it is first asked for. A share of a processor counts as a whole one.
size_t container_memory(void);
size_t container_processors(void);
