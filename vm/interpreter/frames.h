// The references in a thread's frames.
#pragma once

#include "gc/host.h"
#include "vm/interpreter/code.h"

void frames_visit(Thread *thread, RootVisitor *visit, void *context);
