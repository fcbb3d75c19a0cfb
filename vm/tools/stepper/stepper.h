// -XX:RecordSteps: records one call, bytecode by bytecode. docs/stepper.md describes it.
//
// The register form folds the operand stack away, so it cannot be watched one bytecode at a time. The recorded call,
// and those that it makes, are therefore moved into traced copies of their methods. All other calls run the usual
// form, which is profiled and compiled once the recording is over. So the recording can show that too.
#pragma once

#include "vm/interpreter/handler.h"

// Follows agents_attach.
void stepper_attach(void);

// Intercepts the entry of each method that may be recorded, and asks the next function.
Handler op_enter_if_recorded;

// Moves the thread's top frame, which is at its entry, into a traced copy, if its call is one to record.
bool stepper_take_call(Thread *thread);
