// The memory that holds machine code, and the cells in which that finds its constant objects.
//
// No page can be both written and run: the cache is mapped twice, once for each. It lies near gari's executable, so
// that code reaches C functions and variables by a 32-bit distance.
//
// Code holds no heap address, which collectors would have to patch. It loads each object from a Root, as C code does.
#pragma once

#include <pthread.h>

#include "vm/compiler/profile.h"
#include "vm/compiler_door.h"

// Guards the cache, all CompiledCode, and the members of a Profile that say so. It is never held across a safepoint.
extern pthread_mutex_t code_lock;

// Returns false, with errno set, if the system refuses.
bool code_cache_open(size_t size);

// These two are for the holder of the lock. NULL if there is no room.
const uint8_t *code_cache_allocate(size_t size, CompiledCode *owner);
void code_cache_free(const uint8_t *start, size_t size);

uint8_t *code_cache_writable(const uint8_t *address);

// The code that has this address in it, or NULL.
CompiledCode *code_cache_owner(const void *address);

// It takes no lock, so a collector may ask at any time.
HeapUsage code_cache_usage(void);

// For the holder of the lock too. A permanent cell keeps its object alive. Any other only follows it.
Root *cell_allocate(Object *object, bool permanent);
void cell_free(Root *cell);

void cells_visit(bool permanent, RootVisitor *visit, void *context);
