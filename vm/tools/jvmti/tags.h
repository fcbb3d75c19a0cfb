// Tags: numbers that an agent attaches to objects. A debugger's agent knows each object that it has shown by one.
//
// Objects move, so an environment's table is searched by identity hash, and holds weak handles. After a collection a
// thread sweeps out the entries whose objects have died, and tells the agents.
#pragma once

#include "vm/tools/jvmti/environment.h"

// Zero is no tag. Neither reaches a safepoint.
jlong tag_of(Environment *environment, const Object *object);
void tag_set(Environment *environment, Object *object, jlong tag);

// Precedes tag_set. It is a safepoint.
void tags_start_sweeper(Thread *thread);

void tags_release(Environment *environment);

// Any thread may call it.
void tags_note_collection(void);
