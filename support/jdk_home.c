#include "support/jdk_home.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <sys/auxv.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // As in Linux.

// The folder above that of the program, if it has a JDK's `release` file. To be freed.
static char *home_around(const char *program) {
    AUTO_FREE char *copy = text_format("%s", program);
    AUTO_FREE char *above = text_format("%s/..", dirname(copy)), *release = text_format("%s/release", above);
    return access(release, F_OK) == 0 ? realpath(above, NULL) : NULL;
}

// A `java` is often a chain of links, as /usr/bin/java is, and its JDK is the last one along that chain. The chain's
// end is not enough, because a JDK's bin/java may itself be a link to gari.
static char *home_of_java(const char *java) {
    char *home = NULL, target[PATH_MAX];
    AUTO_FREE char *path = text_format("%s", java);
    for (int links = 0; links < MOST_LINKS; links++) {
        const char *slash = strrchr(path, '/');
        char *around = slash && text_equals(slash, "/java") ? home_around(path) : NULL;
        if (around) {
            free(home);
            home = around;
        }
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) break;
        AUTO_FREE char *link = path;
        path = text_format("%s/%.*s", *target == '/' ? "" : dirname(link), (int)length, target);
    }
    return home;
}

// The kernel tells which file it was asked to run. If that is a #! script, the first argument names its interpreter.
static char *home_of_this_program(void) {
    const char *file = (const char *)getauxval(AT_EXECFN), *name = program_invocation_name;
    AUTO_FREE char *path = text_format("%s%s", strchr(file, '/') ? "" : "./", file);
    char *home = home_of_java(path);
    return home || text_equals(name, file) || !strchr(name, '/') ? home : home_of_java(name);
}

static char *home_of_java_on_path(void) {
    const char *search_path = getenv("PATH");
    AUTO_FREE char *folders = text_format("%s", search_path ? search_path : "");
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        AUTO_FREE char *java = text_format("%s/java", *folder ? folder : ".");
        if (access(java, X_OK) != 0) continue;
        char *home = home_of_java(java);
        if (home) return home;
        // It belongs to no JDK. The caller will say so, and name the folder.
        AUTO_FREE char *real = realpath(java, NULL);
        if (real) return text_format("%s", dirname(dirname(real)));
    }
    return NULL;
}

JdkHome jdk_home_search(void) {
    char *path = home_of_this_program();
    if (path) return (JdkHome){.path = path, .origin = "the path of this java"};
    const char *variable = getenv("JAVA_HOME");
    if (variable && *variable) {
        path = realpath(variable, NULL);
        if (path) return (JdkHome){.path = path, .origin = "JAVA_HOME"};
        return (JdkHome){.problem = text_format("no JDK in %s (from JAVA_HOME): %m. " JDK_NEEDED, variable)};
    }
    path = home_of_java_on_path();
    if (path) return (JdkHome){.path = path, .origin = "the java on PATH"};
    return (JdkHome){.problem =
                         text_format("no JDK found: JAVA_HOME is not set, and there is no java on PATH. " JDK_NEEDED)};
}

JdkHome jdk_home_find(void) {
    JdkHome home = jdk_home_search();
    if (home.problem) fail("%s", home.problem);
    return home;
}
