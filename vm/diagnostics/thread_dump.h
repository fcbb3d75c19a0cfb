// A description of every thread and of any deadlock, for finding out why a program hangs.
#pragma once

#include "vm/types.h"

// Stops the world, and returns the text (to be freed). `thread` need not have a java.lang.Thread. To find the
// synchronizers, the locks of java.util.concurrent, it traces the whole heap.
char *thread_dump(Thread *thread, bool with_synchronizers);
