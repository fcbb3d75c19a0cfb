#include "lab/compare/jvm.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/compare/trial.h"
#include "support/jdk_home.h"
#include "support/printable.h"

// gari is the one beside this program.
Jvm jvm_gari(void) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    if (!self) fail("cannot find gari-lab's own folder: %s", strerror(errno));
    return (Jvm){text_format("%s/gari", dirname(self)), "gari", JVM_GARI, false};
}

// HotSpot is the one whose class library gari uses. In a folder made by gari-jdk, bin/java is gari, but `release` is a
// link into the real JDK.
Jvm jvm_hotspot(void) {
    AUTO_FREE char *home = jdk_home_find().path;
    AUTO_FREE char *link = text_format("%s/release", home), *release = realpath(link, NULL);
    return (Jvm){text_format("%s/bin/java", release ? dirname(release) : home), "HotSpot", JVM_HOTSPOT, false};
}

// What `java -version` prints, after a line break. To be freed.
static char *ask_version(char *launcher) {
    enum { TIME_LIMIT = 60, LONGEST = 16 * KB };
    int descriptor = memfd_create("version", 0);
    if (descriptor < 0) fail("cannot make a file in memory: %s", strerror(errno));
    AUTO_FREE char *file = text_format("/proc/self/fd/%d", descriptor);
    Trial trial = trial_run((char *[]){launcher, "-version", NULL}, "/dev/null", file, TIME_LIMIT);
    if (trials_interrupted()) trials_finish();
    if (trial.failure) fail("--java: %s -version failed: %s", printable_text(launcher), trial.failure);
    char *text = allocate_zeroed(LONGEST + 2, 1);
    *text = '\n';
    if (pread(descriptor, text + 1, LONGEST, 0) < 0) fail("cannot read a file in memory: %s", strerror(errno));
    close(descriptor);
    return text;
}

Jvm jvm_at(const char *path) {
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    Jvm jvm = {.launcher = text_format("%s%s", path, is_folder ? "/bin/java" : "")};
    AUTO_FREE char *text = ask_version(jvm.launcher);
    const char *version = strstr(text, " version \"");
    if (!version) fail("--java: %s is no JVM, for its -version names no version", printable_text(jvm.launcher));
    version += strlen(" version \"");
    jvm.family = strstr(text, "\ngari ")                            ? JVM_GARI
                 : strstr(text, "OpenJ9") || strstr(text, "IBM J9") ? JVM_OPENJ9
                                                                    : JVM_HOTSPOT;
    jvm.is_legacy = text_starts_with(version, "1.");
    bool is_hotspot = strstr(text, "Server VM") || strstr(text, "Client VM");
    AUTO_FREE char *name = text_format("%s %.*s",
                                       jvm.family == JVM_OPENJ9 ? "OpenJ9"
                                       : is_hotspot             ? "HotSpot"
                                                                : "Java",
                                       (int)MIN(strcspn(version, "\"\n"), 20), version);
    jvm.name = jvm.family == JVM_GARI ? "gari" : printable_text(name);
    return jvm;
}

static PRINTF_LIKE(2) void add(Names *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VECTOR_PUSH(command, text_vformat(format, arguments));
    va_end(arguments);
}

Names jvm_command(const Jvm *jvm, CollectorId collector, const char *log_path) {
    Names command = {0};
    add(&command, "%s", jvm->launcher);
    if (jvm->family == JVM_OPENJ9) {
        if (collector) add(&command, "-Xgcpolicy:%s", collector_names[collector].flag);
        add(&command, "-Xverbosegclog:%s", log_path);
        return command;
    }
    // ZGC and Shenandoah were experimental up to JDK 14.
    if (jvm->family == JVM_HOTSPOT &&
        (collector == COLLECTOR_EPSILON || collector == COLLECTOR_ZGC || collector == COLLECTOR_SHENANDOAH))
        add(&command, "-XX:+UnlockExperimentalVMOptions");
    if (collector) add(&command, "-XX:+Use%sGC", collector_names[collector].flag);
    if (jvm->is_legacy) {
        add(&command, "-Xloggc:%s", log_path);
        add(&command, "-XX:+PrintGCDetails");
        add(&command, "-XX:+PrintGCApplicationStoppedTime");
    } else {
        add(&command, "-Xlog:gc*,safepoint:file=\"%s\":uptime,level,tags:filecount=0", log_path);
    }
    return command;
}

static bool is_among(const char *word, const char *const *words) {
    while (*words && !text_equals(word, *words)) words++;
    return *words != NULL;
}

// An @file may name the program, so the options end there too.
size_t jvm_count_options(char *const *arguments) {
    static const char *const with_value[] = {"-cp",
                                             "-classpath",
                                             "--class-path",
                                             "-p",
                                             "--module-path",
                                             "--upgrade-module-path",
                                             "--add-modules",
                                             "--limit-modules",
                                             "--add-reads",
                                             "--add-exports",
                                             "--add-opens",
                                             "--patch-module",
                                             "--enable-native-access",
                                             "--source",
                                             NULL};
    static const char *const with_program[] = {"-jar", "-m", "--module", "-version", "--version", NULL};
    size_t count = 0;
    for (const char *word; (word = arguments[count]) && *word == '-'; count++) {
        if (is_among(word, with_program) || text_starts_with(word, "--module=")) break;
        count += is_among(word, with_value) && arguments[count + 1];
    }
    return count;
}
