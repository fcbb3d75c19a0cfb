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
    // Returns where the object is now, or NULL if the trace has not reached it.
    Object *(*survivor)(Object *object, void *context);
    // Traces from the object to the end, and returns where it is now.
    Object *(*keep_alive)(Object *object, void *context);
    void *context;
} Tracer;

// A zeroed one is ready for use.
typedef struct {
    Tracer tracer;
    pthread_mutex_t lock;                          // Several workers may discover at once.
    VECTOR(Root) discovered[STRENGTH_PHANTOM + 1]; // Roots, since a Reference may move before it is processed.
    bool discovering;
    Object *pending_head, *pending_tail; // The References that this collection has found dead.

    bool clear_all_soft;
    bool spared_soft; // Whether the last trace kept a referent only because its SoftReference was used lately.
} ReferenceProcessor;

void references_begin(ReferenceProcessor *references, Tracer tracer, bool clear_all_soft);

// Offers a Reference that the trace has reached, at its final place for this trace. Returns false if the trace must
// treat the referent as an ordinary field.
bool references_discover(ReferenceProcessor *references, Object *reference, const Shape *shape);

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
