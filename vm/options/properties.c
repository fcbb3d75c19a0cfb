// The system properties that the VM supplies. The JDK's own libjava adds those of the operating system.
#include "vm/options/option_table.h"

#include <dirent.h>
#include <errno.h>

#include "support/memory_stream.h"
#include "vm/jdk/version.h"
#include "vm/vm.h"

// Where Debian and other distributions keep JNI libraries.
#define SYSTEM_LIBRARY_PATH                                                                                 \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:" \
    "/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

static Property *find_property(const char *key) {
    for (size_t i = 0; i < options.properties.count; i++)
        if (text_equals(options.properties.items[i].key, key)) return &options.properties.items[i];
    return NULL;
}

const char *options_property(const char *key) {
    const Property *property = find_property(key);
    return property ? property->value : NULL;
}

void options_set_property(const char *key, const char *value) {
    Property *property = find_property(key);
    if (property)
        property->value = value;
    else
        VECTOR_PUSH(&options.properties, (Property){key, value});
}

static void supply(const char *key, const char *value) {
    if (!find_property(key)) options_set_property(key, value);
}

static int is_jar(const struct dirent *file) {
    const char *extension = strrchr(file->d_name, '.');
    return extension && (text_equals(extension, ".jar") || text_equals(extension, ".JAR"));
}

// A wildcard that matches nothing stays as it is, because an empty entry would mean the current folder.
static void print_expanded(FILE *path, const char *entry) {
    int prefix = (int)strlen(entry) - 1;
    int count = 0;
    AUTO_FREE struct dirent **jars = NULL;
    if (prefix >= 0 && entry[prefix] == '*' && (prefix == 0 || entry[prefix - 1] == '/')) {
        AUTO_FREE char *folder = text_format("%.*s.", prefix, entry);
        count = scandir(folder, &jars, is_jar, alphasort);
        if (count < 0 && errno == ENOMEM) fail("out of native memory: cannot list the jars of %s", entry);
    }
    if (count <= 0) fputs(entry, path);
    for (int i = 0; i < count; i++) {
        fprintf(path, "%s%.*s%s", i ? ":" : "", prefix, entry, jars[i]->d_name);
        free(jars[i]);
    }
}

char *options_expand_wildcards(const char *class_path) {
    char *expanded;
    FILE *path = memory_stream_open(&expanded);
    AUTO_FREE char *entries = text_format("%s", class_path);
    for (char *rest = entries; rest;) {
        print_expanded(path, strsep(&rest, ":"));
        if (rest) fputc(':', path);
    }
    fclose(path);
    return expanded;
}

const char *options_main_name(void) {
    if (launch.mode != LAUNCH_SOURCE) return launch.target;
    return jdk->has_source_launcher ? "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
                                    : "jdk.compiler/com.sun.tools.javac.launcher.Main";
}

static char *java_command(void) {
    char *text;
    FILE *command = memory_stream_open(&text);
    fputs(options_main_name(), command);
    for (size_t i = 0; i < launch.arguments.count; i++) fprintf(command, " %s", launch.arguments.items[i]);
    fclose(command);
    return text;
}

static void supply_launch_properties(void) {
    supply("sun.java.launcher", "SUN_STANDARD");
    if (launch.target) {
        supply("sun.java.command", java_command());
        if (launch.mode == LAUNCH_JAR) options_set_property("java.class.path", launch.target);
        if (launch.mode == LAUNCH_MODULE)
            supply("jdk.module.main", text_format("%.*s", (int)strcspn(launch.target, "/"), launch.target));
        if (launch.mode == LAUNCH_SOURCE && jdk->has_source_launcher) supply("sun.java.launcher.mode", "source");
    }
    if (find_property("java.class.path")) return;
    const char *class_path = getenv("CLASSPATH");
    if (!class_path) class_path = launch.mode == LAUNCH_MODULE ? "" : ".";
    options_set_property("java.class.path", options_expand_wildcards(class_path));
}

void options_supply_properties(void) {
    supply("java.home", options.java_home);
    supply("sun.boot.library.path", text_format("%s/lib", options.java_home));
    const char *libraries = getenv("LD_LIBRARY_PATH");
    supply("java.library.path",
           libraries && *libraries ? text_format("%s:" SYSTEM_LIBRARY_PATH, libraries) : SYSTEM_LIBRARY_PATH);

    supply("java.vm.name", "gari");
    supply("java.vm.vendor", "The gari project");
    supply("java.vm.version", GARI_VERSION);
    supply("java.vm.info", "interpreted mode");
    supply("java.vm.specification.name", "Java Virtual Machine Specification");
    supply("java.vm.specification.vendor", "Oracle Corporation");
    supply("java.vm.specification.version", text_format("%d", jdk->version));
    supply("jdk.debug", "release");
    supply("sun.nio.MaxDirectMemorySize", "-1"); // The JDK then takes the size of the heap.
    supply_launch_properties();
    // The compiler prefers this to java.class.path, and so finds gari.Heap. A folder opens faster than a jar.
    if (launch.mode == LAUNCH_SOURCE)
        supply("env.class.path", text_format("%s:%s", options_property("java.class.path"), options.api_path));
}
