// The heap as java.lang.management sees it. Memory is divided into pools, and each kind of collection is the work of a
// manager. A collector only describes those two; the figures come from listening to its events.
#pragma once

#include "gc/events.h"

enum { MAX_HEAP_POOLS = 3, MAX_MANAGERS = 4 };

typedef struct {
    const char *name;
    unsigned space;           // Its place in the collector's snapshots.
    bool has_usage_threshold; // A limit means nothing for a pool that is meant to fill up, such as eden.
} PoolDescription;

typedef struct {
    const char *name;
    unsigned pools;     // A bit for each pool that it collects.
    const char *action; // What its notifications say has happened.
    Work pauses;        // It counts the pauses that have any of these flags,
    Work collections;   // and the collections that have any of these.
} ManagerDescription;

// The rows that are not needed stay zero.
typedef struct {
    PoolDescription pools[MAX_HEAP_POOLS];
    ManagerDescription managers[MAX_MANAGERS];
} HeapDescription;

// Pools are numbered as the collector describes them. Behind those come the host's class metadata and its code.
enum { HOST_POOLS = 2, MAX_POOLS = MAX_HEAP_POOLS + HOST_POOLS };

enum { NO_MANAGER = -1 };

typedef struct {
    int manager;
    int64_t number;     // Among its manager's collections, from 1.
    int64_t start, end; // Of the process's uptime, in nanoseconds.
    GcCause cause;
    HeapUsage before[MAX_POOLS], after[MAX_POOLS];
} Collection;

typedef struct {
    size_t initial; // What was committed at the start.
    HeapUsage now, peak;
    HeapUsage collected; // After the latest collection of this pool.
} PoolFigures;

typedef struct {
    int64_t total_time; // In nanoseconds.
    Collection latest;  // Its number is the count of collections.
} ManagerFigures;

// Starts listening. The collector has been initialized.
void monitoring_initialize(void);

const HeapDescription *monitoring_description(void);
size_t monitoring_heap_pool_count(void);

// A running mutator may call these. They reach no safepoint.
PoolFigures monitoring_pool(size_t pool);
ManagerFigures monitoring_manager(size_t manager);
void monitoring_reset_peak(size_t pool);

// From the first call on, collections are queued. Each call also queues the present usage, under NO_MANAGER.
void monitoring_subscribe(void);

// Waits for the oldest entry of the queue. It touches no object, and the caller must not hold up a pause meanwhile.
Collection monitoring_take(void);
