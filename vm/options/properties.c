// The system properties that the VM supplies. The JDK's own libjava adds those of the operating system.
#include "vm/options/option_table.h"

#include "support/memory_stream.h"
#include "vm/jdk/version.h"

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
    const char *boot_libraries = options_property("sun.boot.library.path"); // The user can only add to it.
    options_set_property("sun.boot.library.path", boot_libraries
                                                      ? text_format("%s/lib:%s", options.jdk_path, boot_libraries)
                                                      : text_format("%s/lib", options.jdk_path));
    const char *libraries = getenv("LD_LIBRARY_PATH");
    supply("java.library.path",
           libraries && *libraries ? text_format("%s:" SYSTEM_LIBRARY_PATH, libraries) : SYSTEM_LIBRARY_PATH);

    // No option changes what the VM is. Libraries parse its version, and expect it to start with the JDK's.
    options_set_property("java.vm.name", "gari");
    options_set_property("java.vm.vendor", "The gari project");
    options_set_property("java.vm.version", text_format("%s+0-gari-" GARI_VERSION, options.jdk_version));
    options_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    options_set_property("java.vm.specification.vendor", "Oracle Corporation");
    options_set_property("java.vm.specification.version", text_format("%d", jdk->version));
    options_set_property("jdk.debug", "release");
    supply("sun.nio.MaxDirectMemorySize", "-1"); // The JDK then takes the size of the heap.
    // JMH sends its compiler hints only to a VM whose name it knows, and without them its figures are false.
    supply("jmh.compilerhints.mode", "FORCE_ON");
    supply_launch_properties();
    // The compiler prefers this to java.class.path, and so finds gari.Heap. A folder opens faster than a jar.
    if (launch.mode == LAUNCH_SOURCE)
        supply("env.class.path", text_format("%s:%s", options_property("java.class.path"), options.api_path));
}

char *options_joined_arguments(void) {
    char *text;
    FILE *out = memory_stream_open(&text);
    for (size_t i = 0; i < options.vm_arguments.count; i++)
        fprintf(out, "%s%s", i ? " " : "", options.vm_arguments.items[i]);
    fclose(out);
    return text;
}
