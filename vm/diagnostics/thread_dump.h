// A description of every thread and of any deadlock, for finding out why a program hangs.
#pragma once

#include "vm/types.h"

// Stops the world, and returns the text (to be freed). `thread` need not have a java.lang.Thread.
char *thread_dump(Thread *thread);
