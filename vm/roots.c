// The VM as the collectors' host: this file gives them what gc/host.h asks for.
//
// A collector finds the live objects by following references from the *roots*, the references that lie outside the
// heap. Only the VM knows where those are: in threads' frames, handles and monitors, in classes, and in JNI's global
// references.
//
// Invariant: every reference that the VM keeps across a safepoint is named here. One that was left out would not keep
// its object alive, and would not be corrected when the object moves.
#include "gc/host.h"
#include "vm/classes/construction.h"
#include "vm/classes/metaspace.h"
#include "vm/classes/unloading.h"
#include "vm/compiler_door.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"
#include "vm/objects/recent_roots.h"
#include "vm/objects/references.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/stack/frames.h"
#include "vm/threads/handshake.h"

static Thread *thread_of_mutator(Mutator *mutator) {
    return mutator ? (Thread *)((char *)mutator - offsetof(Thread, mutator)) : NULL;
}

void host_enter_safe(Mutator *self) {
    if (self) safepoint_enter(thread_of_mutator(self));
}

void host_leave_safe(Mutator *self) {
    if (self) safepoint_leave(thread_of_mutator(self));
}

void host_stop_world(Mutator *self, const char *reason) { safepoint_stop_awake(thread_of_mutator(self), reason); }
void host_resume_world(void) { safepoint_resume_world(); }

const char *host_thread_name(void) { return current_thread ? current_thread->name : NULL; }

void host_visit_mutators(void (*visit)(Mutator *mutator, void *context), void *context) {
    Thread *const *threads;
    for (size_t i = safepoint_awake_threads(&threads); i-- > 0;) visit(&threads[i]->mutator, context);
}

static void visit_root(Object **root, RootKind kind, RootVisitor *visit, void *context) {
    if (LOAD_RELAXED(root)) visit(root, kind, context);
}

static void visit_thread(Thread *thread, RootVisitor *visit, void *context) {
    assert(thread_stands_still(thread));
    frames_visit(thread, visit, context);
    for (Object **handle = thread->handles; handle < thread->handles_top; handle++)
        visit_root(handle, ROOT_HANDLE, visit, context);
    for (HeldMonitor *held = thread->monitors; held < thread->monitors_top; held++)
        visit_root(&held->object, ROOT_THREAD, visit, context);
    for (size_t i = 0; i < thread->mutator.pins.count; i++)
        visit_root(&thread->mutator.pins.items[i], ROOT_THREAD, visit, context);
    visit_root(&thread->object, ROOT_THREAD, visit, context);
    visit_root(&thread->current, ROOT_THREAD, visit, context);
    visit_root(&thread->exception, ROOT_THREAD, visit, context);
    visit_root(&thread->scoped_value_cache, ROOT_THREAD, visit, context);
    visit_root(&thread->awaited.encoded, ROOT_HELD, visit, context);
    visit_root(&thread->waiting_object.encoded, ROOT_HELD, visit, context);
}

// A static method has no receiver to keep its class alive.
static void visit_running_classes(Thread *thread, RootVisitor *visit, void *context) {
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        Class *class = frame->method->owner;
        if (!class->is_permanent) visit(&class->mirror.encoded, ROOT_HELD, context);
    }
}

// Static fields are reached through the mirrors. Each loader is a part.
static void visit_classes(bool permanent, Parts *parts, RootVisitor *visit, void *context) {
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        if ((permanent && !loader->is_permanent) || !parts_next_is_mine(parts)) continue;
        if (loader->is_permanent == permanent) {
            visit_root(&loader->object.encoded, ROOT_CLASS, visit, context);
            visit_root(&loader->kept.encoded, ROOT_CLASS, visit, context);
        }
        for (Class *class = loader->defined; class; class = class->next) {
            if (class->is_permanent != permanent) continue;
            visit_root(&class->mirror.encoded, ROOT_CLASS, visit, context);
            visit_root(&class->constants.encoded, ROOT_CLASS, visit, context);
        }
    }
}

static void visit_classes_beside_mutators(bool permanent, RootVisitor *visit, void *context) {
    pthread_mutex_lock(&classes_lock);
    visit_classes(permanent, &(Parts){0}, visit, context);
    pthread_mutex_unlock(&classes_lock);
    if (vm_compiler) vm_compiler->visit_roots(permanent, visit, context);
}

void host_visit_global_roots(RootVisitor *visit, void *context) {
    visit_classes_beside_mutators(true, visit, context);
    globals_visit(HANDLE_GLOBAL, &(Parts){0}, visit, context);
    references_visit(visit, context);
}

void host_visit_unloadable_roots(RootVisitor *visit, void *context) {
    visit_classes_beside_mutators(false, visit, context);
}

// ---- The scans that workers share. ----

typedef struct {
    LivenessTest *is_young;
    RootVisitor *visit;
    void *context;
    bool is_long_idle, has_young;
} YoungSearch;

static void visit_and_look_for_young(Object **root, RootKind kind, void *context) {
    YoungSearch *search = context;
    search->visit(root, search->is_long_idle ? ROOT_IDLE : kind, search->context);
    search->has_young |= search->is_young(*root, search->context);
}

static void share_strong_roots(Parts *parts, bool keeps_all_classes, RootVisitor *visit, void *context) {
    visit_classes(true, parts, visit, context);
    if (keeps_all_classes) visit_classes(false, parts, visit, context);
    if (vm_compiler && parts_next_is_mine(parts)) vm_compiler->visit_roots(true, visit, context);
    if (vm_compiler && keeps_all_classes && parts_next_is_mine(parts)) vm_compiler->visit_roots(false, visit, context);
    for (Thread *thread = safepoint_threads(); thread; thread = thread->next) {
        if (!parts_next_is_mine(parts)) continue;
        YoungSearch search = {parts->scan->is_young, visit, context, .is_long_idle = true};
        if (search.is_young && thread->is_dormant)
            visit_thread(thread, visit_and_look_for_young, &search);
        else
            visit_thread(thread, visit, context);
        if (!keeps_all_classes) visit_running_classes(thread, visit, context);
    }
    globals_visit(HANDLE_GLOBAL, parts, visit, context);
    if (parts_next_is_mine(parts)) references_visit(visit, context);
}

// A thread that has yet to start gets its roots from another.
static void visit_awake_thread(Thread *thread, YoungSearch search) {
    enum { LONG_IDLE = 8 }; // In pauses.
    bool is_idle = thread_is_safe(thread) && thread->cpu_clock != 0 && thread->mutator.pins.count == 0;
    search.is_long_idle = is_idle && thread->mutator.idle_pauses >= LONG_IDLE;
    visit_thread(thread, visit_and_look_for_young, &search);
    thread->is_dormant = is_idle && !search.has_young;
}

static void share_recent_roots(Parts *parts, bool weak, RootVisitor *visit, void *context) {
    LivenessTest *is_young = parts->scan->is_young;
    for (size_t part = 0; part < RECENT_ROOT_PARTS; part++)
        if (parts_next_is_mine(parts)) recent_roots_visit(part, weak, is_young, visit, context);
    if (weak) return;
    Thread *const *threads;
    for (size_t i = safepoint_awake_threads(&threads); i-- > 0;)
        if (parts_next_is_mine(parts))
            visit_awake_thread(threads[i], (YoungSearch){is_young, visit, context, false, false});
    if (parts_next_is_mine(parts)) references_visit(visit, context);
}

void host_share_roots(RootScan *scan, RootVisitor *visit, void *context) {
    Parts parts = {.scan = scan};
    switch (scan->set) {
    case ROOTS_ALL:
    case ROOTS_STRONG: return share_strong_roots(&parts, scan->set == ROOTS_ALL, visit, context);
    case ROOTS_RECENT:
    case ROOTS_RECENT_WEAK: return share_recent_roots(&parts, scan->set == ROOTS_RECENT_WEAK, visit, context);
    case ROOTS_WEAK: interned_strings_visit(&parts, visit, context); globals_visit(HANDLE_WEAK, &parts, visit, context);
    }
}

// ---- Beside the mutators. ----

void host_visit_thread_roots(Mutator *mutator, RootVisitor *visit) {
    visit_thread(thread_of_mutator(mutator), visit, NULL);
    visit_running_classes(thread_of_mutator(mutator), visit, NULL);
}

static void visit_in_handshake(Thread *thread, void *visit) { host_visit_thread_roots(&thread->mutator, visit); }
void host_defer_thread_roots(RootVisitor *visit) { handshake_post_round(NULL, visit_in_handshake, visit); }

static void arrive(Thread *thread, void *context) {
    const Round *round = context;
    if (round->arrive) round->arrive(&thread->mutator);
}

static void answer(Thread *thread, void *context) {
    const Round *round = context;
    if (round->answer) round->answer(&thread->mutator, thread == current_thread);
}

void host_post_round(const Round *round) { handshake_post_round(arrive, answer, (void *)round); }
void host_await_arrivals(void) { handshake_await_arrivals(); }
void host_finish_thread_roots(void) { handshake_finish_round(); }
int64_t host_take_longest_answer(void) { return handshake_take_longest_answer(); }

void host_unload_classes(LivenessTest *is_live, void *context) { classes_unload(is_live, context); }

const char *host_shape_name(const Shape *shape) { return class_java_name((const Class *)shape); }

bool host_shape_is_programs(const Shape *shape) { return class_is_programs((const Class *)shape); }

// The heap may be broken, so this follows no reference.
char *host_slot_name(Object *holder, const HeapSlot *slot) {
    size_t offset = (size_t)((const char *)slot - (char *)holder);
    const Class *class = object_class(holder);
    if (class_is_array(class)) return text_format("element %zu", (offset - ARRAY_HEADER_SIZE) / slot_size());
    FOR_EACH_INSTANCE_FIELD(field, class) {
        if (field->offset == offset)
            return text_format("the field %s.%s", class_java_name(field->owner), field_name(field));
    }
    const Class *owner = class == known_class.Class ? FIELD_AT(Class *, holder, known_field.Class_vmClass) : NULL;
    for (uint32_t i = 0; owner && i < owner->field_count; i++) {
        const Field *field = &owner->fields[i];
        if (field->flags & ACC_STATIC && field->offset == offset)
            return text_format("the static field %s.%s", class_java_name(owner), field_name(field));
    }
    return text_format("the field at offset %zu", offset);
}

const char *host_version(void) { return "gari " GARI_VERSION; }

HeapUsage host_metadata_usage(void) { return metaspace_usage(); }
HeapUsage host_code_usage(void) { return vm_compiler ? vm_compiler->code_usage() : (HeapUsage){0}; }
