// A description of every thread, for finding out why a program hangs.
#pragma once

#include <stdio.h>

#include "vm/types.h"

void thread_dump_print(Thread *thread, FILE *stream);
