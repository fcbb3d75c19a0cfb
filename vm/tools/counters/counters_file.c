#include "vm/tools/counters/counters_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/cpu.h"

#define FILE_SIZE (16 * KB)

typedef struct {
    uint8_t magic[4];
    uint8_t is_little_endian, major_version, minor_version, is_accessible;
    int32_t used, overflow;
    int64_t modification_time;
    int32_t first_entry, entry_count;
} Prologue;

typedef struct {
    int32_t size, name_offset, vector_length; // The last is zero for a number.
    char type;
    uint8_t is_supported, unit, variability;
    int32_t data_offset;
    char name[];
} Entry;

static Prologue *prologue;
static char *own_path;

// ---- The folder. ----

// Anybody may write to /tmp, so what has this name could be another user's folder, or a link to anywhere.
static DIR *open_own_folder(const char *path) {
    mkdir(path, S_IRWXU);
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    struct stat status;
    bool is_own =
        fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    DIR *folder = is_own ? fdopendir(descriptor) : NULL;
    if (!folder) close(descriptor);
    return folder;
}

// Containers may share /tmp and not their process ids. So a VM also holds a lock on its file for as long as it lives.
static void remove_if_stale(int folder, const char *name) {
    char *end;
    long process = strtol(name, &end, 10);
    if (*end || process <= 0 || process > INT32_MAX) return;
    if (process != getpid() && (kill((pid_t)process, 0) == 0 || errno != ESRCH)) return;
    int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        unlinkat(folder, name, 0);
        AUTO_FREE char *socket = text_format(ATTACH_SOCKET_PATTERN, (int)process);
        if (process != getpid()) unlink(socket);
    }
    close(descriptor);
}

// A store to a page for which the disk has no room would be a SIGBUS, so the room is taken first. The mapping keeps the
// lock after the descriptor is closed.
static void *map_new_file(int folder, const char *name) {
    int descriptor = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) return NULL;
    flock(descriptor, LOCK_EX | LOCK_NB);
    void *memory = posix_fallocate(descriptor, 0, FILE_SIZE) == 0
                       ? mmap(NULL, FILE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                       : MAP_FAILED;
    close(descriptor);
    if (memory != MAP_FAILED) return memory;
    unlinkat(folder, name, 0);
    return NULL;
}

bool counters_file_create(void) {
    char texts[4 * KB];
    struct passwd entry, *user = NULL;
    getpwuid_r(geteuid(), &entry, texts, sizeof texts, &user);
    if (!user) return false;
    AUTO_FREE char *folder_path = text_format(CLIENTS_FOLDER "/hsperfdata_%s", user->pw_name);
    DIR *folder = open_own_folder(folder_path);
    if (!folder) return false;
    for (const struct dirent *file; (file = readdir(folder));) remove_if_stale(dirfd(folder), file->d_name);
    AUTO_FREE char *name = text_format("%d", getpid());
    prologue = map_new_file(dirfd(folder), name);
    closedir(folder);
    if (!prologue) return false;
    own_path = text_format("%s/%s", folder_path, name);
    *prologue = (Prologue){{0xCA, 0xFE, 0xC0, 0xC0},
                           !CPU_BIG_ENDIAN,
                           .major_version = 2,
                           .used = sizeof(Prologue),
                           .first_entry = sizeof(Prologue)};
    return true;
}

void counters_file_open_to_readers(void) { STORE_RELEASE(&prologue->is_accessible, true); }

void counters_file_remove(void) {
    if (own_path) unlink(own_path);
}

// ---- Entries. ----

static Entry *entry_at(int32_t offset) { return (Entry *)((char *)prologue + offset); }

// A reader takes an entry whose size is zero for the end, so the size is written last.
static Entry *entry_named(const char *name, CounterUnit unit, size_t room) {
    enum { VARIABLE = 3 };
    for (int32_t at = prologue->first_entry; at < prologue->used; at += entry_at(at)->size)
        if (text_equals(entry_at(at)->name, name)) return entry_at(at);
    size_t data_offset = align_up(sizeof(Entry) + strlen(name) + 1, 8), size = data_offset + align_up(room, 8);
    if (prologue->used + size > FILE_SIZE) panic("the counters file has no room for %s", name);
    Entry *entry = entry_at(prologue->used);
    bool is_text = unit == UNIT_TEXT;
    *entry = (Entry){0,    sizeof(Entry), is_text ? (int32_t)room : 0, is_text ? 'B' : 'J', true,
                     unit, VARIABLE,      (int32_t)data_offset};
    memcpy(entry->name, name, strlen(name));
    STORE_RELEASE(&entry->size, (int32_t)size);
    prologue->used += (int32_t)size;
    prologue->entry_count++;
    return entry;
}

int64_t *counters_file_number(const char *name, CounterUnit unit) {
    Entry *entry = entry_named(name, unit, sizeof(int64_t));
    return (int64_t *)((char *)entry + entry->data_offset);
}

void counters_file_set_text(const char *name, const char *text, size_t room) {
    Entry *entry = entry_named(name, UNIT_TEXT, room);
    strncpy((char *)entry + entry->data_offset, text, (size_t)entry->vector_length - 1);
}
