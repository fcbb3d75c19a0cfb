// The hand-over of java.lang.ref.References from the collector to the JDK's reference handler thread.
#pragma once

#include "gc/host.h"
#include "vm/types.h"

bool references_are_pending(void);
void references_wait_for_pending(Thread *thread);

// Returns the chain of pending References and forgets it.
Handle references_take_pending(Thread *thread);

void references_visit(RootVisitor *visit, void *context);
