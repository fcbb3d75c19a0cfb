// The marker finds the live objects: those that a chain of references leads to from a root. It sets the bits of all
// their words in a bitmap. It also records where they start, in the card table, so that a marked range can be entered
// at any card.
//
// Its progress is told in three colours (Dijkstra and others, 1978). An object is *white* until a reference to it is
// seen, *grey* while it waits on a worklist, and *black* once it is marked and its slots have been read. To *shade* an
// object is to make it grey if it was white. When nothing is grey the marking is over, and what is white is garbage.
//
// That is sound as long as no white object hides behind a black one. In a stopped world none can. A concurrent marking
// needs a write barrier to see to it, by one of two methods: gc/trace/mostly_concurrent.h and gc/trace/satb.h.
#pragma once

#include "gc/heap/count_table.h"
#include "gc/heap/walk.h"
#include "gc/trace/worklist.h"

// A concurrent marking *covers* only the objects that were there when it began. Newer ones count as live without a
// mark. One way to tell them apart: in each area of the heap, it covers what lies below the top that the area had then.
typedef struct {
    char **tops;
    unsigned shift;
} MarkLimits;

// The other way to say it: each area has a stamp, and the marking covers the areas whose stamps lie in [first, after).
typedef struct {
    const uint64_t *of_areas;
    unsigned shift;
    uint64_t first, after;
    uint32_t *object_counts; // If not NULL, it counts the marked objects of each area.
    bool logs_others;        // An object that it does not cover goes to the SATB log, for another marking.
} MarkStamps;

ALWAYS_INLINE bool marker_stamps_cover(const MarkStamps *stamps, size_t offset) {
    return LOAD_RELAXED(&stamps->of_areas[offset >> stamps->shift]) - stamps->first < stamps->after - stamps->first;
}

// A third way, for a heap with reference counts: it covers the objects that have one. Such an object may die of its
// count while it is grey. The marking can also find the slots that refer into chosen areas, for an evacuation.
typedef struct {
    CountTable table;
    const bool *is_chosen; // By area.
    unsigned shift;
    void (*remember)(HeapSlot *slot); // Any worker may call it. The slot may also be a Root.
} MarkCounts;

// How far the references of a concurrent marking have been processed. See gc/trace/snapshot_marking.h.
typedef enum {
    MARKS_SETTLED,      // No weak slot holds a dead object.
    MARKS_CLOSING,      // A marking is about to end with no pause. Reading a white object weakly calls that off.
    MARKS_PROVISIONAL,  // A finalizer may yet bring white objects back.
    MARKS_RESURRECTING, // That is under way, and an object may be marked before those that it refers to.
    MARKS_FINAL,        // The weak slots of white objects are being cleared.
} MarksState;

typedef struct {
    Bitmap *bitmap;
    unsigned worker_count; // In a pause.
    MarkLimits limits;     // For concurrent marking.
    MarkStamps stamps;     // For marking by stamps.
    MarkCounts counts;     // For marking by counts.
    struct SatbLog *log;   // For a marking that works from a snapshot.
    bool is_logged;        // The log is on for it.
    bool has_just_ended;   // So the verifier can check that nothing reachable is white.
    MarksState state;

    ReferenceProcessor references;
    Team team;
    struct MarkWorker *workers;
    pthread_mutex_t lock; // Guards the root ranges.
    VECTOR(Range) root_ranges;
} Marker;

// Marks a stopped world from the roots into a clear bitmap, processes the references, and has the host unload its dead
// classes. It forgets any concurrent marking that was under way.
void marker_mark_live(Marker *marker, bool clear_all_soft);

// ---- Concurrent marking. The plan's barrier must make up for what the program changes. ----

// In a pause: greys the roots. The marking is by counts if the marker has those, and else by limits.
void marker_begin(Marker *marker);

void marker_shade(Marker *marker, Object *object);

// Whether the marking covers the object and has not marked it. Any thread may ask.
ALWAYS_INLINE bool marker_is_white(const Marker *marker, const Object *object) {
    if (marker->counts.table.bias)
        return count_get(marker->counts.table, object) && !bitmap_test(marker->bitmap, object);
    size_t offset = (size_t)((const char *)object - marker->bitmap->base);
    bool covered = marker->stamps.of_areas ? marker_stamps_cover(&marker->stamps, offset)
                                           : (const char *)object < marker->limits.tops[offset >> marker->limits.shift];
    return covered && !bitmap_test(marker->bitmap, object);
}

// Adds a range all of whose objects are roots. It must not change until it has been scanned.
void marker_add_root_range(Marker *marker, Range range);

// Both work on this many workers until nothing is left, and return true; or until `*stop` is set, if that is not NULL.
// The first only reads the root ranges, and the second then marks.
bool marker_scan_root_ranges(Marker *marker, unsigned worker_count, const bool *stop);
bool marker_run_until(Marker *marker, unsigned worker_count, const bool *stop);

// Reads again the slots that marked objects have in a run of cards.
void marker_rescan(Marker *marker, Range cards);

// In a pause: greys the roots again, and ends as marker_mark_live does.
void marker_finish(Marker *marker);

// ---- Marking by stamps, which is concurrent too. The plan greys the roots and processes the references. ----

void marker_begin_by_stamps(Marker *marker, bool clear_all_soft);

// Marks until nothing is grey, and returns true; or until the monotonic clock has passed `deadline`.
bool marker_run(Marker *marker, unsigned worker_count, int64_t deadline);
