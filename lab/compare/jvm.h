// A JVM that can be compared, and how its options are spelt.
#pragma once

#include "lab/log/gc_log.h"

typedef struct {
    char *launcher;
    char *name; // "gari", "HotSpot", or for one of --java such as "HotSpot 25.0.1". Fit to be shown.
    enum { JVM_GARI, JVM_HOTSPOT, JVM_OPENJ9 } family;
    bool is_legacy; // It is older than unified logging.
} Jvm;

Jvm jvm_gari(void);
Jvm jvm_hotspot(void);

// The path is a launcher or the folder of a JDK. It is run to learn what it is; if that fails, the process ends.
Jvm jvm_at(const char *path);

static inline bool jvm_may_have(const Jvm *jvm, CollectorId collector) {
    return collector_is_openj9(collector) == (jvm->family == JVM_OPENJ9);
}

// Starts a command line with the launcher, and the options that choose the collector and the log.
Names jvm_command(const Jvm *jvm, CollectorId collector, const char *log_path);

// How many words at the front of a command line are surely options of the JVM, and not the program or its own.
size_t jvm_count_options(char *const *arguments);
