// libzip does the work. It differs from the JDK in two things, which are made up for here: it refuses an archive
// that has a launch script in front, and of two entries with one name it finds the first.
#include "classfile/jar.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zip.h>

#include "support/map.h"

struct Jar {
    const char *path;
    pthread_mutex_t lock; // A libzip archive serves one thread at a time.
    zip_t *archive;
    Map replacements; // From the first entry of a repeated name to its last. Both are indices plus one.
};

// The record that ends an archive, but for a comment. Its numbers are little-endian.
typedef struct __attribute__((packed)) {
    char signature[4];
    uint16_t disk, directory_disk, entries_on_disk, entries;
    uint32_t directory_size, directory_offset;
    uint16_t comment_length;
} EndRecord;

// The directory lies just before the end record, which states its offset within the archive. The difference between
// the two positions is the length of whatever stands in front of the archive.
static off_t measure_prefix(int file) {
    off_t size = lseek(file, 0, SEEK_END);
    off_t tail_length = MIN(size, (off_t)sizeof(EndRecord) + UINT16_MAX), tail_start = size - tail_length;
    if (tail_length < (off_t)sizeof(EndRecord)) return 0;
    AUTO_FREE char *tail = allocate_zeroed((size_t)tail_length, 1);
    if (pread(file, tail, (size_t)tail_length, tail_start) != tail_length) return 0;
    for (off_t at = tail_length - (off_t)sizeof(EndRecord); at >= 0; at--) {
        const EndRecord *end = (const EndRecord *)(tail + at);
        if (memcmp(end->signature, "PK\5\6", sizeof end->signature) != 0) continue;
        off_t prefix = tail_start + at - le32toh(end->directory_size) - le32toh(end->directory_offset);
        if (prefix >= 0) return prefix;
    }
    return 0;
}

static off_t find_archive_start(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    off_t start = measure_prefix(file);
    close(file);
    return start;
}

// A lack of memory must not pass for a damaged jar or an absent entry, for the search would then find another class.
static void check_memory(const zip_error_t *error, const char *path, bool by_system) {
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY || by_system)
        fail("out of native memory: cannot read the jar %s", path);
}

// Returns -1 if there is no such entry.
static zip_int64_t locate(const Jar *jar, const char *name) {
    zip_int64_t index = name ? zip_name_locate(jar->archive, name, 0) : -1;
    if (index < 0) check_memory(zip_get_error(jar->archive), jar->path, false);
    return index;
}

static zip_t *open_archive_at(const char *path, off_t start, zip_error_t *error) {
    errno = 0; // libzip reports some failures of malloc as damage.
    zip_source_t *source = zip_source_file_create(path, (zip_uint64_t)start, -1, error);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, error) : NULL;
    if (!archive) check_memory(error, path, errno == ENOMEM);
    if (!archive && source) zip_source_free(source);
    return archive;
}

static void *index_key(zip_int64_t index) { return (void *)(uintptr_t)(index + 1); }

static void find_replacements(Jar *jar) {
    zip_int64_t count = zip_get_num_entries(jar->archive, 0);
    for (zip_int64_t index = 0; index < count; index++) {
        zip_int64_t first = locate(jar, zip_get_name(jar->archive, (zip_uint64_t)index, 0));
        if (first >= 0 && first != index) map_put(&jar->replacements, index_key(first), index_key(index));
    }
}

Jar *jar_open(const char *path, char **problem) {
    zip_error_t error;
    zip_error_init(&error);
    zip_t *archive = open_archive_at(path, 0, &error);
    off_t start = archive ? 0 : find_archive_start(path);
    if (start > 0) archive = open_archive_at(path, start, &error);
    if (!archive) *problem = text_format("cannot open the jar %s: %s", path, zip_error_strerror(&error));
    zip_error_fini(&error);
    if (!archive) return NULL;

    Jar *jar = allocate_zeroed(1, sizeof *jar);
    *jar = (Jar){.path = path, .lock = PTHREAD_MUTEX_INITIALIZER, .archive = archive};
    find_replacements(jar);
    return jar;
}

void jar_close(Jar *jar) {
    zip_discard(jar->archive);
    map_release(&jar->replacements);
    free(jar);
}

static Resource read_contents(const Jar *jar, const char *file_name, zip_file_t *entry, size_t length, Arena *arena) {
    // libzip tests the checksum on reaching the end, so this asks for one byte more than there should be.
    uint8_t *bytes = arena_allocate(arena, length + 1);
    size_t done = 0;
    zip_int64_t count = 0;
    while (done <= length && (count = zip_fread(entry, bytes + done, length + 1 - done)) > 0) done += (size_t)count;
    if (count == 0 && done == length) return (Resource){.bytes = bytes, .length = length, .source = jar->path};
    bool has_reason = zip_error_code_zip(zip_file_get_error(entry)) != ZIP_ER_OK;
    return resource_unreadable(jar->path, file_name, has_reason ? zip_file_strerror(entry) : "its size is misstated");
}

static Resource read_locked(Jar *jar, const char *file_name, Arena *arena) {
    zip_int64_t first = locate(jar, file_name);
    if (first < 0) return (Resource){0};
    uintptr_t replacement = (uintptr_t)map_get(&jar->replacements, index_key(first));
    zip_uint64_t index = replacement ? replacement - 1 : (zip_uint64_t)first;

    zip_stat_t status;
    if (zip_stat_index(jar->archive, index, 0, &status) < 0)
        return resource_unreadable(jar->path, file_name, zip_strerror(jar->archive));
    if (!(status.valid & ZIP_STAT_SIZE)) return resource_unreadable(jar->path, file_name, "its size is not stated");
    if (status.size > RESOURCE_SIZE_LIMIT) return resource_too_large(jar->path, file_name);
    zip_file_t *entry = zip_fopen_index(jar->archive, index, 0);
    if (!entry) return resource_unreadable(jar->path, file_name, zip_strerror(jar->archive));
    Resource resource = read_contents(jar, file_name, entry, status.size, arena);
    zip_fclose(entry);
    return resource;
}

Resource jar_read(Jar *jar, const char *file_name, Arena *arena) {
    pthread_mutex_lock(&jar->lock);
    Resource resource = read_locked(jar, file_name, arena);
    pthread_mutex_unlock(&jar->lock);
    return resource;
}
