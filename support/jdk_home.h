// Where the user's JDK is. gari runs on its class library, and gari-lab compares gari with its HotSpot.
#pragma once

#include "support/base.h"

#define JDK_NEEDED "gari needs a JDK 17, 21 or 25"

typedef struct {
    char *path;         // With links followed. To be freed.
    const char *origin; // How it was found, for messages.
} JdkHome;

// JAVA_HOME, or else the home of the java on PATH. Ends the process with a message if there is neither.
JdkHome jdk_home_find(void);

// The folder that holds bin/PROGRAM once links are followed (to be freed), or NULL.
char *home_of_program(const char *program);
