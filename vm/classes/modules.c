// The JDK resolves the module graph in Java and reports each node and edge here, so that the VM can check access
// without calling back. The graph loses nodes only with their loader. One lock guards it, and is never held across a
// safepoint.
#include "vm/classes/modules.h"

#include "vm/classes/loader.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

struct Module {
    Loader *loader;
    Handle object; // Global; weak if the loader can die. NULL for an unnamed module that the loader's object holds.
    const char *name, *version;
    bool is_open, reads_all_unnamed;
    Map reads;    // A set of modules.
    Module *next; // A loader's modules form a list that starts with its unnamed one.
};

typedef struct {
    Module *module;
    bool exported_to_all, exported_to_all_unnamed;
    Map exported_to; // A set of modules.
} Package;

static pthread_mutex_t graph_lock = PTHREAD_MUTEX_INITIALIZER;

// Hundreds of its classes are loaded before there is any Java code to define it.
static Module java_base = {.loader = &boot_loader, .name = "java.base"};

static void set_add(Map *set, const Module *module) { map_put(set, module, (void *)module); }

// The caller holds the lock.
static Module *unnamed_module(Loader *loader) {
    assert(lock_is_held(&graph_lock));
    if (!loader->unnamed_module) {
        loader->unnamed_module = allocate_zeroed(1, sizeof(Module));
        loader->unnamed_module->loader = loader;
    }
    return loader->unnamed_module;
}

Module *module_unnamed(Loader *loader) {
    pthread_mutex_lock(&graph_lock);
    Module *module = unnamed_module(loader);
    pthread_mutex_unlock(&graph_lock);
    return module;
}

Module *module_of_package(Loader *loader, Symbol package) {
    if (loader == &boot_loader && !LOAD_ACQUIRE(&java_base.object)) return &java_base;
    pthread_mutex_lock(&graph_lock);
    const Package *known = map_get(&loader->packages, package);
    Module *module = known ? known->module : unnamed_module(loader);
    pthread_mutex_unlock(&graph_lock);
    return module;
}

Module *module_of_object(Object *object) { return FIELD_AT(Module *, object, known_field.Module_vmModule); }

Object *module_object(Module *module) {
    if (module->name || module->loader == &boot_loader) return handle_get(LOAD_ACQUIRE(&module->object));
    return object_load(root_load(&module->loader->object), known_field.ClassLoader_unnamedModule);
}

const char *module_name(const Module *module) { return module->name; }
const char *module_version(const Module *module) { return module->version; }

// ---- Edges. ----

bool module_reads(const Module *from, const Module *to) {
    if (from == to || !from->name || to == &java_base) return true;
    pthread_mutex_lock(&graph_lock);
    bool reads = (from->reads_all_unnamed && !to->name) || map_get(&from->reads, to);
    pthread_mutex_unlock(&graph_lock);
    return reads;
}

void module_add_reads(Module *from, const Module *to) {
    pthread_mutex_lock(&graph_lock);
    if (to)
        set_add(&from->reads, to);
    else
        from->reads_all_unnamed = true;
    pthread_mutex_unlock(&graph_lock);
}

// The caller holds the lock.
static Package *find_package(const Module *module, Symbol name) {
    assert(lock_is_held(&graph_lock));
    Package *package = map_get(&module->loader->packages, name);
    return package && package->module == module ? package : NULL;
}

bool module_exports(const Module *module, Symbol package, const Module *to) {
    if (module == to || !module->name || module->is_open) return true;
    pthread_mutex_lock(&graph_lock);
    const Package *found = find_package(module, package);
    bool exports = found && (found->exported_to_all || (found->exported_to_all_unnamed && !to->name) ||
                             map_get(&found->exported_to, to));
    pthread_mutex_unlock(&graph_lock);
    return exports;
}

bool module_add_exports(Module *module, Symbol package, ExportKind kind, const Module *to) {
    pthread_mutex_lock(&graph_lock);
    Package *found = find_package(module, package);
    if (found) {
        switch (kind) {
        case EXPORT_TO_ONE: set_add(&found->exported_to, to); break;
        case EXPORT_TO_ALL_UNNAMED: found->exported_to_all_unnamed = true; break;
        case EXPORT_TO_ALL: found->exported_to_all = true; break;
        }
    }
    pthread_mutex_unlock(&graph_lock);
    return found;
}

// ---- Nodes. ----

static void give_mirror_its_module(Class *class, void *module) {
    Object *mirror = class_mirror(class);
    if (mirror && class->module == module) object_store(mirror, known_field.Class_module, module_object(module));
}

void module_set_boot_unnamed(Handle object) {
    Module *module = module_unnamed(&boot_loader);
    STORE_RELEASE(&module->object, global_new(handle_get(object), HANDLE_GLOBAL));
    loader_visit_classes(&boot_loader, give_mirror_its_module, module);
}

typedef struct {
    const ModuleDefinition *definition;
    Symbol taken;
} PackageSearch;

// A class stays in its module, so a package that has classes in the unnamed module cannot join a named one.
static void find_taken_package(Class *class, void *context) {
    PackageSearch *search = context;
    if (class->module->name) return;
    for (size_t i = 0; i < search->definition->package_count; i++) {
        if (search->definition->packages[i] == class->package) search->taken = class->package;
    }
}

// The caller holds the lock.
static char *find_conflict(const ModuleDefinition *definition) {
    assert(lock_is_held(&graph_lock));
    for (const Module *other = unnamed_module(definition->loader)->next; other; other = other->next) {
        if (other->name == definition->name) return text_format("Module %s is already defined", other->name);
    }
    for (size_t i = 0; i < definition->package_count; i++) {
        const Package *package = map_get(&definition->loader->packages, definition->packages[i]);
        if (package) {
            return text_format("Package %s for module %s is already in another module, %s, defined to the class loader",
                               definition->packages[i], definition->name, package->module->name);
        }
    }
    return NULL;
}

// The caller holds the lock.
static void add_module(Module *module, const ModuleDefinition *definition) {
    assert(lock_is_held(&graph_lock));
    Loader *loader = definition->loader;
    module->loader = loader;
    module->name = symbol_keep(definition->name);
    module->version = symbol_keep(definition->version);
    module->is_open = definition->is_open;
    module->next = unnamed_module(loader)->next;
    unnamed_module(loader)->next = module;

    for (size_t i = 0; i < definition->package_count; i++) {
        if (map_get(&loader->packages, definition->packages[i])) continue;
        Package *package = allocate_zeroed(1, sizeof(Package));
        package->module = module;
        map_put(&loader->packages, symbol_keep(definition->packages[i]), package);
    }
    FIELD_AT(Module *, handle_get(definition->object), known_field.Module_vmModule) = module;
    HandleKind kind = loader->is_permanent ? HANDLE_GLOBAL : HANDLE_WEAK;
    STORE_RELEASE(&module->object, global_new(handle_get(definition->object), kind));
}

char *module_define(const ModuleDefinition *definition) {
    Loader *loader = definition->loader;
    // The boot loader's modules are the JDK's own and come before its first unnamed class, which spares it the search.
    PackageSearch search = {definition, NULL};
    if (loader != &boot_loader) loader_visit_classes(loader, find_taken_package, &search);
    if (search.taken) {
        return text_format("Package %s for module %s is already in the unnamed module defined to the class loader",
                           search.taken, definition->name);
    }

    bool is_java_base = loader == &boot_loader && definition->name == SYMBOL("java.base");
    pthread_mutex_lock(&graph_lock);
    char *conflict = find_conflict(definition);
    if (!conflict) add_module(is_java_base ? &java_base : allocate_zeroed(1, sizeof(Module)), definition);
    pthread_mutex_unlock(&graph_lock);

    if (is_java_base && !conflict) loader_visit_classes(loader, give_mirror_its_module, &java_base);
    return conflict;
}

// ---- Unloading. ----

static bool is_live_module(MapEntry *entry) { return !((const Module *)entry->key)->loader->is_dead; }

void modules_purge(void) {
    pthread_mutex_lock(&graph_lock);
    for (Loader *loader = &boot_loader; loader; loader = LOAD_ACQUIRE(&loader->next)) {
        for (Module *module = loader->unnamed_module; module; module = module->next)
            map_filter(&module->reads, is_live_module);
        for (size_t i = 0; i < loader->packages.capacity; i++) {
            Package *package = loader->packages.entries[i].value;
            if (package) map_filter(&package->exported_to, is_live_module);
        }
    }
    pthread_mutex_unlock(&graph_lock);
}

static bool free_package(MapEntry *entry) {
    Package *package = entry->value;
    symbol_release(entry->key);
    map_release(&package->exported_to);
    free(package);
    return false;
}

void modules_free(Loader *loader) {
    assert(loader->is_dead);
    map_filter(&loader->packages, free_package);
    for (Module *module = loader->unnamed_module, *next; module; module = next) {
        next = module->next;
        global_delete(module->object);
        symbol_release(module->name);
        symbol_release(module->version);
        map_release(&module->reads);
        free(module);
    }
}
