// The cycles of ZGC's two generations. They have the same steps:
//
//     pause: mark start | mark | pause: mark end | select | pause: relocate start | relocate
//
// The old generation has no mark start of its own. Its marking starts in the pause of a young cycle, which also gives
// it its roots: whatever the young objects refer to. Only the old generation processes references and unloads classes.
#pragma once

#include "gc/schedule/cycle.h"
#include "gc/z/z_heap.h"

typedef struct {
    Cycle cycle;
    Generation generation;
    bool starts_old;         // Young: the old marking starts with it.
    bool promotes_all;       // Young: every survivor becomes old.
    void (*take_turn)(void); // Old: is called now and then during the marking, and may run a young cycle.
} ZCycle;

void z_generations_initialize(const GcOptions *options);

// `title` names the cycle in the log.
void z_run_young(ZCycle *cycle, const char *title);
void z_run_old(ZCycle *cycle);

void z_verify(void);
