// Finding the two things that gari needs beside itself: a JDK, and the classes of jdk-stubs/.
#include "vm/options/command_line.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "classfile/module_image.h"
#include "support/jdk_home.h"
#include "vm/jdk/version.h"
#include "vm/options/java_home.h"

static const char *own_executable(void) {
    static const char *path;
    if (!path) path = realpath("/proc/self/exe", NULL);
    if (!path && errno == ENOMEM) fail("out of native memory: cannot follow the path /proc/self/exe");
    if (!path) fail("cannot find gari's own executable through /proc/self/exe: %m");
    return path;
}

// The version in the JDK's `release` file, such as "17.0.15"; or NULL.
static char *read_version(const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = text_format("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file && (errno == ENOENT || errno == ENOTDIR)) return NULL;
    if (!file) fail("cannot read %s: %m", path);
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    char *version = NULL;
    while (!version && getline(&line, &capacity, file) > 0) {
        if (!text_starts_with(line, key)) continue;
        const char *number = line + strlen(key);
        version = text_format("%.*s", (int)strcspn(number, "\"\r\n"), number);
    }
    if (!version && !feof(file)) fail("cannot read %s: %m", path);
    fclose(file);
    return version;
}

static char *check_jdk(const char *home, const char *origin) {
    const char *text = options.jdk_version = read_version(home);
    // Up to Java 8 the version began with "1.".
    int version = text ? (int)strtol(text_starts_with(text, "1.") ? text + 2 : text, NULL, 10) : 0;
    if (!version)
        return text_format("no JDK in %s (from %s): it has no `release` file with a version. " JDK_NEEDED, home,
                           origin);
    jdk = jdk_traits(version);
    if (!jdk) return text_format("JDK %d in %s (from %s) is not supported. " JDK_NEEDED, version, home, origin);

    static const char *const needed[] = {"lib/modules", "lib/libjava.so", "lib/libjimage.so"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        AUTO_FREE char *path = text_format("%s/%s", home, needed[i]);
        if (access(path, R_OK) != 0)
            return text_format("the JDK in %s (from %s) is incomplete: %s: %m", home, origin, needed[i]);
    }
    return NULL;
}

char *options_find_jdk(void) {
    JdkHome found = jdk_home_search();
    char *problem = found.problem ? found.problem : check_jdk(found.path, found.origin);
    if (problem) return problem;
    options.jdk_path = found.path;
    options.java_home = java_home_for(found.path, own_executable());
    if (options.java_home) return NULL;
    options.java_home = found.path;
    fputs("Warning: a JVM that this program starts from java.home will be HotSpot, not gari. To prevent that, gari "
          "needs to write in a folder that no other user can change: set XDG_CACHE_HOME to one\n",
          stderr);
    return NULL;
}

char *options_stored_in_jdk(void) {
    char *problem = NULL;
    static ModuleImage *image; // An image stays open for good.
    image = module_image_open(options.java_home, &problem);
    if (!image) fail("%s", problem);
    Arena arena = {0};
    Resource stored = module_image_read(image, "java.base", "jdk/internal/vm/options", &arena);
    if (stored.problem) fail("%s", stored.problem);
    char *text = stored.bytes ? text_format("%.*s", (int)stored.length, (const char *)stored.bytes) : NULL;
    arena_release(&arena);
    return text;
}

void options_find_stubs(void) {
    AUTO_FREE char *executable = text_format("%s", own_executable());
    const char *prefix = dirname(dirname(executable));
    options.stubs_path = text_format("%s/lib/gari/stubs", prefix);
    options.api_path = text_format("%s/lib/gari/api", prefix);
    if (access(options.stubs_path, R_OK | X_OK) != 0)
        fail("cannot read %s: %m. It must be kept together with bin/gari", options.stubs_path);
}
