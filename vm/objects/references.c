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

// A concurrent collector may be adding to the chain.
Handle references_take_pending(Thread *thread) {
    Object *head = root_load(&pending), *found;
    while ((found = root_compare_and_exchange(&pending, head, NULL)) != head) head = found;
    return handle_new(thread, head);
}

void references_visit(RootVisitor *visit, void *context) {
    if (LOAD_RELAXED(&pending.encoded)) visit(&pending.encoded, ROOT_VM, context);
}

void host_add_pending_references(Object *head, Object *tail) {
    Object *former;
    do {
        former = root_load(&pending);
        object_store(tail, known_field.Reference_discovered, former);
    } while (root_compare_and_exchange(&pending, former, head) != former);
    parker_unpark(&arrival);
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
