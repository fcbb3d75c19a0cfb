// Loader constraints (JVMS 5.3.4). When a class calls into another loader's, a name in the descriptor might mean a
// different class on each side, and an object could pass for what it is not. The VM does not load the named classes
// to find out. It notes that the two loaders must agree, and checks that when either of them loads the name.
#include "vm/classes/construction.h"
#include "vm/objects/exceptions.h"

// The loaders that must agree on one name are a set in a union-find forest (Tarjan, 1975). Each loader's table leads
// from the name to a node, and the root of that node's tree stands for the set.
typedef struct Agreement {
    struct Agreement *parent;
    Class *class;     // In a root. NULL until one of the loaders has loaded it.
    uint32_t holders; // The loaders and nodes that point to it. It is freed with the last.
    uint8_t rank;     // A bound on the tree's height. Hanging the lower tree under the higher keeps that logarithmic.
} Agreement;

static Agreement *root_of(Agreement *node) {
    while (node && node->parent) node = node->parent;
    return node;
}

static Agreement *find_agreement(const Loader *loader, Symbol name) {
    assert(lock_is_held(&classes_lock));
    return root_of(map_get(&loader->agreements, name));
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
    *agreement = (Agreement){.class = map_get(&loader->classes, name), .holders = 1};
    map_put(&loader->agreements, symbol_keep(name), agreement);
    return agreement;
}

static bool join(Loader *first, Loader *second, Symbol name) {
    Agreement *a = agreement_of(first, name), *b = agreement_of(second, name);
    if (a == b) return true;
    if (a->class && b->class && a->class != b->class) return false;
    Agreement *higher = a->rank >= b->rank ? a : b, *lower = higher == a ? b : a;
    if (!higher->class) higher->class = lower->class;
    if (higher->rank == lower->rank) higher->rank++;
    lower->parent = higher;
    higher->holders++;
    return true;
}

// The next class in a descriptor on which loaders could disagree, or NULL. Only the JDK can define a class under java/,
// and it defines each once.
static const char *next_disputable(const char *at) {
    while ((at = strchr(at, 'L')) && text_starts_with(at, "Ljava/")) at = descriptor_skip(at);
    return at;
}

bool constraints_apply_to(Symbol descriptor) { return next_disputable(descriptor) != NULL; }

// Returns the first name on which the loaders already disagree, or NULL.
static Symbol join_all(Loader *first, Loader *second, const char *descriptor) {
    for (const char *at = descriptor; (at = next_disputable(at)); at = descriptor_skip(at)) {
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
    return throw_new(
        thread, "java/lang/LinkageError",
        "loader constraint violation: when linking %s.%s, the class loader %s of %s and the class loader %s of %s "
        "have different Class objects for the type %s used in the signature",
        class_java_name(second), member, first_loader, class_java_name(first), second_loader, class_java_name(second),
        disputed);
}

// ---- Unloading. ----

static void release(Agreement *node) {
    while (node && --node->holders == 0) {
        Agreement *parent = node->parent;
        free(node);
        node = parent;
    }
}

static bool drop_entry(MapEntry *entry) {
    release(entry->value);
    symbol_release(entry->key);
    return false;
}

// Points the entry straight at its root, so that the nodes of dead loaders in between are freed.
static bool purge_entry(MapEntry *entry) {
    Agreement *root = root_of(entry->value);
    root->holders++;
    release(entry->value);
    entry->value = root;
    // A loader keeps the classes that it has loaded, so none of those that are left has seen a dead class.
    if (root->class && root->class->is_dead) root->class = NULL;
    // A loader that is left alone stays bound to a live class, since it may have been handed instances.
    return root->holders > 1 || root->class || drop_entry(entry);
}

void constraints_purge(Loader *dead) {
    assert(lock_is_held(&classes_lock));
    for (; dead; dead = dead->next) map_filter(&dead->agreements, drop_entry);
    for (Loader *loader = &boot_loader; loader; loader = loader->next) map_filter(&loader->agreements, purge_entry);
}
