// The threads' part of -XX:+Repeatable: which of them take turns (vm/threads/turns.h), and until when.
#pragma once

#include "vm/types.h"

// Before the main thread runs any Java.
void repeatable_begin(Thread *main);
