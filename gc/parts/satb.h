// Snapshot at the beginning (Yuasa, 1990). A concurrent marking keeps all that was reachable when it began, and all
// that is allocated later. The program could hide an object from the marker only by overwriting a reference to it. So
// while marking is on, the write barrier logs what it overwrites, and the marker treats the log as roots.
//
// Reading a weak reference is logged too, since that makes a strong reference to what the snapshot might not hold.
#pragma once

#include "gc/parts/marker.h"

// In a pause. Stopping throws away what has been logged.
void satb_start(void);
void satb_stop(void);

// Greys the objects of one full buffer. Returns false if there is none.
bool satb_drain_buffer(Marker *marker);

// In a pause: greys all that has been logged.
void satb_drain_all(Marker *marker);

// Hands in the calling thread's buffer, as it ends.
void satb_detach(void);
