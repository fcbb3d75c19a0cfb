// Follows a few objects through collections, for the recorder. It keeps nothing alive and writes to no object.
//
// A collector that is made of the shared parts needs no code for it:
//   - A copy is known by the forwarding header that it leaves (gc/heap/forwarding_header.h).
//   - An object is dead if its memory is given up while it has no such header: by space_set_top or space_poison, or by
//     lying above its space's top when a pause ends.
//   - The marker, the compactor and the reference processor report for themselves.
//
// Any thread may call these functions.
#pragma once

#include "gc/heap/bitmap.h"
#include "gc/heap/space.h"

enum { WATCH_CAPACITY = 200 };

// While it is set no TLAB is handed out, so that the host's slow path sees every allocation.
extern bool watch_is_on;

// ---- For collectors, if watch_is_on ----

// The marker has come to this object.
void watch_marked(const Object *object, const Bitmap *bitmap);

// The objects of a range have moved and left no forwarding headers. `new_place` returns NULL for a dead one.
typedef Object *NewPlace(const Object *object, void *context);
void watch_moved(Range range, bool in_place, NewPlace *new_place, void *context);

void watch_freed(Range range);

// The collector has cleared this Reference.
void watch_cleared(const Object *reference);

// The reference counts are up to date.
void watch_counted(size_t (*count_of)(const Object *object));

// ---- For the recorder ----

typedef enum { WATCH_STAYED, WATCH_COPIED, WATCH_SLID, WATCH_FREED } WatchFate;

typedef struct {
    Object *object;
    void *note; // The recorder's.
    // Since the last watch_take_changes:
    WatchFate fate;
    uint64_t mark_order; // 0 if the marker has not come to it.
    bool is_unmarked;    // Its mark has been cleared where it lies.
    bool is_cleared;     // It is a Reference, and has lost its referent.
    bool is_counted;     // `count` has its reference count.
    size_t count;
    const Bitmap *marks; // NULL unless it is marked.
} Watched;

// There must be room.
void watch_add(Object *object, void *note);

// Copies all entries, forgets the freed ones and the changes of the others, and returns the count. `is_settled` says
// that no object is on its way anywhere, as at the end of a pause.
size_t watch_take_changes(Watched entries[WATCH_CAPACITY], bool is_settled);

// It grows whenever memory is given up. As long as it stands still, even dead objects' references are good.
uint64_t watch_epoch(void);
