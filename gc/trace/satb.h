// Snapshot at the beginning (Yuasa, 1990). A concurrent marking keeps all that was reachable when it began, and all
// that is allocated later. The program could hide an object from the marker only by overwriting a reference to it. So
// while marking is on, the write barrier logs what it overwrites, and the marker treats the log as roots.
//
// Reading a weak reference is logged too, since that makes a strong reference to what the snapshot might not hold.
//
// Two markings may run at once, each over its own part of the heap. They share the log, which has only objects that
// were white for one of them.
#pragma once

#include "gc/trace/marker.h"

// A zeroed one is ready for use.
typedef struct SatbLog {
    VECTOR(Marker *) markers; // Those that are under way. It changes only while no thread logs.
    pthread_mutex_t lock;
    VECTOR(struct SatbBuffer *) full, filling;
    // An object is logged again and again until it is marked, and the marker may be busy or waiting for a long time. So
    // once many buffers are full, further entries go to a list that has each object once. That bounds the log's size.
    VECTOR(Object *) backlog;
    Bitmap in_backlog;
} SatbLog;

// The barriers' slow path. The plan's Barriers.snapshot.log calls it.
void satb_log(SatbLog *log, Object *object);

// No thread may be logging meanwhile. The end of the last marking throws away what has been logged.
void satb_start(Marker *marker);
void satb_stop(Marker *marker);

// Greys a buffer's worth of what has been logged. Returns false if there was nothing. In a pause, that is final.
bool satb_drain_some(SatbLog *log);

// Hands in the calling thread's buffer, as it ends.
void satb_detach(void);
