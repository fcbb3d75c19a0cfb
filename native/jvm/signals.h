// Signals of the operating system.
#pragma once

// Makes a write to a closed pipe, or past the limit of a file's size, fail instead of ending the process.
void signals_initialize(void);

// From now on SIGQUIT, which Ctrl-\ sends, prints the stacks of all threads, and any deadlock. The JDK must have
// started.
void signals_enable_thread_dumps(void);
