// What a collector needs from the program around it. The VM implements this, and so does the tests' mock host.
#pragma once

#include <pthread.h>

#include "gc/gc.h"

// In these three, `self` is NULL if the caller is a thread of the collector's own.

// Takes a lock whose holder may be stopping the world. The wait is a safepoint.
void host_lock(Mutator *self, pthread_mutex_t *lock);

// Brings every other mutator to a safepoint and holds it there. Waiting for another thread's stop is a safepoint.
void host_stop_world(Mutator *self);
void host_resume_world(Mutator *self);

// ---- The rest is for a stopped world. ----

void host_visit_mutators(void (*visit)(Mutator *mutator, void *context), void *context);

typedef enum { ROOT_FRAME, ROOT_THREAD, ROOT_HANDLE, ROOT_GLOBAL, ROOT_CLASS, ROOT_VM, ROOT_WEAK } RootKind;

// Is called once for each root that is not null, and may change it. For a Root, `root` is its `encoded` member.
typedef void RootVisitor(Object **root, RootKind kind, void *context);

// Every root, with those of all classes. A trace that starts from these leaves every class alive.
void host_visit_roots(RootVisitor *visit, void *context);

// A trace of the whole heap can unload classes. It starts from these roots instead, which leave out the classes that
// may die, and follows each shape's `keeper`. The visitor may meet a root several times, and must not change it.
void host_visit_strong_roots(RootVisitor *visit, void *context);

// Ends such a trace, once its references are settled. It frees the classes whose keepers are dead, with their roots and
// their shapes: from here on, not even the size of a dead object can be read.
typedef bool LivenessTest(Object *object, void *context);
void host_unload_classes(LivenessTest *is_live, void *context);

// Roots that keep nothing alive: interned strings and JNI weak references. The visitor sets the dead ones to NULL.
void host_visit_weak_roots(RootVisitor *visit, void *context);

// Where the fields of java.lang.ref.Reference and SoftReference lie. Asked only once such an object has been met.
typedef struct {
    uint32_t referent, next, discovered, soft_timestamp;
} ReferenceLayout;

ReferenceLayout host_reference_layout(void);

// SoftReference.clock, in milliseconds, which `get` copies into the timestamp. A collection advances it at its end.
void host_set_soft_reference_clock(int64_t milliseconds);

// The References that wait to be enqueued are chained through `discovered`. This makes `head` the start of the chain,
// wakes whoever serves it, and returns the former start for the collector to link behind its own. It is a strong root.
Object *host_swap_pending_references(Object *head);

// For the log and for the verifier's messages.
const char *host_shape_name(const Shape *shape);
const char *host_version(void);
HeapUsage host_metadata_usage(void);
