// Pinning. Native code may be handed the address of an array's elements, and uses it while collections go on. Such an
// array is pinned: no collection moves it, and all other objects move around it.
//
// Only arrays of primitives are pinned. They hold no references, so a collector need do nothing but leave them alone.
// Each thread lists its own pins (gc_pin in gc/gc.h), and the host reports them as roots.
#pragma once

#include "gc/gc.h"

// The pinned arrays in address order, each once.
typedef struct {
    Object *const *arrays;
    size_t count;
} Pins;

// In a pause. The list is good until the next call.
Pins pins_gather(void);

// For a collector that cannot pin: waits until no array is pinned, and holds new pins off until pins_admit.
void pins_exclude(Mutator *mutator);

// The same before an OutOfMemoryError, since a pinned array may lie in the middle of the room that is needed. Returns
// false, having excluded nothing, if the last collection met no pins, or if they do not end soon.
bool pins_try_exclude(Mutator *mutator);

void pins_admit(void);
