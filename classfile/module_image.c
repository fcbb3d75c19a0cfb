// The image's format is private to the JDK and may change with it, so the JDK's own libjimage does the reading.
// That library asks for a libjvm.so, and the gari executable answers to this name. An image stays open for good.
#include "classfile/module_image.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/symbol.h"

struct ModuleImage {
    void *file;
    const char *(*package_to_module)(void *file, const char *package);
    // Returns the resource's location, or 0.
    int64_t (*find_resource)(void *file, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*get_resource)(void *file, int64_t location, uint8_t *buffer, int64_t size);
};

static __thread bool in_library;
static bool was_short; // The library goes on after a failed malloc or mmap, and may fault only in a later call.

#define IN_LIBRARY(call)                                      \
    ({                                                        \
        errno = 0;                                            \
        in_library = true;                                    \
        __auto_type result = (call);                          \
        in_library = false;                                   \
        if (errno == ENOMEM) STORE_RELAXED(&was_short, true); \
        result;                                               \
    })

bool module_image_ran_out_of_memory(void) { return in_library && (errno == ENOMEM || LOAD_RELAXED(&was_short)); }

// libjimage maps the whole image, and crashes later if that failed, as it can under `ulimit -v`. So this tries first.
static char *try_mapping(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return text_format("cannot read the JDK's module image %s: %m", path);
    size_t size = MAX((size_t)lseek(file, 0, SEEK_END), 1);
    void *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);
    char *problem = memory == MAP_FAILED ? text_format("cannot map the JDK's module image %s: %m", path) : NULL;
    if (!problem) munmap(memory, size);
    close(file);
    return problem;
}

ModuleImage *module_image_open(const char *java_home, char **problem) {
    AUTO_FREE char *image_path = text_format("%s/lib/modules", java_home);
    AUTO_FREE char *library_path = text_format("%s/lib/libjimage.so", java_home);
    *problem = try_mapping(image_path);
    if (*problem) return NULL;
    void *library = IN_LIBRARY(dlopen(library_path, RTLD_NOW));
    if (!library) {
        *problem = text_format("cannot load the JDK's image reader: %s", dlerror());
        return NULL;
    }
    void *(*open_image)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    ModuleImage image = {
        .package_to_module = dlsym(library, "JIMAGE_PackageToModule"),
        .find_resource = dlsym(library, "JIMAGE_FindResource"),
        .get_resource = dlsym(library, "JIMAGE_GetResource"),
    };
    if (!open_image || !image.package_to_module || !image.find_resource || !image.get_resource) {
        *problem = text_format("%s lacks a JIMAGE function that gari needs", library_path);
        return NULL;
    }
    int32_t error = 0;
    image.file = IN_LIBRARY(open_image(image_path, &error));
    if (!image.file) {
        *problem = was_short ? text_format("out of native memory: cannot open %s", image_path)
                             : text_format("%s is damaged, or is no module image of this JDK", image_path);
        return NULL;
    }
    return memcpy(allocate_zeroed(1, sizeof image), &image, sizeof image);
}

const char *module_image_find_package(ModuleImage *image, const char *package) {
    // A mere parent of packages, such as "java", has an empty module name.
    const char *module = IN_LIBRARY(image->package_to_module(image->file, package));
    return module && *module ? module : NULL;
}

Resource module_image_read(ModuleImage *image, const char *module, const char *file_name, Arena *arena) {
    int64_t size = 0;
    int64_t location = IN_LIBRARY(image->find_resource(image->file, module, "", file_name, &size));
    if (location == 0) return (Resource){0};
    Symbol source = symbol_of(module);
    if ((uint64_t)size > RESOURCE_SIZE_LIMIT) return resource_too_large(source, file_name);
    uint8_t *bytes = arena_allocate(arena, (size_t)size);
    if (IN_LIBRARY(image->get_resource(image->file, location, bytes, size)) != size)
        return resource_unreadable(source, file_name, "the module image is damaged");
    return (Resource){.bytes = bytes, .length = (size_t)size, .source = source};
}
