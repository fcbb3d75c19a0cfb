// The JDK's libjava, which holds most native methods of java.base.
#pragma once

// Failure ends the process with a message.
void libjava_load(void);

// One of its exports, or NULL.
void *libjava_find(const char *name);
