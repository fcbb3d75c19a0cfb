// The sliding compactor in a heap of regions, where no small object may cross from one region into the next.
#pragma once

#include "gc/heap/regions.h"
#include "gc/schedule/pause.h"
#include "gc/trace/compactor.h"

// Slides the marked objects into the lowest regions, as phases 2 to 4 of a full pause. Those with small objects get the
// role `kind`, and the rest are freed.
void region_compaction_run(Regions *regions, Compactor *compactor, Pause *pause, RegionKind kind);
