// Soft, weak, final and phantom references, and the VM's weak roots, for every collector.
//
// The object that a java.lang.ref.Reference refers to, its *referent*, must not stay alive just because of that. So a
// trace does not follow a referent. It puts the Reference on a list here, which is called *discovery*. When the trace
// has ended, whatever it did not reach is not strongly reachable, and the lists are *processed* from strong to weak: a
// Reference whose referent has died is cleared, and goes to the VM to be enqueued.
#pragma once

#include "gc/host.h"

// What the processor asks of the trace that it serves.
typedef struct {
    // Returns where the object is now, or NULL if the trace has not reached it. Any worker may ask.
    Object *(*survivor)(Object *object, void *context);
    // Traces from the object, and returns where it is now. It may leave the rest of that to `trace_rest`.
    Object *(*keep_alive)(Object *object, void *context);
    void *context;
    // These may be NULL. A trace that has the second is of the young generation, and needs only the recent weak roots.
    void (*trace_rest)(void *context);
    LivenessTest *is_young;
} Tracer;

// A zeroed one is ready for use.
typedef struct {
    unsigned worker_count; // The most that discover at once, if the owner sets it. They also share the processing.
    Tracer tracer;
    struct Findings *findings; // One for each worker.
    bool discovering;

    bool clear_all_soft;
    bool spared_soft; // Whether the last trace kept a referent only because its SoftReference was used lately.
} ReferenceProcessor;

void references_begin(ReferenceProcessor *references, Tracer tracer, bool clear_all_soft);

// Offers a Reference that the trace has reached, at its final place for this trace. Returns false if the trace must
// treat the referent as an ordinary field.
bool references_discover(ReferenceProcessor *references, Object *reference, const Shape *shape);

bool references_have_finalizers(const ReferenceProcessor *references);

// The first processes soft, weak and final references, and after it no more objects come back to life. The second
// processes the others and the weak roots, and gives the dead References to the host.
void references_process_to_finalizers(ReferenceProcessor *references);
void references_process_rest(ReferenceProcessor *references);

static inline void references_process(ReferenceProcessor *references) {
    references_process_to_finalizers(references);
    references_process_rest(references);
}

// Advances the soft references' clock at the end of a collection. The fuller the heap, the sooner they are cleared.
void references_advance_clock(void);
