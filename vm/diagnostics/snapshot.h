// The roots of a stopped world and the objects that they lead to, for a dump or an explanation. It traces on its own,
// in C memory and without a mark in any object, so it works with a full heap and under every collector.
#pragma once

#include "support/heap/hprof.h"
#include "support/id_index.h"
#include "support/map.h"
#include "vm/objects/class.h"
#include "vm/stack/backtrace.h"

typedef struct {
    Object *object;
    HprofEntry kind;
    uint32_t thread; // Its number in the list of threads, from 1; or 0.
    // The next three are for a root in a frame.
    uint32_t depth;
    const Method *method;
    Symbol variable; // "local list", "slot 2" or "an operand".
    Object **global; // The reference itself, for a JNI global one.
} SnapshotRoot;

// A platform thread or a virtual one.
typedef struct {
    Object *object;
    const Thread *record; // Its own, or its carrier's. NULL if it is unmounted.
    size_t first_frame, depth;
} SnapshotThread;

typedef struct {
    VECTOR(SnapshotRoot) roots;
    VECTOR(SnapshotThread) threads;
    VECTOR(BacktraceEntry) frames; // Of all threads.
    Thread *view;                  // Of the latest unmounted one.
    Map chunks;                    // The set of those of the unmounted threads.
    bool passes_frozen;            // For one that is taken during a collection, when nothing may be thawed.
    IdIndex objects;               // By address.
    size_t traced;                 // So many have had their strong references followed.
} Snapshot;

// With `live_only`, it leaves out what only weak and phantom references lead to. The caller has a SYMBOL_SCOPE.
// The snapshot starts zeroed, and can be released even if an allocation_attempt has cut this short.
void snapshot_take(Snapshot *snapshot, bool live_only);
void snapshot_take_roots(Snapshot *snapshot); // The same, without tracing from them.
// Adds what the objects lead to, through strong references and those in `strengths`, a bit for each ReferenceStrength.
void snapshot_trace(Snapshot *snapshot, unsigned strengths);
void snapshot_release(Snapshot *snapshot);

static inline Object *snapshot_object(const Snapshot *snapshot, size_t number) {
    return (Object *)snapshot->objects.ids[number];
}

// 0 for null, and for an object that is not in the snapshot.
static inline uint32_t snapshot_number(const Snapshot *snapshot, const Object *object) {
    return id_index_find(&snapshot->objects, (uintptr_t)object);
}

// The class that the object stands for, or NULL. As in HotSpot's dumps, a primitive's mirror is a plain instance.
Class *snapshot_mirrored_class(Object *object);

// A class's name as dumps have it: a hidden one has '+' in front of its suffix.
Symbol snapshot_class_name(const Class *class);

// Whether the field is Reference.referent.
bool snapshot_is_referent(const Field *field);

// Reads a reference field without keeping a referent alive.
Object *snapshot_load(Object *object, const Field *field);

// Reads an element, unless that is a reference in a frozen frame, which is among the roots.
Object *snapshot_element(const Snapshot *snapshot, Object *array, size_t index);

// Visits what a class keeps alive besides its statics, its superclass and its loader, under names such as "<module>".
void snapshot_visit_class_extras(Class *class, void (*visit)(Symbol name, Object *value, void *context), void *context);
