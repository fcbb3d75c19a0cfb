// Signals of the operating system.
#pragma once

// Makes a write to a closed pipe, or past the limit of a file's size, fail instead of ending the process.
void signals_initialize(void);
