// Serial's two collections, which Parallel and CMS build on.
#pragma once

#include "gc/trace/generational.h"

// If there is no room for a promotion, it sets `has_failed` in the pause, and a full collection must follow.
void serial_scavenge(GenerationalHeap *heap, Pause *pause);

// The same in a pause of its own, as Collector.slow_path.collect_young.
bool serial_collect_young(GenerationalHeap *heap, Request request);

void serial_mark_compact(GenerationalHeap *heap, Pause *pause, bool clear_all_soft);
