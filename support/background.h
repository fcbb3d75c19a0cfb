// Threads of the process's own, which run no Java.
#pragma once

// Starts one that takes no signals and is never joined. Returns 0, or the number of the error.
int background_thread_start(const char *name, void *(*run)(void *argument), void *argument);
