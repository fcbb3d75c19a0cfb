// The data in a step recording: frames, their values, and the objects that those lead to. Looking does not change the
// program: nothing here reaches a safepoint, gives an object a hash or keeps one alive. The thread is the current one,
// its top frame runs a traced copy, and the caller has the stepper's lock unless it only asks for the depth.
#pragma once

#include "vm/types.h"

// How many of the thread's frames are recorded ones.
size_t state_depth(const Thread *thread);

// The top frame is new. This names the frames between it and the recorded one below.
void state_record_call(const Thread *thread);

// The top frame's values, whose types are as slot_types_infer gives them, and the objects near all recorded frames.
// Older frames cannot have changed since their own last step.
void state_record_frames(const Thread *thread, const char *types);

// An exception that has reached the top frame, and the objects near it and the frames. Returns its number.
uint64_t state_record_exception(const Thread *thread, Object *exception);

void state_forget_objects(void);
