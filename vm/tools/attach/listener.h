// The attach protocol, by which jcmd, jstack, jmap, jinfo and JConsole reach a running VM of their own user.
//
// Most VMs are never attached to, so there is neither a socket nor a thread at first. A client that finds no socket
// makes the file .attach_pid<PID> and sends SIGQUIT. The VM then listens on the Unix socket /tmp/.java_pid<PID>. Each
// connection carries one request: a version, an operation and three arguments, each ended by a zero byte. The answer is
// a status on a line of its own, and then text.
#pragma once

#include "support/base.h"

void listener_attach(void);

// See vm/tools_door.h.
bool listener_take_quit_signal(void);
