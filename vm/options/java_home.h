// The folder that a program sees as java.home.
#pragma once

// Returns a folder that is like the JDK in all but one file: its bin/java is `gari`. Both paths have no links in them.
// Returns NULL if there is no safe place for such a folder.
char *java_home_for(const char *jdk_path, const char *gari);
