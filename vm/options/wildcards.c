// A class path's entry DIR/* stands for the jars of that folder. The launcher expands it, as java's does.
#include "vm/options/option_table.h"

#include <dirent.h>
#include <errno.h>

#include "support/memory_stream.h"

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
