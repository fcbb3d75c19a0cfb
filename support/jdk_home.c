#include "support/jdk_home.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

char *home_of_program(const char *program) {
    AUTO_FREE char *path = realpath(program, NULL);
    if (!path && errno == ENOMEM) fail("out of native memory: cannot follow the path %s", program);
    return path ? text_format("%s", dirname(dirname(path))) : NULL;
}

static char *home_of_java_on_path(void) {
    const char *search_path = getenv("PATH");
    AUTO_FREE char *folders = text_format("%s", search_path ? search_path : "");
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        AUTO_FREE char *java = text_format("%s/java", *folder ? folder : ".");
        char *home = access(java, X_OK) == 0 ? home_of_program(java) : NULL;
        if (home) return home;
    }
    fail("no JDK found: JAVA_HOME is not set, and there is no java on PATH. " JDK_NEEDED);
}

JdkHome jdk_home_find(void) {
    const char *variable = getenv("JAVA_HOME");
    if (!variable || !*variable) return (JdkHome){home_of_java_on_path(), "the java on PATH"};
    char *path = realpath(variable, NULL);
    if (!path) fail("no JDK in %s (from JAVA_HOME): %m. " JDK_NEEDED, variable);
    return (JdkHome){path, "JAVA_HOME"};
}
