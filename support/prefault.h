// The first write to a page stops a thread until the system has found and zeroed memory for it. That takes several
// times as long as filling the page, and in a virtual machine ten times. So pages are asked for ahead of their use: on
// another processor where there is time, and in any case not in a pause.
//
// This never changes what memory holds, so it needs no lock and may come late. If it fails, only time is lost.
#pragma once

#include "support/base.h"

void prefault_now(char *start, char *end);

// Leaves it to a background thread.
void prefault_soon(char *start, char *end);

// Drops what that thread has yet to do. Whoever gives pages back calls this first.
void prefault_cancel(void);

// The same as prefault_soon, for the pages that malloc is likely to hand out next.
void prefault_c_heap(size_t size);

// Has malloc keep one heap for all threads, and grow it in large steps. The process calls this first.
void prefault_configure_c_heap(void);
