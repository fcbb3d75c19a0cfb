// The work that a trace has found but not yet done. It lives in the C heap, so no graph is too deep for it.
//
// A long array is not pushed element by element. It waits as one run and is taken in pieces, so the list grows with
// the depth of the graph and not with its width. Slots are visited last to first, and thus popped first to last.
#pragma once

#include "gc/heap/slots.h"
#include "gc/schedule/workers.h"
#include "gc/trace/references.h"

enum {
    WORKLIST_PIECE = 256, // In bytes.
    WORKLIST_SHARE_PERIOD = 64,
};

typedef struct {
    VECTOR(void *) items; // Slots or objects, as the trace prefers.
    VECTOR(SlotRun) runs;
    size_t done;
} Worklist;

ALWAYS_INLINE void worklist_push(Worklist *work, void *item) { VECTOR_PUSH(&work->items, item); }
ALWAYS_INLINE bool worklist_has_items(const Worklist *work) { return work->items.count > 0; }
ALWAYS_INLINE void *worklist_pop(Worklist *work) { return work->items.items[--work->items.count]; }

// Work stealing with private lists (Acar, Chargueraud and Rainey, 2013). A worker's own list needs no atomic operation.
// While any worker is idle, each busy one lays out half of its list as an *offer*, in a place of its own. A
// thief takes a whole offer with one exchange. So no lock is taken, except by a thief that goes to sleep.
//
// Invariant: `pending` is the number of busy workers plus that of offers. Only a busy worker makes an offer, so once
// that is zero the trace is over.
typedef struct {
    Worklist *offers[MOST_WORKERS];
    unsigned size; // The most workers that it has had.
    unsigned pending, idle, sleeping;
    pthread_mutex_t lock; // For sleeping.
    pthread_cond_t changed;
} Team;

// Prepares a zeroed or used team for a task. Offers that an earlier task has left are part of it.
void team_begin(Team *team, unsigned size);

// Each worker calls this first, and counts as busy from then on.
static inline void team_join(Team *team) { __atomic_add_fetch(&team->pending, 1, __ATOMIC_SEQ_CST); }

// Between tasks.
bool team_has_offers(const Team *team);
void team_discard_offers(Team *team);

void worklist_look_at_team(Worklist *work, Team *team);

// Is called after each object. Looking at the team only now and then keeps tiny amounts from going back and forth.
ALWAYS_INLINE void worklist_share(Worklist *work, Team *team) {
    if (UNLIKELY(++work->done % WORKLIST_SHARE_PERIOD == 0)) worklist_look_at_team(work, team);
}

// Refills an empty list. Returns false when all the team's lists are empty, which ends the trace.
bool worklist_steal(Worklist *work, Team *team);

// Leaves the team before the trace has ended. What is on the list stays on offer, for the others or for a later task.
void worklist_leave(Worklist *work, Team *team);

// For items that were pushed first to last. Memory is read fastest in ascending order.
static inline void worklist_reverse(Worklist *work) {
    void **items = work->items.items;
    for (size_t low = 0, high = work->items.count; low + 1 < high; low++, high--) {
        void *item = items[low];
        items[low] = items[high - 1];
        items[high - 1] = item;
    }
}

// Visits the first piece of a run, and leaves the rest for later.
ALWAYS_INLINE void worklist_scan_run(Worklist *work, bool narrow, SlotRun run, SlotVisitor *visit, void *context) {
    if (run.end - run.start > WORKLIST_PIECE) {
        VECTOR_PUSH(&work->runs, (SlotRun){run.start + WORKLIST_PIECE, run.end});
        run.end = run.start + WORKLIST_PIECE;
    }
    while (run.end > run.start) {
        run.end -= slots_width(narrow);
        visit(narrow, (HeapSlot *)run.end, context);
    }
}

// Visits one more piece of a waiting run. Returns false if none waits.
ALWAYS_INLINE bool worklist_resume_run(Worklist *work, bool narrow, SlotVisitor *visit, void *context) {
    if (work->runs.count == 0) return false;
    worklist_scan_run(work, narrow, work->runs.items[--work->runs.count], visit, context);
    return true;
}

// Visits the slots that keep other objects alive. A referent is one of them unless `references`, which may be NULL,
// takes charge of it.
ALWAYS_INLINE void worklist_scan_object(Worklist *work, bool narrow, Object *object, const Shape *shape,
                                        ReferenceProcessor *references, SlotVisitor *visit, void *context) {
    assert(shape_is_readable(shape));
    if (shape->kind == SHAPE_PRIMITIVE_ARRAY) return;
    const uint32_t *offsets = shape->reference_offsets;
    for (uint32_t i = shape->reference_count; i > 0; i--) visit(narrow, object_slot(object, offsets[i - 1]), context);
    if (LIKELY(shape->kind == SHAPE_INSTANCE)) return;
    if (shape->kind != SHAPE_REFERENCE)
        worklist_scan_run(work, narrow, slots_run(narrow, object, shape), visit, context);
    else if (!references || !references_discover(references, object, shape))
        visit(narrow, slots_referent(object), context);
}
