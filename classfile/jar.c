// libzip does the work. It differs from HotSpot in three things, which are made up for here. It refuses an archive that
// has a launch script in front, and one with an odd name among those marked as UTF-8. And of two entries with one name
// it finds the first.
#include "classfile/jar.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "classfile/libzip.h"
#include "support/map.h"

struct Jar {
    const char *path;
    pthread_mutex_t lock; // A libzip archive serves one thread at a time.
    zip_t *archive;
    uint8_t *mapping; // A private copy of the file, if libzip needs it mended; or NULL.
    size_t size;
    Map replacements; // From the first entry of a repeated name to its last. Both are indices plus one.
};

// The record that ends an archive, but for a comment. Its numbers are little-endian.
typedef struct __attribute__((packed)) {
    char signature[4];
    uint16_t disk, directory_disk, entries_on_disk, entries;
    uint32_t directory_size, directory_offset;
    uint16_t comment_length;
} EndRecord;

// The directory has one of these for each entry, followed by its name, its extra fields and its comment.
typedef struct __attribute__((packed)) {
    char signature[4];
    uint16_t made_by, version_needed, flags;
    uint8_t method_time_and_sizes[18];
    uint16_t name_length, extra_length, comment_length;
    uint8_t attributes_and_offset[12];
} DirectoryRecord;

enum { NAME_IS_UTF8 = 1 << 11, ZIP64_END_SIZE = 76 };

// Without the mark, libzip takes a name for UTF-8 if it is, and does not mind if it is not.
static void unmark_names(uint8_t *directory, size_t size) {
    for (size_t at = 0; at + sizeof(DirectoryRecord) <= size;) {
        DirectoryRecord *record = (DirectoryRecord *)(directory + at);
        if (memcmp(record->signature, "PK\1\2", sizeof record->signature) != 0) return;
        record->flags &= htole16((uint16_t)~NAME_IS_UTF8);
        at += sizeof *record + le16toh(record->name_length) + le16toh(record->extra_length) +
              le16toh(record->comment_length);
    }
}

// Returns where the archive starts. The directory lies just before the end record, which states its offset within the
// archive. The difference between the two positions is the length of whatever stands in front of the archive.
static size_t mend(uint8_t *file, size_t size) {
    ptrdiff_t last = (ptrdiff_t)size - (ptrdiff_t)sizeof(EndRecord);
    for (ptrdiff_t at = last; at >= 0 && last - at <= UINT16_MAX; at--) {
        const EndRecord *end = (const EndRecord *)(file + at);
        if (memcmp(end->signature, "PK\5\6", sizeof end->signature) != 0) continue;
        bool is_zip64 = at >= ZIP64_END_SIZE && memcmp(file + at - ZIP64_END_SIZE, "PK\6\6", 4) == 0;
        ptrdiff_t directory = at - (is_zip64 ? ZIP64_END_SIZE : 0) - le32toh(end->directory_size);
        ptrdiff_t start = directory - le32toh(end->directory_offset);
        if (start < 0) continue;
        unmark_names(file + directory, le32toh(end->directory_size));
        return (size_t)start;
    }
    return 0;
}

// A lack of memory must not pass for a damaged jar or an absent entry, for the search would then find another class.
static void check_memory(const zip_error_t *error, const char *path, bool by_system) {
    if (libzip.error_code_zip(error) == ZIP_ER_MEMORY || by_system)
        fail("out of native memory: cannot read the jar %s", path);
}

// Returns -1 if there is no such entry.
static zip_int64_t locate(const Jar *jar, const char *name) {
    zip_int64_t index = name ? libzip.name_locate(jar->archive, name, 0) : -1;
    if (index < 0) check_memory(libzip.get_error(jar->archive), jar->path, false);
    return index;
}

static zip_t *open_source(const Jar *jar, zip_source_t *source, zip_error_t *error) {
    errno = 0; // libzip reports some failures of malloc as damage.
    zip_t *archive = source ? libzip.open_from_source(source, ZIP_RDONLY, error) : NULL;
    if (!archive) check_memory(error, jar->path, errno == ENOMEM);
    if (!archive && source) libzip.source_free(source);
    return archive;
}

static zip_t *open_mended(Jar *jar, zip_error_t *error) {
    int file = open(jar->path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return NULL;
    jar->size = (size_t)lseek(file, 0, SEEK_END);
    void *mapping = mmap(NULL, jar->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    if (mapping == MAP_FAILED) check_memory(error, jar->path, errno == ENOMEM);
    close(file);
    if (mapping == MAP_FAILED) return NULL;
    jar->mapping = mapping;
    size_t start = mend(jar->mapping, jar->size);
    return open_source(jar, libzip.source_buffer_create(jar->mapping + start, jar->size - start, false, error), error);
}

static void *index_key(zip_int64_t index) { return (void *)(uintptr_t)(index + 1); }

static void find_replacements(Jar *jar) {
    zip_int64_t count = libzip.get_num_entries(jar->archive, 0);
    for (zip_int64_t index = 0; index < count; index++) {
        zip_int64_t first = locate(jar, libzip.get_name(jar->archive, (zip_uint64_t)index, 0));
        if (first >= 0 && first != index) map_put(&jar->replacements, index_key(first), index_key(index));
    }
}

Jar *jar_open(const char *path, char **problem) {
    libzip_load();
    Jar *jar = allocate_zeroed(1, sizeof *jar);
    *jar = (Jar){.path = path, .lock = PTHREAD_MUTEX_INITIALIZER};
    zip_error_t error;
    libzip.error_init(&error);
    jar->archive = open_source(jar, libzip.source_file_create(path, 0, -1, &error), &error);
    if (!jar->archive) jar->archive = open_mended(jar, &error);
    if (!jar->archive) *problem = text_format("cannot open the jar %s: %s", path, libzip.error_strerror(&error));
    libzip.error_fini(&error);
    if (!jar->archive) {
        jar_close(jar);
        return NULL;
    }
    find_replacements(jar);
    return jar;
}

void jar_close(Jar *jar) {
    if (jar->archive) libzip.discard(jar->archive);
    if (jar->mapping) munmap(jar->mapping, jar->size);
    map_release(&jar->replacements);
    free(jar);
}

static Resource read_contents(const Jar *jar, const char *file_name, zip_file_t *entry, size_t length, Arena *arena) {
    // libzip tests the checksum on reaching the end, so this asks for one byte more than there should be.
    uint8_t *bytes = arena_allocate(arena, length + 1);
    size_t done = 0;
    zip_int64_t count = 0;
    while (done <= length && (count = libzip.fread(entry, bytes + done, length + 1 - done)) > 0) done += (size_t)count;
    if (count == 0 && done == length) return (Resource){.bytes = bytes, .length = length, .source = jar->path};
    bool has_reason = libzip.error_code_zip(libzip.file_get_error(entry)) != ZIP_ER_OK;
    return resource_unreadable(jar->path, file_name,
                               has_reason ? libzip.file_strerror(entry) : "its size is misstated");
}

static Resource read_locked(Jar *jar, const char *file_name, Arena *arena) {
    zip_int64_t first = locate(jar, file_name);
    if (first < 0) return (Resource){0};
    uintptr_t replacement = (uintptr_t)map_get(&jar->replacements, index_key(first));
    zip_uint64_t index = replacement ? replacement - 1 : (zip_uint64_t)first;

    zip_stat_t status;
    if (libzip.stat_index(jar->archive, index, 0, &status) < 0)
        return resource_unreadable(jar->path, file_name, libzip.strerror(jar->archive));
    if (!(status.valid & ZIP_STAT_SIZE)) return resource_unreadable(jar->path, file_name, "its size is not stated");
    if (status.size > RESOURCE_SIZE_LIMIT) return resource_too_large(jar->path, file_name);
    zip_file_t *entry = libzip.fopen_index(jar->archive, index, 0);
    if (!entry) return resource_unreadable(jar->path, file_name, libzip.strerror(jar->archive));
    Resource resource = read_contents(jar, file_name, entry, status.size, arena);
    libzip.fclose(entry);
    return resource;
}

Resource jar_read(Jar *jar, const char *file_name, Arena *arena) {
    pthread_mutex_lock(&jar->lock);
    Resource resource = read_locked(jar, file_name, arena);
    pthread_mutex_unlock(&jar->lock);
    return resource;
}
