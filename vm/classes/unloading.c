// Unloading takes three steps: mark what is dead, purge the tables that still point to it, and free it.
// The program may be running. It can come upon a dead class only through those tables, and then holds their lock.
#include "vm/classes/unloading.h"

#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/events.h"
#include "vm/objects/recent_roots.h"

typedef struct {
    LivenessTest *is_live;
    void *context;
    Class *classes; // The dead ones, taken out of their lists.
    Loader *loaders;
} Sweep;

static void sweep_classes(Sweep *sweep, Loader *loader) {
    assert(lock_is_held(&classes_lock));
    for (Class **link = &loader->defined, *class; (class = *link);) {
        if (class->is_permanent || sweep->is_live(class_mirror(class), sweep->context)) {
            link = &class->next;
            continue;
        }
        *link = class->next;
        class->next = sweep->classes;
        class->is_dead = true;
        sweep->classes = class;
    }
}

static void sweep_loaders(Sweep *sweep) {
    sweep_classes(sweep, &boot_loader);
    for (Loader **link = &boot_loader.next, *loader; (loader = *link);) {
        sweep_classes(sweep, loader);
        if (sweep->is_live(root_load(&loader->object), sweep->context)) {
            link = &loader->next;
            continue;
        }
        assert(!loader->defined);
        *link = loader->next;
        loader->next = sweep->loaders;
        loader->is_dead = true;
        sweep->loaders = loader;
    }
}

static void free_dead(const Sweep *sweep) {
    for (Class *class = sweep->classes, *next; class; class = next) {
        next = class->next;
        class_free(class);
    }
    for (Loader *loader = sweep->loaders, *next; loader; loader = next) {
        next = loader->next;
        recent_roots_move(&loader->object, NULL, ROOT_CLASS);
        recent_roots_move(&loader->kept, NULL, ROOT_CLASS);
        modules_free(loader);
        map_release(&loader->classes);
        free(loader);
    }
}

void classes_unload(LivenessTest *is_live, void *context) {
    Sweep sweep = {.is_live = is_live, .context = context};
    pthread_mutex_lock(&classes_lock);
    sweep_loaders(&sweep);
    if (sweep.loaders) constraints_purge(sweep.loaders);
    pthread_mutex_unlock(&classes_lock);
    if (sweep.classes) VM_EVENT(VM_CLASSES_UNLOADED, .class = sweep.classes);
    if (sweep.loaders) modules_purge();
    free_dead(&sweep);
    metaspace_reset_threshold();
}
