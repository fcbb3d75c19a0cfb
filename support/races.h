// An order between threads that the processor keeps, but that ThreadSanitizer cannot see. What a thread did before
// RACES_RELEASE counts as done before whatever follows a later RACES_ACQUIRE of that address. Other builds get no code.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define RACES_RELEASE(address) __tsan_release((void *)(address))
#define RACES_ACQUIRE(address) __tsan_acquire((void *)(address))
#else
#define RACES_RELEASE(address) ((void)0)
#define RACES_ACQUIRE(address) ((void)0)
#endif
