// What a collector needs from the program around it. The VM implements this, and so does the tests' mock host.
#pragma once

#include <pthread.h>

#include "gc/gc.h"

// In entering, leaving and stopping, `self` is NULL if the caller is a thread of the collector's own.

// They bracket a wait. In between the mutator touches no object, and holds up no pause. Leaving is a safepoint.
void host_enter_safe(Mutator *self);
void host_leave_safe(Mutator *self);

// Brings every other mutator to a safepoint and holds it there. Waiting for another thread's stop is a safepoint.
void host_stop_world(Mutator *self, const char *reason);
void host_resume_world(void);

// Takes a lock whose holder may be stopping the world. The wait is a safepoint.
static inline void host_lock(Mutator *self, pthread_mutex_t *lock) {
    if (pthread_mutex_trylock(lock) == 0) return;
    host_enter_safe(self);
    pthread_mutex_lock(lock);
    host_leave_safe(self);
}

// The calling thread's name, or NULL if it is no mutator. A barrier may ask, so this reads nothing in the heap.
const char *host_thread_name(void);

// ---- Roots ----

// The first four kinds are a thread's own, and are bare addresses. The others are the `encoded` members of Roots.
typedef enum {
    ROOT_FRAME,
    ROOT_THREAD,
    ROOT_HANDLE,
    ROOT_IDLE, // Any root of a thread that is blocked, and has long allocated nothing. See `is_young`.
    ROOT_HELD, // A Root that a thread keeps alive: the monitor that it waits for, or a class whose method it runs.
    ROOT_GLOBAL,
    ROOT_CLASS,
    ROOT_CODE, // An object that compiled code uses. The program reaches it in other ways too.
    ROOT_VM,
    ROOT_WEAK,
} RootKind;

static inline bool root_kind_is_encoded(RootKind kind) { return kind >= ROOT_HELD; }

// Is called once for each root that is not zero, and may change it. A Root of coloured barriers may yet be null.
typedef void RootVisitor(Object **root, RootKind kind, void *context);

// ---- For a stopped world ----

// It may pass over those that have not run since an earlier pause, if they have no TLAB and no pins.
void host_visit_mutators(void (*visit)(Mutator *mutator, void *context), void *context);

typedef bool LivenessTest(Object *object, void *context);

typedef enum {
    ROOTS_ALL, // But for the weak ones. A trace that starts from these leaves every class alive.
    // A trace of the whole heap can unload classes. It starts from these roots instead, which leave out the classes
    // that may die, and follows each shape's `keeper`. The visitor may meet a root several times.
    ROOTS_STRONG,
    ROOTS_WEAK, // They keep nothing alive: interned strings and JNI weak references. The visitor clears the dead ones.
    // Most classes, interned strings and idle threads refer only to old objects, and a young collection should cost
    // nothing for them. So the host keeps a remembered set of its own. These are the roots of ALL and of WEAK that have
    // been written since the last such scan, or were still young after it; and perhaps some others.
    ROOTS_RECENT,
    ROOTS_RECENT_WEAK,
} RootSet;

// The host cuts the roots into parts, such as one thread's, and each worker claims some.
typedef struct {
    RootSet set;
    // For the recent roots. It is asked after the visit, with the visitor's context. Any other scan that has it
    // reports the roots of the threads that recent scans pass over as ROOT_IDLE.
    LivenessTest *is_young;
    size_t next_part;
} RootScan;

// Each worker calls this with the same scan. The weak roots may also be scanned beside the mutators.
void host_share_roots(RootScan *scan, RootVisitor *visit, void *context);

// For the host. Every worker goes through all the parts in the same order, and visits those that it has claimed.
typedef struct {
    RootScan *scan; // With NULL, every part is the caller's.
    size_t passed, claimed;
} Parts;

// The caller holds no lock that another worker needs.
bool parts_next_is_mine(Parts *parts);

// For a collector with one worker.
static inline void host_visit_roots(RootVisitor *visit, void *context) {
    host_share_roots(&(RootScan){.set = ROOTS_ALL}, visit, context);
}

static inline void host_visit_strong_roots(RootVisitor *visit, void *context) {
    host_share_roots(&(RootScan){.set = ROOTS_STRONG}, visit, context);
}

static inline void host_visit_weak_roots(RootVisitor *visit, void *context) {
    host_share_roots(&(RootScan){.set = ROOTS_WEAK}, visit, context);
}

// Has each thread's strong roots visited after the pause instead: by the thread itself, before it does anything else,
// or by host_finish_thread_roots. So visitors run on several threads at once, with no context, and may meet a Root
// several times.
void host_defer_thread_roots(RootVisitor *visit);

// ---- The rest may also run beside the mutators, on one thread at a time. Roots then need their barriers. ----

// A *round* of handshakes changes phase with no stop. Each mutator *answers* at its next safepoint, and none waits for
// another. One that is safe answers before it runs again, unless the collector has done so on its behalf. A mutator has
// *arrived* once it cannot run without having answered. Either function may be NULL.
typedef struct {
    void (*arrive)(Mutator *mutator);
    void (*answer)(Mutator *mutator, bool is_own); // `is_own` says that the mutator's own thread is calling.
} Round;

void host_post_round(const Round *round);
void host_await_arrivals(void);

// For an answer: the mutator's strong roots, with no context.
void host_visit_thread_roots(Mutator *mutator, RootVisitor *visit);

// Returns when no thread's answer or deferred visit is left.
void host_finish_thread_roots(void);

// The longest time that a mutator has spent on one of those since the last call, in nanoseconds.
int64_t host_take_longest_answer(void);

// The strong roots that belong to no thread, and the roots of the classes that may die.
void host_visit_global_roots(RootVisitor *visit, void *context);
void host_visit_unloadable_roots(RootVisitor *visit, void *context);

// Ends a trace from the strong roots, once its references are settled. It frees the classes whose keepers are dead,
// with their roots and their shapes: from here on, not even the size of a dead object can be read.
void host_unload_classes(LivenessTest *is_live, void *context);

// Where the fields of java.lang.ref.Reference and SoftReference lie. Asked only once such an object has been met.
typedef struct {
    uint32_t referent, next, discovered, soft_timestamp;
} ReferenceLayout;

ReferenceLayout host_reference_layout(void);

// SoftReference.clock, in milliseconds, which `get` copies into the timestamp. A collection advances it at its end.
void host_set_soft_reference_clock(int64_t milliseconds);

// The References that wait to be enqueued are chained through `discovered`, from a strong root. This puts a chain in
// front of them, and wakes whoever serves it.
void host_add_pending_references(Object *head, Object *tail);

// For the log and for the verifier's messages.
const char *host_shape_name(const Shape *shape);
bool host_shape_is_programs(const Shape *shape);            // It is not the JDK's.
char *host_slot_name(Object *holder, const HeapSlot *slot); // Such as "the field Node.next". To be freed.
const char *host_version(void);
HeapUsage host_metadata_usage(void);
HeapUsage host_code_usage(void);
