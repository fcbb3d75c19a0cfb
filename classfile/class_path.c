// A class path is searched from left to right. Opening a jar takes milliseconds, so an entry is opened only when a
// search first reaches it.
#include "classfile/class_path.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "classfile/jar.h"

typedef enum { ENTRY_UNOPENED, ENTRY_ABSENT, ENTRY_FOLDER, ENTRY_JAR, ENTRY_DAMAGED } EntryKind;

typedef struct {
    char *path;
    EntryKind kind;
    Jar *jar;
    char *damage;
} Entry;

struct ClassPath {
    pthread_mutex_t opening_lock;
    VECTOR(Entry) entries;
};

ClassPath *class_path_open(const char *entries) {
    ClassPath *path = allocate_zeroed(1, sizeof *path);
    pthread_mutex_init(&path->opening_lock, NULL);
    AUTO_FREE char *copy = text_format("%s", entries);
    for (char *rest = copy; rest;) {
        const char *name = strsep(&rest, ":");
        VECTOR_PUSH(&path->entries, (Entry){.path = text_format("%s", *name ? name : ".")});
    }
    return path;
}

void class_path_close(ClassPath *path) {
    for (size_t i = 0; i < path->entries.count; i++) {
        Entry *entry = &path->entries.items[i];
        if (entry->jar) jar_close(entry->jar);
        free(entry->damage);
        free(entry->path);
    }
    free(path->entries.items);
    free(path);
}

static EntryKind open_entry(Entry *entry) {
    struct stat status;
    if (stat(entry->path, &status) < 0) return ENTRY_ABSENT;
    if (S_ISDIR(status.st_mode)) return ENTRY_FOLDER;
    if (!S_ISREG(status.st_mode)) return ENTRY_ABSENT;
    entry->jar = jar_open(entry->path, &entry->damage);
    return entry->jar ? ENTRY_JAR : ENTRY_DAMAGED;
}

static const Entry *opened_entry(ClassPath *path, size_t index) {
    Entry *entry = &path->entries.items[index];
    if (LOAD_ACQUIRE(&entry->kind) == ENTRY_UNOPENED) {
        pthread_mutex_lock(&path->opening_lock);
        if (entry->kind == ENTRY_UNOPENED) STORE_RELEASE(&entry->kind, open_entry(entry));
        pthread_mutex_unlock(&path->opening_lock);
    }
    return entry;
}

static Resource read_from_folder(const char *folder, const char *file_name, Arena *arena) {
    AUTO_FREE char *path = text_format("%s/%s", folder, file_name);
    struct stat status;
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode)) return (Resource){0};
    size_t length = (size_t)status.st_size;
    if (length > RESOURCE_SIZE_LIMIT) return resource_too_large(folder, file_name);

    FILE *file = fopen(path, "rbe");
    if (!file) return resource_unreadable(folder, file_name, strerror(errno));
    uint8_t *bytes = arena_allocate(arena, length);
    Resource resource = {.bytes = bytes, .length = fread(bytes, 1, length, file), .source = folder};
    if (ferror(file)) resource = resource_unreadable(folder, file_name, strerror(errno));
    fclose(file);
    return resource;
}

Resource class_path_read(ClassPath *path, const char *file_name, Arena *arena) {
    Resource resource = {0};
    for (size_t i = 0; i < path->entries.count && !resource.bytes && !resource.problem; i++) {
        const Entry *entry = opened_entry(path, i);
        if (entry->kind == ENTRY_FOLDER) resource = read_from_folder(entry->path, file_name, arena);
        if (entry->kind == ENTRY_JAR) resource = jar_read(entry->jar, file_name, arena);
    }
    return resource;
}

char *class_path_find_damage(ClassPath *path) {
    for (size_t i = 0; i < path->entries.count; i++) {
        const Entry *entry = opened_entry(path, i);
        if (entry->kind == ENTRY_DAMAGED) return text_format("%s", entry->damage);
    }
    return NULL;
}
