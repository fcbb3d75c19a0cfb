#include "vm/objects/references.h"

#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/threads/safepoint.h"

static Root pending;

// Only the reference handler thread waits, so one permit is enough.
static Parker arrival = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

bool references_are_pending(void) { return root_load(&pending) != NULL; }

void references_wait_for_pending(Thread *thread) {
    while (!references_are_pending()) {
        safepoint_enter(thread);
        parker_park(&arrival, NO_DEADLINE);
        safepoint_leave(thread);
    }
}

Handle references_take_pending(Thread *thread) {
    Handle head = handle_new(thread, root_load(&pending));
    root_store(&pending, NULL);
    return head;
}

void references_visit(RootVisitor *visit, void *context) {
    if (pending.encoded) visit(&pending.encoded, ROOT_VM, context);
}

Object *host_swap_pending_references(Object *head) {
    Object *former = root_load(&pending);
    root_store(&pending, head);
    parker_unpark(&arrival);
    return former;
}

ReferenceLayout host_reference_layout(void) {
    return (ReferenceLayout){
        .referent = known_field.Reference_referent,
        .next = known_field.Reference_next,
        .discovered = known_field.Reference_discovered,
        .soft_timestamp = known_field.SoftReference_timestamp,
    };
}

void host_set_soft_reference_clock(int64_t milliseconds) {
    Object *mirror = known_class.SoftReference ? class_mirror(known_class.SoftReference) : NULL;
    if (mirror) FIELD_AT(int64_t, mirror, known_field.SoftReference_clock) = milliseconds;
}
