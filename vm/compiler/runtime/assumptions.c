// What compiled code takes for granted, and what happens when that stops being true.
//
// A guard costs an instruction each time it runs. An assumption costs nothing, but whoever breaks it must find the code
// and stop all its frames before the change can be seen. Installing code and recording a change take the same lock, so
// either the code is refused, or the change finds it.
#include "support/map.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/interpreter/binding.h"
#include "vm/objects/objects.h"

// The methods and classes that any code has ever made an assumption about, each with the class that it is freed with.
// Most changes concern none of them.
static Map subjects;

// A class whose `sole_subclass` is this has several.
static Class several;

Class *class_sole_subclass(const Class *class) {
    Class *sole = LOAD_ACQUIRE(&class->sole_subclass);
    return sole == &several ? NULL : sole;
}

static bool holds(const Assumption *assumption, Object *site, const Object *target) {
    switch (assumption->kind) {
    case ASSUME_NOT_OVERRIDDEN: return !((const Method *)assumption->subject)->is_overridden;
    case ASSUME_SOLE_SUBCLASS: return class_sole_subclass(assumption->subject);
    default: return object_load(site, ((const Field *)assumption->subject)->offset) == target;
    }
}

bool assumptions_hold(const Graph *graph) {
    if (graph->revision != code_revision) return false;
    FOR_EACH(assumption, graph->assumptions) {
        if (assumption.kind == ASSUME_NOT_REVISED) continue;
        bool of_call_site = assumption.kind == ASSUME_CALL_SITE;
        const ConstantObject *objects = graph->objects.items;
        if (!holds(&assumption, of_call_site ? handle_get(objects[assumption.site].handle) : NULL,
                   of_call_site ? handle_get(objects[assumption.target].handle) : NULL))
            return false;
        if (assumption.kind == ASSUME_NOT_OVERRIDDEN)
            map_put(&subjects, assumption.subject, ((const Method *)assumption.subject)->owner);
        else if (assumption.kind == ASSUME_SOLE_SUBCLASS)
            map_put(&subjects, assumption.subject, (Class *)assumption.subject);
    }
    return true;
}

static bool is_alive(MapEntry *subject) { return !((const Class *)subject->value)->is_dead; }

void assumptions_forget_classes(void) {
    pthread_mutex_lock(&code_lock);
    map_filter(&subjects, is_alive);
    pthread_mutex_unlock(&code_lock);
}

// The change is to `site`, if there is one, and else to `subject`.
static void doom_dependents(const void *subject, Object *site, const char *why) {
    for (CompiledCode *compiled = code_list(); compiled; compiled = compiled->next) {
        for (const Assumption *assumption = compiled->assumptions;
             assumption < compiled->assumptions + compiled->assumption_count; assumption++) {
            bool is_broken =
                site ? assumption->kind == ASSUME_CALL_SITE && assumption->site_hash == header_hash(object_header(site))
                     : assumption->kind != ASSUME_NOT_REVISED && assumption->subject == subject;
            if (is_broken) code_doom(compiled, why);
        }
    }
}

// ---- The class hierarchy. ----

static void note_change(const void *subject, const char *why) {
    if (map_get(&subjects, subject)) doom_dependents(subject, NULL, why);
}

// A class that may be unloaded first counts as several, so that no class points to a dead one.
static void note_subclass(Class *super, Class *class) {
    Class *before = super->sole_subclass;
    if (before == class || before == &several) return;
    bool lasts = class == super || class->is_permanent || (class->loader == super->loader && !class->is_weak);
    STORE_RELEASE(&super->sole_subclass, !before && lasts ? class : &several);
    if (before) note_change(super, "a class has got a second subclass");
}

void assumptions_class_linking(Thread *thread, Class *class) {
    if (class_is_interface(class) || !class->super) return;
    pthread_mutex_lock(&code_lock);
    for (uint32_t i = 0; i < class->super->vtable_length; i++) {
        Method *inherited = class->super->vtable[i];
        if (class->vtable[i] == inherited || inherited->is_overridden) continue;
        STORE_RELAXED(&inherited->is_overridden, true);
        note_change(inherited, "a method has been overridden");
    }
    if (!(class->flags & ACC_ABSTRACT)) {
        for (Class *super = class; super; super = super->super) note_subclass(super, class);
        for (uint32_t i = 0; i < class->all_interface_count; i++) note_subclass(class->all_interfaces[i], class);
    }
    pthread_mutex_unlock(&code_lock);
    code_settle(thread, false);
}

// ---- Call sites. One that code relies on has an identity hash, by which it is known without touching that code's
// objects. If two share a hash, some code is discarded needlessly. ----

void assumptions_call_site_changed(Thread *thread, Handle call_site) {
    pthread_mutex_lock(&code_lock);
    if (header_hash(object_header(handle_get(call_site))))
        doom_dependents(NULL, handle_get(call_site), "a call site has got another target");
    pthread_mutex_unlock(&code_lock);
    code_settle(thread, false);
}

// ---- Tools. No code is installed across a revision, so only those since the last call can concern any. ----

void assumptions_code_revised(void) {
    static uint32_t known;
    if (known == code_revision) return;
    pthread_mutex_lock(&code_lock);
    for (CompiledCode *compiled = code_list(); compiled; compiled = compiled->next) {
        for (const Assumption *assumption = compiled->assumptions;
             assumption < compiled->assumptions + compiled->assumption_count; assumption++) {
            if (assumption->kind != ASSUME_NOT_REVISED || ((const Method *)assumption->subject)->revision <= known)
                continue;
            compiled->code->profile->compilations = 0; // It was no bad guess, and is no reason for caution.
            code_doom(compiled, "a tool has changed a method");
        }
    }
    known = code_revision;
    code_settle_in_stopped_world();
    pthread_mutex_unlock(&code_lock);
}
