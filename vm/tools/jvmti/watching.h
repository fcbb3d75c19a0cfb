// Watching running code: breakpoints, single steps, field watches, and the entries and exits of methods.
//
// For a debugger, each method is translated with an instruction in front of every bytecode that does nothing: a
// *location*. To watch one is to intercept it (vm/interpreter/binding.h). A Code with any watched location runs only in
// the interpreter, and compiled code that contains it, inlined or not, is discarded. All other code runs on as before.
//
// One rule says which locations are watched, from all that the agents want at the moment. Whoever changes that
// refreshes.
#pragma once

#include "vm/tools/jvmti/environment.h"

void watching_attach(void);

// Stops the world, and applies the rule to one method and its obsolete versions, or with NULL to all.
void watching_refresh(Thread *thread, Method *method);
void watching_refresh_in_stopped_world(Method *only);

// Refreshes if the events that are enabled call for that. `thread` is NULL before the VM has started.
void watching_follow_events(Thread *thread);

// A redefined class loses its breakpoints. The world is stopped, and a refresh follows.
void watching_forget_class(const Class *class);

// ---- Between watching.c, handlers.c and stops.c. ----

// A breakpoint, or a watch of a field. `member` is NULL in an entry that is free.
typedef struct {
    const void *member; // A Method or a Field.
    const Class *class; // That declares it.
    jlocation location;
    jvmtiEvent event;
    Environment *environment;
} Point;

// They are added only in a stopped world.
typedef VECTOR(Point) Points;
extern Points points;

// The first runs in place of a watched location, and calls the second.
Handler op_watched_location;
void stop_at_location(Thread *thread, const Instruction *ip);

// Runs in place of a watched method's intrinsic, which would do its work without passing its locations.
Handler op_skip_intrinsic;

// Tells agents of exceptions, and of the frames that these end.
void stops_attach(void);
