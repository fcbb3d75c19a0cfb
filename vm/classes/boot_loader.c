// The boot loader looks in gari's stand-ins, then in the JDK's module image, then on -Xbootclasspath/a.
#include <ftw.h>

#include "classfile/module_image.h"
#include "vm/classes/construction.h"
#include "vm/classes/modules.h"
#include "vm/objects/exceptions.h"
#include "vm/options/options.h"

typedef struct {
    const char *source;
    bool is_module;
} PackageSource;

typedef struct Appended {
    ClassPath *path;
    struct Appended *next;
} Appended;

static ModuleImage *image;
static ClassPath *stubs;
static Map stub_names; // There are few, so listing them once is cheaper than asking the disk for each class.
static Appended *appended;
static Map package_sources; // Under classes_lock.

static int note_stub(const char *path, UNUSED const struct stat *status, UNUSED int kind) {
    const char *suffix = strrchr(path, '.'), *name = path + strlen(options.stubs_path) + 1;
    if (!suffix || suffix < name || !text_equals(suffix, ".class")) return 0;
    Symbol symbol = symbol_intern_kept(name, (size_t)(suffix - name));
    map_put(&stub_names, symbol, (void *)symbol);
    return 0;
}

void boot_loader_open(void) {
    char *problem = NULL;
    image = module_image_open(options.java_home, &problem);
    if (!image) fail("%s", problem);
    stubs = class_path_open(options.stubs_path);
    if (ftw(options.stubs_path, note_stub, 1) != 0) fail("cannot list %s: %m", options.stubs_path);
    if (options.boot_class_path) boot_loader_append(options.boot_class_path);
}

void boot_loader_append(const char *entries) {
    Appended *added = allocate_zeroed(1, sizeof *added), **link = &appended;
    added->path = class_path_open(entries);
    for (Appended *found = NULL; !COMPARE_AND_SWAP(link, &found, added); found = NULL) link = &found->next;
}

const char *boot_package_source(Symbol package, bool *is_module) {
    pthread_mutex_lock(&classes_lock);
    const PackageSource *found = map_get(&package_sources, package);
    pthread_mutex_unlock(&classes_lock);
    if (found) *is_module = found->is_module;
    return found ? found->source : NULL;
}

static void note_package_source(Symbol package, PackageSource source) {
    pthread_mutex_lock(&classes_lock);
    if (!map_get(&package_sources, package)) {
        PackageSource *kept = allocate_zeroed(1, sizeof *kept);
        *kept = source;
        map_put(&package_sources, symbol_keep(package), kept);
    }
    pthread_mutex_unlock(&classes_lock);
}

// The image also holds the modules of the other loaders, so only the packages of the boot loader's modules count.
static const char *boot_module_of(Symbol package) {
    const char *module = module_name(module_of_package(&boot_loader, package));
    return module && module_image_find_package(image, package) ? module : NULL;
}

static bool was_found(Resource resource) { return resource.bytes || resource.problem; }

Class *boot_loader_load(Thread *thread, Symbol name) {
    if (!classfile_is_class_name(name)) return NULL;
    AUTO_FREE char *file_name = text_format("%s.class", name);
    Symbol package = package_of(name);
    const char *module = boot_module_of(package);
    Arena arena = {0};
    Resource resource = map_get(&stub_names, name) ? class_path_read(stubs, file_name, &arena) : (Resource){0};
    bool from_image = !was_found(resource) && module;
    if (from_image) resource = module_image_read(image, module, file_name, &arena);
    bool from_jdk = was_found(resource);
    for (Appended *at = LOAD_ACQUIRE(&appended); at && !module && !was_found(resource); at = LOAD_ACQUIRE(&at->next))
        resource = class_path_read(at->path, file_name, &arena);

    AUTO_FREE char *problem = resource.problem;
    if (problem) throw_new(thread, "java/lang/NoClassDefFoundError", "%s (%s)", name, problem);
    if (!resource.bytes) {
        arena_release(&arena);
        return NULL;
    }
    note_package_source(package, (PackageSource){module ? module : resource.source, module != NULL});
    AUTO_FREE char *source = text_format("%s%s", from_image ? "jrt:/" : "", resource.source);
    ClassDefinition definition = {
        .loader = &boot_loader,
        .name = name,
        .bytes = resource.bytes,
        .length = resource.length,
        .source = source,
    };
    return class_define_boot(thread, &definition, &arena, from_jdk);
}
