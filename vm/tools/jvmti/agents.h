// Agents: libraries that watch and steer the VM through the JVM Tool Interface (JVMTI).
//
// The JDK brings the two that matter. libinstrument runs Java agents, and libjdwp speaks to debuggers. gari supplies
// what these need of the interface; environment.h says how the folder does that.
#pragma once

#include <stdio.h>

#include "vm/options/options.h"
#include "vm/types.h"

// Loads the agents of the command line. One that fails ends the process with a message.
void agents_attach(void);

// Loads one into the running VM, and prints the answer that the attach protocol expects. Returns false on a refusal.
bool agents_load_later(Thread *thread, FILE *out, AgentOption agent);

// For vm/tools_door.h.
int agents_get_env(void **env, int version);
