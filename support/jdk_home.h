// Where the user's JDK is. gari runs on its class library, and gari-lab compares gari with its HotSpot.
#pragma once

#include "support/base.h"

#define JDK_NEEDED "gari needs a JDK 17, 21 or 25"

typedef struct {
    char *path;         // With links followed. To be freed.
    const char *origin; // How it was found, for messages.
    char *problem;      // Why there is no path. To be freed.
} JdkHome;

// The JDK as whose bin/java this program was started, or else JAVA_HOME, or else the home of the java on PATH.
JdkHome jdk_home_search(void);

// The same, but it ends the process with a message if there is none.
JdkHome jdk_home_find(void);
