// Finding the two things that gari needs beside itself: a JDK, and the classes of jdk-stubs/.
#include "vm/options/command_line.h"

#include <libgen.h>
#include <unistd.h>

#include "vm/jdk/version.h"

#define WHAT_IS_NEEDED "gari needs a JDK 17, 21 or 25"

// The folder that holds bin/PROGRAM once links are followed (to be freed), or NULL.
static char *home_of(const char *program) {
    AUTO_FREE char *path = realpath(program, NULL);
    return path ? text_format("%s", dirname(dirname(path))) : NULL;
}

static char *home_of_java_on_path(void) {
    const char *search_path = getenv("PATH");
    AUTO_FREE char *folders = text_format("%s", search_path ? search_path : "");
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        AUTO_FREE char *java = text_format("%s/java", *folder ? folder : ".");
        char *home = access(java, X_OK) == 0 ? home_of(java) : NULL;
        if (home) return home;
    }
    fail("no JDK found: JAVA_HOME is not set, and there is no java on PATH. " WHAT_IS_NEEDED);
}

// The feature version in the JDK's `release` file, or 0. Up to Java 8 the version began with "1.".
static int read_version(const char *home) {
    static const char key[] = "JAVA_VERSION=\"";
    AUTO_FREE char *path = text_format("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file) return 0;
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    int version = 0;
    while (!version && getline(&line, &capacity, file) > 0) {
        if (!text_starts_with(line, key)) continue;
        const char *number = line + strlen(key);
        version = (int)strtol(text_starts_with(number, "1.") ? number + 2 : number, NULL, 10);
    }
    fclose(file);
    return version;
}

void options_find_jdk(void) {
    const char *variable = getenv("JAVA_HOME");
    bool from_variable = variable && *variable;
    const char *origin = from_variable ? "JAVA_HOME" : "the java on PATH";
    const char *home = from_variable ? realpath(variable, NULL) : home_of_java_on_path();
    if (!home) fail("no JDK in %s (from JAVA_HOME): %m. " WHAT_IS_NEEDED, variable);
    options.java_home = home;

    int version = read_version(home);
    if (!version)
        fail("no JDK in %s (from %s): it has no `release` file with a version. " WHAT_IS_NEEDED, home, origin);
    jdk = jdk_traits(version);
    if (!jdk) fail("JDK %d in %s (from %s) is not supported. " WHAT_IS_NEEDED, version, home, origin);

    static const char *const needed[] = {"lib/modules", "lib/libjava.so", "lib/libjimage.so"};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        AUTO_FREE char *path = text_format("%s/%s", home, needed[i]);
        if (access(path, R_OK) != 0) fail("the JDK in %s (from %s) is incomplete: %s: %m", home, origin, needed[i]);
    }
}

void options_find_stubs(void) {
    AUTO_FREE char *home = home_of("/proc/self/exe");
    if (!home) fail("cannot find gari's own executable through /proc/self/exe: %m");
    options.stubs_path = text_format("%s/lib/gari/stubs.jar", home);
    options.api_path = text_format("%s/lib/gari/api", home);
    if (access(options.stubs_path, R_OK) != 0)
        fail("cannot read %s: %m. It must be kept together with bin/gari", options.stubs_path);
}
