#include "lab/compare/starvation.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>

// The file holds the time on a processor, the time in the run queue, and the number of time slices.
static bool read_wait(const char *folder, const char *thread, uintptr_t *wait) {
    AUTO_FREE char *path = text_format("%s/%s/schedstat", folder, thread);
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char line[80];
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    if (second) *wait = strtoull(second, NULL, 10);
    return second != NULL;
}

void starvation_sample(Starvation *starvation, pid_t process) {
    AUTO_FREE char *folder = text_format("/proc/%d/task", process);
    DIR *threads = opendir(folder);
    if (!threads) return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        const void *id = (const void *)strtoul(entry->d_name, NULL, 10);
        uintptr_t wait = 0;
        if (!id || !read_wait(folder, entry->d_name, &wait)) continue;
        uintptr_t before = (uintptr_t)map_get(&starvation->waits, id);
        starvation->total += (double)(wait >= before ? wait - before : wait); // A new thread can get an old id.
        map_put(&starvation->waits, id, (void *)wait);
    }
    closedir(threads);
}

double starvation_finish(Starvation *starvation) {
    bool is_counted = starvation->waits.count > 0;
    map_release(&starvation->waits);
    return is_counted ? starvation->total : NAN;
}
