// Collections that the clock starts. All others are started by allocation, so a program that has dropped its data and
// gone to sleep would hold that memory for ever.
//
//   - The process has been *idle* for -XX:GCIdleDelay, and has collected since it last was: the heap is collected once,
//     and shrinks.
//   - No collection has run for -XX:G1PeriodicGCInterval or -XX:ZCollectionInterval, idle or not.
#pragma once

#include "gc/collector.h"

// Listens to the collector. The timer's thread starts with the first collection.
void timer_initialize(void);

// A periodic collection cannot wait for that. This is called once the host has allocated, and is quick the next time.
void timer_start_if_periodic(void);
