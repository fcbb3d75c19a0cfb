// A group is a folder, and a limit is a file in it. The limits of the enclosing groups hold too, so the lowest counts.
// Version 1 has a tree for each controller, and version 2 one tree for all the others. See cgroups(7).
#include "support/container.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define MOUNT_POINT "/sys/fs/cgroup"

bool container_support = true;

// The numbers on a file's line. One that is missing or not positive, as "max" and -1 are, reads as 0.
typedef struct {
    size_t first, second;
} Numbers;

static Numbers read_numbers(const char *group, const char *name) {
    AUTO_FREE char *path = text_format("%s/%s", group, name);
    FILE *file = fopen(path, "re");
    if (!file) return (Numbers){0};
    char line[64] = "", *rest = line;
    long first = fgets(line, sizeof line, file) ? strtol(line, &rest, 10) : 0, second = strtol(rest, NULL, 10);
    fclose(file);
    return (Numbers){(size_t)MAX(first, 0), (size_t)MAX(second, 0)};
}

// ---- One group's own limit, or 0. ----

typedef size_t LimitReader(const char *group, bool is_version_1);

static size_t read_memory(const char *group, bool is_version_1) {
    size_t bytes = read_numbers(group, is_version_1 ? "memory.limit_in_bytes" : "memory.max").first;
    return bytes < (size_t)1 << 62 ? bytes : 0; // Version 1 says "none" with a huge number.
}

// A group may use so many microseconds of processor time, its quota, in each period.
static size_t read_processors(const char *group, bool is_version_1) {
    Numbers numbers = read_numbers(group, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max");
    size_t quota = numbers.first;
    size_t period = quota && is_version_1 ? read_numbers(group, "cpu.cfs_period_us").first : numbers.second;
    return period ? (quota + period - 1) / period : 0;
}

// ---- Finding the groups. ----

static bool lists(char *controllers, const char *wanted) {
    while (controllers) {
        if (text_equals(strsep(&controllers, ","), wanted)) return true;
    }
    return false;
}

// The path of our group within the controller's tree (to be freed), or NULL. A line is NUMBER:CONTROLLERS:PATH, and
// version 2's lists no controllers.
static char *find_own_group(const char *controller, bool *is_version_1) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return NULL;
    AUTO_FREE char *line = NULL;
    char *path = NULL;
    for (size_t capacity = 0; !*is_version_1 && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest) continue;
        *is_version_1 = lists(controllers, controller);
        if (!*is_version_1 && *controllers) continue;
        free(path);
        path = text_format("%.*s", (int)strcspn(rest, "\n"), rest);
    }
    fclose(file);
    return path;
}

// A container may have only its own part of the tree mounted, and yet be told the path from the host's root. So this
// takes the longest end of the path that exists. To be freed.
static char *find_folder(const char *tree, const char *path) {
    for (; path && path[0] && path[1]; path = strchr(path + 1, '/')) {
        char *folder = text_format("%s%s", tree, path);
        if (!strstr(path, "/..") && access(folder, F_OK) == 0) return folder;
        free(folder);
    }
    return text_format("%s", tree);
}

static size_t lowest_limit(const char *controller, LimitReader *read_limit) {
    bool is_version_1 = false;
    AUTO_FREE char *path = container_support ? find_own_group(controller, &is_version_1) : NULL;
    if (!path) return CONTAINER_NO_LIMIT;
    AUTO_FREE char *tree = is_version_1 ? text_format(MOUNT_POINT "/%s", controller) : text_format(MOUNT_POINT);
    AUTO_FREE char *group = find_folder(tree, path);
    size_t lowest = CONTAINER_NO_LIMIT;
    for (; strlen(group) >= strlen(tree); *strrchr(group, '/') = '\0') {
        size_t limit = read_limit(group, is_version_1);
        if (limit) lowest = MIN(lowest, limit);
    }
    return lowest;
}

static size_t memory, processors;

static void find_memory(void) { memory = lowest_limit("memory", read_memory); }
static void find_processors(void) { processors = lowest_limit("cpu", read_processors); }

size_t container_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_memory);
    return memory;
}

size_t container_processors(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_processors);
    return processors;
}
