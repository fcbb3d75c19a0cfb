// Address space from the system. It reads as zeros, and a page costs memory only once it has been written.
//
// A large heap is mostly unused addresses. But ulimit -d and strict overcommit charge for all that could be written. So
// the heap is first only reserved, which allows reading alone, and is committed piece by piece as it grows.
#pragma once

#include "support/base.h"

#define MEMORY_ALIGNMENT (32 * MB) // That of the largest region, and so of a huge page too.

// The result is aligned. Returns NULL, with errno set, if there is no room.
char *memory_reserve(size_t size);

// Returns false, with errno set, if any of the range is taken.
bool memory_reserve_at(uintptr_t address, size_t size);

// Makes reserved memory writable. This and the next three end the process with a message if there is no room.
void memory_commit(void *start, size_t size);

// For a small table, which is committed at once.
void *memory_reserve_table(size_t size);

// For a table with a few bits for each place in the heap, in the same order. It is committed along with the heap.
void *memory_reserve_side_table(size_t size);

// Commits a range of the heap, and the side tables' parts for it. Any thread may call it. It is quick if that is done.
void memory_commit_heap(const char *start, const char *end);

// Names the heap for those two.
void memory_adopt_heap(char *base, size_t size);

// Asks for huge pages, which cost one page fault where small ones cost 512. The first huge page's worth stays small,
// so a program that uses little of the range holds little memory.
void memory_prefer_huge_pages(void *start, size_t size);

// Gives the whole pages of a range back to the system. They read as zeros again.
void memory_release(char *start, char *end);

// The same for a range of the heap that holds no object, and for the side tables' parts for it.
void memory_release_heap(char *start, char *end);

// Under -XX:+AlwaysPreTouch, gets the pages of a range that the heap has grown by. Otherwise it does nothing.
void memory_pre_touch_heap(char *start, char *end);

// The limit on the process's address space, which ulimit -v sets. Without one it is SIZE_MAX.
size_t memory_addressable(void);

// The machine's memory, or the limit of the container if that is lower.
size_t memory_physical(void);
