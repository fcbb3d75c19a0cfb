// The sliding compactor in a heap of regions, where no small object may cross from one region into the next.
#pragma once

#include "gc/parts/compactor.h"
#include "gc/parts/pause.h"
#include "gc/parts/regions.h"

// Slides the marked objects into the lowest regions, as phases 2 to 4 of a full pause. Those with small objects get the
// role `kind`, and the rest are freed.
void region_compaction_run(Compactor *compactor, Pause *pause, RegionKind kind);
