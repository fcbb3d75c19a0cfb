// What Serial, Parallel and CMS have in common: a heap of two generations, where objects are allocated, and the two
// collections that stop the world. gc/serial/serial.c explains them.
#pragma once

#include "gc/collector.h"
#include "gc/heap/generations.h"
#include "gc/trace/marker.h"

// The names that a plan's log gives to the phases of a full collection. A phase without one is part of the one before.
typedef struct {
    const char *mark, *place, *compute_addresses, *adjust, *move, *finish;
} FullPhaseNames;

extern const FullPhaseNames numbered_phase_names;

typedef struct {
    unsigned young_workers, full_workers;
    const FullPhaseNames *phase_names;
    bool compacts_in_one_pass; // The references in objects are adjusted in the phase that moves them.
    bool reports_workers;

    // The rest is for a plan that also collects the old generation concurrently, and is NULL in others.
    FreeLists *free_lists;
    void (*before_young)(void);         // In the pause.
    void (*promoted)(Range objects);    // By any worker.
    void (*before_full)(GcCause cause); // In the pause.
    bool (*cycle_is_due)(size_t size);  // Ahead of an allocation in the old generation.
    // After the pause, with the world still stopped.
    void (*after_young)(bool cycle_requested);
} GenerationalPlan;

// The parts, for such a plan.
extern Generations generational_heap;
extern Marker generational_marker;

// Collects the young generation, or the whole heap if that is not possible. The world is stopped.
void generational_collect_young(GcCause cause);

// These fill in a Collector.
BarrierSet generational_initialize(GenerationalPlan plan, GcOptions *options, char *base);
Object *generational_allocate(Mutator *mutator, size_t size);
void generational_collect(Mutator *mutator, GcCause cause, CollectionScope scope);
HeapSnapshot generational_snapshot(void);
void generational_label_part(HeapPart *part);
void generational_verify(void);

#define GENERATIONAL_FUNCTIONS                                                                                   \
    .allocate = generational_allocate, .snapshot = generational_snapshot, .label_part = generational_label_part, \
    .verify = generational_verify

#define GENERATIONAL_FLAGS " NewSize MaxNewSize NewRatio SurvivorRatio MaxTenuringThreshold PretenureSizeThreshold "

// The management beans' view, from HotSpot's names for the three pools and the two kinds of collection.
#define GENERATIONAL_DESCRIPTION(eden, survivor, old, young_manager, old_manager, ...)                   \
    &(const HeapDescription) {                                                                           \
        .pools = {{eden, GENERATIONS_EDEN}, {survivor, GENERATIONS_FROM}, {old, GENERATIONS_OLD, true}}, \
        .managers = {{young_manager, 0x3, {"Pause Young"}, "end of minor GC"},                           \
                     {old_manager, 0x7, {__VA_ARGS__}, "end of major GC"}},                              \
    }
