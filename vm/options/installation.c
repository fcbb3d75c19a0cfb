// Finding the two things that gari needs beside itself: a JDK, and the classes of jdk-stubs/.
#include "vm/options/command_line.h"

#include <errno.h>
#include <unistd.h>

#include "support/jdk_home.h"
#include "vm/jdk/version.h"

// The feature version in the JDK's `release` file, or 0. Up to Java 8 the version began with "1.".
static int read_version(const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = text_format("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file && (errno == ENOENT || errno == ENOTDIR)) return 0;
    if (!file) fail("cannot read %s: %m", path);
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    int version = 0;
    while (!version && getline(&line, &capacity, file) > 0) {
        if (!text_starts_with(line, key)) continue;
        const char *number = line + strlen(key);
        version = (int)strtol(text_starts_with(number, "1.") ? number + 2 : number, NULL, 10);
    }
    if (!version && !feof(file)) fail("cannot read %s: %m", path);
    fclose(file);
    return version;
}

void options_find_jdk(void) {
    JdkHome found = jdk_home_find();
    const char *home = found.path, *origin = found.origin;
    options.java_home = home;

    int version = read_version(home);
    if (!version) fail("no JDK in %s (from %s): it has no `release` file with a version. " JDK_NEEDED, home, origin);
    jdk = jdk_traits(version);
    if (!jdk) fail("JDK %d in %s (from %s) is not supported. " JDK_NEEDED, version, home, origin);

    static const char *const needed[] = {"lib/modules", "lib/libjava.so", "lib/libjimage.so"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        AUTO_FREE char *path = text_format("%s/%s", home, needed[i]);
        if (access(path, R_OK) != 0) fail("the JDK in %s (from %s) is incomplete: %s: %m", home, origin, needed[i]);
    }
}

void options_find_stubs(void) {
    AUTO_FREE char *home = home_of_program("/proc/self/exe");
    if (!home) fail("cannot find gari's own executable through /proc/self/exe: %m");
    options.stubs_path = text_format("%s/lib/gari/stubs.jar", home);
    options.api_path = text_format("%s/lib/gari/api", home);
    if (access(options.stubs_path, R_OK) != 0)
        fail("cannot read %s: %m. It must be kept together with bin/gari", options.stubs_path);
}
