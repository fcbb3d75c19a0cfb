// The program's own objects in a recording. They are those that its bytecodes allocate, and those that its variables
// lead to. The caller has the recorder's lock, except for the first function.
#pragma once

#include "vm/types.h"

// Whether the thread's top frame belongs to the program.
bool program_objects_are_made_by(const Thread *thread);

void program_objects_note_new(const Thread *thread, Object *object);

// What the collector has done to them since the last call. `is_settled` is that of watch_take_changes.
void program_objects_record_changes(bool is_settled);

// Lists them all, with their references and their roots. The world is stopped, and the changes have just been recorded.
// If the program has outgrown the picture, it records that instead, and ends the watch.
void program_objects_record_census(void);
