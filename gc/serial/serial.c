// Serial: two generations, collected by one thread while the world is stopped.
//
// Most objects die young. So new objects go to eden, and a young collection copies out the few that are alive, at a
// cost that does not depend on the dead. Those that keep surviving are promoted to the old generation. When that
// fills, a full collection marks the whole heap and slides the live objects together.
//
// Between collections:
//   - An old slot that refers to a young object lies on a dirty card.
//   - The mark bitmap is clear, and no header is forwarded.
//   - `to` is empty but for pinned arrays, unless live data fills all the other spaces. Then only full collections run.
//
// A young collection:                            A full collection:
//   1. Find the old slots on dirty cards.          1. Mark what the roots reach.
//   2. Copy what they and the roots reach.         2. Compute each live object's new address.
//   3. Settle the weak references.                 3. Adjust every pointer.
//   4. Empty eden, and swap the survivors.         4. Move the objects.
//
// Parallel and CMS run the same two, so their code is in gc/trace/generational.c.
#include "gc/report/generations_log.h"
#include "gc/trace/generational.h"

static BarrierSet initialize(GcOptions *options, char *base) {
    generations_log_start((GenerationNames){"DefNew", "Tenured", "DefNew", "Tenured", LOG_AS_SERIAL});
    GenerationalPlan plan = {.young_workers = 1, .full_workers = 1, .phase_names = &numbered_phase_names};
    return generational_initialize(plan, options, base);
}

const Collector serial_collector = {
    .name = "Serial",
    .title = "Serial",
    .respects_pins = true,
    .tuning_flags = GENERATIONAL_FLAGS,
    .description = GENERATIONAL_DESCRIPTION("Eden Space", "Survivor Space", "Tenured Gen", "Copy", "MarkSweepCompact",
                                            "Pause Full"),
    .initialize = initialize,
    .collect = generational_collect,
    GENERATIONAL_FUNCTIONS,
};
