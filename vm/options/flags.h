// The -XX flags by name. Each is a row of the option table, or else the Use<name>GC of one of gc_collectors.
#pragma once

#include "gc/gc.h"

// Returns NULL if the name is no row's.
const struct Option *flag_find(const char *name);

// "UseSerialGC", to be freed; and the way back, which gives NULL for any other flag.
char *flag_of_collector(const Collector *collector);
const Collector *flag_collector(const char *name);

// The name in -XX:+Name, -XX:-Name or -XX:Name=value, to be freed.
char *flag_name(const char *word);

// Whether an option has set the flag, by its name or as -Xmx sets MaxHeapSize.
bool flag_was_given(const char *name);

// The value that it has now, to be freed; NULL for a flag that has no value in gari.
char *flag_value(const char *name);
