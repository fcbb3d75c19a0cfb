// Counting classes and their memory.
#include "vm/classes/metaspace.h"

#include "vm/classes/construction.h"
#include "vm/options/options.h"

ClassCounts class_counts(void) {
    ClassCounts counts = {0};
    pthread_mutex_lock(&classes_lock);
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        for (Class *class = loader->defined; class; class = class->next) counts.loaded += class->file != NULL;
    }
    pthread_mutex_unlock(&classes_lock);
    return counts;
}

HeapUsage metaspace_usage(void) {
    HeapUsage usage = {.max = options.max_metaspace_size};
    pthread_mutex_lock(&classes_lock);
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        usage.used += loader->arena.used + loader->class_count * SHAPE_CELL_SIZE;
        usage.committed += loader->arena.reserved + loader->class_count * SHAPE_CELL_SIZE;
    }
    pthread_mutex_unlock(&classes_lock);
    return usage;
}
