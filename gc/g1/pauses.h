// G1's three kinds of collection. Each is called with the world stopped.
#pragma once

#include "gc/g1/g1_heap.h"
#include "gc/schedule/driver.h"

// ---- young_pause.c ----

void young_pause_initialize(const GcOptions *options);

// Evacuates the young regions, and some old ones if the policy says so. It may start a marking cycle.
void young_pause(GcCause cause, bool marking_requested);

// Makes the next promotion start a new region.
void young_pause_retire_old_region(void);

// ---- marking_cycle.c ----

extern Driver g1_driver;
extern Marker g1_marker;

void marking_cycle_initialize(const GcOptions *options);

// At the end of a young pause.
void marking_cycle_start(GcCause cause);

// At the start of a young pause: reads what is left of the survivors that the cycle has as roots, before they move.
void marking_cycle_finish_root_regions(void);

// Ahead of a full collection.
void marking_cycle_abort(void);

// ---- full_pause.c ----

void full_pause_initialize(const GcOptions *options);
void full_pause(GcCause cause, bool clear_all_soft);
