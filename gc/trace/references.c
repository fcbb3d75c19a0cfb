// The order of processing is that of java.lang.ref. Soft and weak references are cleared before a finalizer can
// resurrect their referent. Phantom references and weak roots come after, so they outlast any resurrection.
#include "gc/trace/references.h"

#include "gc/heap/slots.h"
#include "gc/heap/watch.h"
#include "support/clock.h"
#include "support/log.h"

// The soft references' clock counts milliseconds from the start of the process to the end of the last collection.
static int64_t soft_clock;
static size_t free_after_collection; // Bytes that the heap could still take then.

void references_begin(ReferenceProcessor *references, Tracer tracer, bool clear_all_soft) {
    assert(!references->pending_head);
    references->tracer = tracer;
    references->clear_all_soft = clear_all_soft;
    references->spared_soft = false;
    references->discovering = true;
    // A concurrent trace may have been abandoned.
    for (size_t i = 0; i < COUNT_OF(references->discovered); i++) references->discovered[i].count = 0;
}

static Object *survivor(const ReferenceProcessor *references, Object *object) {
    return references->tracer.survivor(object, references->tracer.context);
}

static Object *referent_of(Object *reference) { return access_load(slots_referent(reference)); }

// The program may be clearing the Reference at the same time. Returns false if it was first.
static bool replace_referent(Object *reference, Object *referent, Object *replacement) {
    return access_compare_and_exchange(slots_referent(reference), referent, replacement) == referent;
}

static HeapSlot *next_slot(Object *reference) { return object_slot(reference, host_reference_layout().next); }

// The least-recently-used policy: a soft referent may lie unused for a set time for each free megabyte.
static bool used_lately(Object *soft) {
    int64_t last_use = *(int64_t *)((char *)soft + host_reference_layout().soft_timestamp);
    size_t free_megabytes = free_after_collection / MB;
    double allowance = (double)free_megabytes * (double)gc_options.soft_ref_lru_policy_ms_per_mb;
    return (double)(soft_clock - last_use) <= allowance;
}

bool references_discover(ReferenceProcessor *references, Object *reference, const Shape *shape) {
    assert(shape->kind == SHAPE_REFERENCE);
    if (!references->discovering) return false;
    Object *referent = referent_of(reference);
    if (!referent || survivor(references, referent)) return false;
    // An inactive FinalReference holds its referent for the finalizer, which has yet to run.
    if (shape->strength == STRENGTH_FINAL && access_load(next_slot(reference))) return false;
    if (shape->strength == STRENGTH_SOFT && !references->clear_all_soft && used_lately(reference)) {
        STORE_RELAXED(&references->spared_soft, true);
        return false;
    }
    Root entry = {0};
    root_store(&entry, reference);
    pthread_mutex_lock(&references->lock);
    VECTOR_PUSH(&references->discovered[shape->strength], entry);
    pthread_mutex_unlock(&references->lock);
    return true;
}

static void add_pending(ReferenceProcessor *references, Object *reference) {
    access_store(object_slot(reference, host_reference_layout().discovered), references->pending_head);
    if (!references->pending_head) references->pending_tail = reference;
    references->pending_head = reference;
}

static void clear_dead(ReferenceProcessor *references, ReferenceStrength strength) {
    for (size_t i = 0; i < references->discovered[strength].count; i++) {
        Object *reference = root_load(&references->discovered[strength].items[i]), *referent = referent_of(reference);
        if (!referent) continue; // The program has cleared it during a concurrent trace.
        Object *surviving = survivor(references, referent);
        if (!replace_referent(reference, referent, surviving) || surviving) continue;
        add_pending(references, reference);
        if (UNLIKELY(watch_is_on)) watch_cleared(reference);
    }
    references->discovered[strength].count = 0;
}

// All are judged before any is resurrected, or one finalizable object would hide another that it refers to.
static void resurrect_finalizable(ReferenceProcessor *references) {
    Root *finals = references->discovered[STRENGTH_FINAL].items;
    size_t count = references->discovered[STRENGTH_FINAL].count;
    for (size_t i = 0; i < count; i++) {
        Object *reference = root_load(&finals[i]), *referent = referent_of(reference);
        if (!referent || survivor(references, referent)) continue;
        access_store(next_slot(reference), reference);
        add_pending(references, reference);
    }
    for (size_t i = 0; i < count; i++) {
        Object *reference = root_load(&finals[i]), *referent = referent_of(reference);
        if (referent)
            replace_referent(reference, referent, references->tracer.keep_alive(referent, references->tracer.context));
    }
    references->discovered[STRENGTH_FINAL].count = 0;
}

static void process_weak_root(Object **root, UNUSED RootKind kind, void *references) {
    Object *object = root_load((Root *)root), *surviving = object ? survivor(references, object) : NULL;
    if (surviving != object) root_compare_and_exchange((Root *)root, object, surviving);
}

void references_process_to_finalizers(ReferenceProcessor *references) {
    // A Reference that only a finalizable object reaches keeps its referent through this collection, as in HotSpot.
    references->discovering = false;
    clear_dead(references, STRENGTH_SOFT);
    clear_dead(references, STRENGTH_WEAK);
    resurrect_finalizable(references);
}

void references_process_rest(ReferenceProcessor *references) {
    assert(!references->discovering);
    clear_dead(references, STRENGTH_PHANTOM);
    host_visit_weak_roots(process_weak_root, references);
    if (references->pending_head) host_add_pending_references(references->pending_head, references->pending_tail);
    references->pending_head = references->pending_tail = NULL;
}

void references_advance_clock(void) {
    HeapUsage usage = gc_usage();
    free_after_collection = usage.max - usage.used;
    soft_clock = log_uptime() / NANOS_PER_MILLI;
    host_set_soft_reference_clock(soft_clock);
}
