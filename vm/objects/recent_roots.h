// The remembered set of the VM's own Roots: those that may refer to a young object. It does for classes, interned
// strings and global handles what the card table does for the old generation. See ROOTS_RECENT in gc/host.h.
//
// Invariant: a Root that is not a thread's is in this set, or its object was old when a young collection last saw it.
#pragma once

#include "gc/access.h"
#include "gc/host.h"

enum { RECENT_ROOT_PARTS = 32 };

// As root_store, with the barrier for this set.
void root_store_recent(Root *root, Object *value, RootKind kind);

// For a Root whose bits have been copied to another place, and for one whose memory is about to be freed (`to` is
// NULL).
void recent_roots_move(const Root *from, Root *to, RootKind kind);

// In a stopped world: visits one part of the weak Roots or of the others, and forgets those that are no longer young.
void recent_roots_visit(size_t part, bool weak, LivenessTest *is_young, RootVisitor *visit, void *context);
