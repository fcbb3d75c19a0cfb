// Loader constraints (JVMS 5.3.4). When a class calls into another loader's, a name in the descriptor might mean a
// different class on each side, and an object could pass for what it is not. The VM does not load the named classes
// to find out. It notes that the two loaders must agree, and checks that when either of them loads the name.
#include "vm/classes/construction.h"
#include "vm/objects/exceptions.h"

// Loaders that must agree on one name.
typedef struct Agreement {
    Class *class; // NULL until one of them has loaded it.
    Map loaders;
    struct Agreement *next;
} Agreement;

static Map agreements; // For each name, a list that is not empty.

static Agreement *find_agreement(const Loader *loader, Symbol name) {
    Agreement *agreement = map_get(&agreements, name);
    while (agreement && !map_get(&agreement->loaders, loader)) agreement = agreement->next;
    return agreement;
}

Class *constraints_required_class(const Loader *loader, Symbol name) {
    const Agreement *agreement = find_agreement(loader, name);
    return agreement ? agreement->class : NULL;
}

void constraints_note_loaded(const Loader *loader, Class *class) {
    Agreement *agreement = find_agreement(loader, class->name);
    if (agreement) agreement->class = class;
}

static Agreement *agreement_of(Loader *loader, Symbol name) {
    Agreement *agreement = find_agreement(loader, name);
    if (agreement) return agreement;
    agreement = allocate_zeroed(1, sizeof(Agreement));
    agreement->class = map_get(&loader->classes, name);
    agreement->next = map_get(&agreements, name);
    if (!agreement->next) symbol_keep(name);
    map_put(&agreement->loaders, loader, loader);
    map_put(&agreements, name, agreement);
    return agreement;
}

static void agreement_free(Agreement *agreement) {
    map_release(&agreement->loaders);
    free(agreement);
}

static void discard(Agreement *agreement, Symbol name) {
    Agreement *first = map_get(&agreements, name), **link = &first;
    while (*link != agreement) link = &(*link)->next;
    *link = agreement->next;
    map_put(&agreements, name, first);
    agreement_free(agreement);
}

static bool join(Loader *first, Loader *second, Symbol name) {
    Agreement *a = agreement_of(first, name), *b = agreement_of(second, name);
    if (a == b) return true;
    if (a->class && b->class && a->class != b->class) return false;
    Agreement *larger = a->loaders.count >= b->loaders.count ? a : b, *smaller = larger == a ? b : a;
    for (size_t i = 0; i < smaller->loaders.capacity; i++) {
        MapEntry entry = smaller->loaders.entries[i];
        if (entry.key) map_put(&larger->loaders, entry.key, entry.value);
    }
    if (!larger->class) larger->class = smaller->class;
    discard(smaller, name);
    return true;
}

// Returns the first name on which the loaders already disagree, or NULL.
static Symbol join_all(Loader *first, Loader *second, const char *descriptor) {
    for (const char *at = descriptor; (at = strchr(at, 'L')); at = descriptor_skip(at)) {
        // Only the JDK can define these, and it defines each once.
        if (text_starts_with(at, "Ljava/")) continue;
        Symbol name = descriptor_class_name(at);
        pthread_mutex_lock(&classes_lock);
        bool agreed = join(first, second, name);
        pthread_mutex_unlock(&classes_lock);
        if (!agreed) return name;
    }
    return NULL;
}

bool constraints_impose(Thread *thread, const Class *first, const Class *second, Symbol member, Symbol descriptor) {
    Symbol disputed = first->loader == second->loader ? NULL : join_all(first->loader, second->loader, descriptor);
    if (!disputed) return true;
    AUTO_FREE char *first_loader = loader_describe(thread, first->loader);
    AUTO_FREE char *second_loader = loader_describe(thread, second->loader);
    throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation: when linking %s.%s, the class loader %s of %s and the class loader %s of %s "
        "have different Class objects for the type %s used in the signature",
        class_java_name(second), member, first_loader, class_java_name(first), second_loader, class_java_name(second),
        disputed);
    return false;
}

// ---- Unloading. ----

static bool is_live_loader(MapEntry *entry) { return !((const Loader *)entry->key)->is_dead; }

// A loader keeps the classes that it has loaded, so none of those that are left has seen a dead class.
static bool purge_name(MapEntry *entry) {
    Agreement *first = entry->value;
    for (Agreement **link = &first, *agreement; (agreement = *link);) {
        map_filter(&agreement->loaders, is_live_loader);
        if (agreement->class && agreement->class->is_dead) agreement->class = NULL;
        if (agreement->loaders.count > 1) {
            link = &agreement->next;
        } else {
            *link = agreement->next;
            agreement_free(agreement);
        }
    }
    if (!first) symbol_release(entry->key);
    entry->value = first;
    return first != NULL;
}

void constraints_purge(void) { map_filter(&agreements, purge_name); }
