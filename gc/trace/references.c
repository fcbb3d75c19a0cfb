// The order of processing is that of java.lang.ref. Soft and weak references are cleared before a finalizer can
// resurrect their referent. Phantom references and weak roots come after, so they outlast any resurrection.
#include "gc/trace/references.h"

#include "gc/heap/slots.h"
#include "gc/heap/watch.h"
#include "gc/schedule/policy_clock.h"
#include "gc/schedule/workers.h"
#include "support/clock.h"
#include "support/log.h"

// The soft references' clock counts milliseconds from the start of the process to the end of the last collection.
static int64_t soft_clock;
static size_t free_after_collection; // Bytes that the heap could still take then.

// What one worker has found.
typedef struct Findings {
    struct List {
        VECTOR(Root) references; // Roots, since a Reference may move before it is processed.
        size_t next_batch;
    } discovered[STRENGTH_PHANTOM + 1];
    Object *pending_head, *pending_tail; // The References that it has found dead.
    char padding[CPU_CACHE_LINE];
} Findings;

enum { BATCH = 128, UNITS_PER_REFERENCE = 2 };

#define FOR_EACH_FINDINGS(each, references) \
    for (Findings *each = (references)->findings; each < (references)->findings + (references)->worker_count; each++)

static void forget(ReferenceProcessor *references, ReferenceStrength strength) {
    FOR_EACH_FINDINGS(findings, references) {
        findings->discovered[strength].references.count = findings->discovered[strength].next_batch = 0;
    }
}

void references_begin(ReferenceProcessor *references, Tracer tracer, bool clear_all_soft) {
    references->worker_count = MAX(references->worker_count, 1);
    if (!references->findings) references->findings = allocate_zeroed(references->worker_count, sizeof(Findings));
    references->tracer = tracer;
    references->clear_all_soft = clear_all_soft;
    references->spared_soft = false;
    references->discovering = true;
    // A concurrent trace may have been abandoned.
    for (ReferenceStrength strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++)
        forget(references, strength);
}

static Findings *own_findings(const ReferenceProcessor *references) {
    assert(this_worker.index < references->worker_count);
    return &references->findings[this_worker.index];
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
    VECTOR_PUSH(&own_findings(references)->discovered[shape->strength].references, entry);
    return true;
}

bool references_have_finalizers(const ReferenceProcessor *references) {
    FOR_EACH_FINDINGS(findings, references) {
        if (findings->discovered[STRENGTH_FINAL].references.count > 0) return true;
    }
    return false;
}

// ---- Processing ----

static HeapSlot *discovered_slot(Object *reference) {
    return object_slot(reference, host_reference_layout().discovered);
}

static void add_pending(ReferenceProcessor *references, Object *reference) {
    Findings *findings = own_findings(references);
    access_store(discovered_slot(reference), findings->pending_head);
    if (!findings->pending_head) findings->pending_tail = reference;
    findings->pending_head = reference;
}

// The steps get only References whose referent the program has not cleared during a concurrent trace.
typedef void Step(ReferenceProcessor *references, Object *reference, Object *referent);

// Each worker starts with its own list, and then helps with the others.
static void share_lists(ReferenceProcessor *references, ReferenceStrength strength, Step *step) {
    for (unsigned turn = 0; turn < references->worker_count; turn++) {
        struct List *list =
            &references->findings[(this_worker.index + turn) % references->worker_count].discovered[strength];
        size_t count = list->references.count;
        for (size_t first; count > 0 && (first = workers_claim(&list->next_batch) * BATCH) < count;) {
            for (size_t i = first; i < MIN(first + BATCH, count); i++) {
                Object *reference = root_load(&list->references.items[i]), *referent = referent_of(reference);
                if (referent) step(references, reference, referent);
                workers_count(UNITS_PER_REFERENCE);
            }
        }
    }
}

static void run_on_workers(const ReferenceProcessor *references, WorkerTask *task, void *context) {
    unsigned most = gc_is_paused() ? MOST_WORKERS : MAX((unsigned)gc_options.conc_gc_threads, 1);
    workers_run(MIN(references->worker_count, most), task, context);
}

static void clear_if_dead(ReferenceProcessor *references, Object *reference, Object *referent) {
    Object *surviving = survivor(references, referent);
    if (!replace_referent(reference, referent, surviving) || surviving) return;
    add_pending(references, reference);
    if (UNLIKELY(watch_is_on)) watch_cleared(reference);
}

static void finalize_if_dead(ReferenceProcessor *references, Object *reference, Object *referent) {
    if (survivor(references, referent)) return;
    access_store(next_slot(reference), reference);
    add_pending(references, reference);
}

static void resurrect(ReferenceProcessor *references, Object *reference, Object *referent) {
    replace_referent(reference, referent, references->tracer.keep_alive(referent, references->tracer.context));
}

// All are judged before any is resurrected, or one finalizable object would hide another that it refers to.
static void judge_to_finalizers(UNUSED unsigned worker, void *references) {
    share_lists(references, STRENGTH_SOFT, clear_if_dead);
    share_lists(references, STRENGTH_WEAK, clear_if_dead);
    share_lists(references, STRENGTH_FINAL, finalize_if_dead);
}

void references_process_to_finalizers(ReferenceProcessor *references) {
    // A Reference that only a finalizable object reaches keeps its referent through this collection, as in HotSpot.
    references->discovering = false;
    run_on_workers(references, judge_to_finalizers, references);
    if (!references_have_finalizers(references)) return;
    FOR_EACH_FINDINGS(findings, references) findings->discovered[STRENGTH_FINAL].next_batch = 0;
    share_lists(references, STRENGTH_FINAL, resurrect);
    if (references->tracer.trace_rest) references->tracer.trace_rest(references->tracer.context);
}

typedef struct {
    ReferenceProcessor *references;
    RootScan weak_roots;
} LastStep;

static void process_weak_root(Object **root, UNUSED RootKind kind, void *references) {
    Object *object = root_load((Root *)root), *surviving = object ? survivor(references, object) : NULL;
    if (surviving != object) root_compare_and_exchange((Root *)root, object, surviving);
    workers_count(1);
}

static bool is_young(Object *object, void *context) {
    const ReferenceProcessor *references = context;
    return references->tracer.is_young(object, references->tracer.context);
}

static void judge_rest(UNUSED unsigned worker, void *context) {
    LastStep *step = context;
    share_lists(step->references, STRENGTH_PHANTOM, clear_if_dead);
    host_share_roots(&step->weak_roots, process_weak_root, step->references);
}

void references_process_rest(ReferenceProcessor *references) {
    assert(!references->discovering);
    RootScan weak_roots = {references->tracer.is_young ? ROOTS_RECENT_WEAK : ROOTS_WEAK, .is_young = is_young};
    run_on_workers(references, judge_rest, &(LastStep){references, weak_roots});
    Object *head = NULL, *tail = NULL;
    FOR_EACH_FINDINGS(findings, references) {
        if (!findings->pending_head) continue;
        if (head) access_store(discovered_slot(findings->pending_tail), head);
        if (!head) tail = findings->pending_tail;
        head = findings->pending_head;
        findings->pending_head = findings->pending_tail = NULL;
    }
    if (head) host_add_pending_references(head, tail);
}

void references_advance_clock(void) {
    HeapUsage usage = gc_usage();
    free_after_collection = usage.max - usage.used;
    soft_clock = (gc_options.is_repeatable ? policy_clock() : log_uptime()) / NANOS_PER_MILLI;
    host_set_soft_reference_clock(soft_clock);
}
