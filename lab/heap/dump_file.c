#include "lab/heap/dump_file.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lab/input.h"
#include "lab/progress.h"
#include "support/printable.h"

#define MILESTONE_DISTANCE (4 * MB)

void dump_file_refuse(const DumpFile *file, const char *problem, ...) {
    va_list arguments;
    va_start(arguments, problem);
    char *text = text_vformat(problem, arguments);
    va_end(arguments);
    progress_clear();
    fail("%s %s", printable_text(file->path), text);
}

void cursor_refuse(const Cursor *cursor, const char *damage) {
    dump_file_refuse(cursor->file, "is damaged at byte %zu: %s", cursor->at, damage);
}

static bool starts_with(const DumpFile *file, const char *bytes, size_t size) {
    return file->size >= size && memcmp(file->bytes, bytes, size) == 0;
}

static void read_header(DumpFile *file) {
    enum { VERSION_END = sizeof HPROF_MAGIC "1.0.2", HEADER_SIZE = VERSION_END + 4 + 8 };
    if (!starts_with(file, HPROF_MAGIC, MIN(file->size, strlen(HPROF_MAGIC))))
        dump_file_refuse(file, "is not an HPROF heap dump: it does not start with \"JAVA PROFILE\"");
    if (file->size < HEADER_SIZE) dump_file_refuse(file, "is cut short: it ends inside its header");
    if (!starts_with(file, HPROF_MAGIC "1.0.1", VERSION_END) && !starts_with(file, HPROF_MAGIC "1.0.2", VERSION_END))
        dump_file_refuse(file, "is in a form of HPROF that is not supported: only the binary 1.0.1 and 1.0.2 are");
    Cursor cursor = {file, VERSION_END, HEADER_SIZE};
    file->id_size = cursor_number(&cursor, 4);
    if (file->id_size != 4 && file->id_size != 8) cursor_refuse(&cursor, "the size of ids is neither 4 nor 8");
    file->records = HEADER_SIZE;
}

static const char *no_room(const char *folder) {
    const char *cause = strerror(errno);
    return text_format("cannot be unpacked into %s: %s. Set TMPDIR to another folder", printable_text(folder), cause);
}

static const char *copy_member(Input *input, FILE *copy, const char *folder) {
    char block[64 * KB];
    for (size_t count; !ferror(copy) && (count = input_read(input, block, sizeof block)) > 0;) {
        fwrite(block, 1, count, copy);
        input_show_progress(input, "Unpacking");
    }
    if (!ferror(copy) && fflush(copy) == 0) return input->problem;
    return no_room(folder);
}

// The passes jump about in a dump, and it may be larger than memory, so it is unpacked into a file. That loses its name
// at once, and so goes when the process does. Returns NULL, or the problem.
static const char *unpack(Input *input, FILE **copy) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) folder = "/tmp";
    while (input_next_member(input)) {
        if (!input_starts_with(input, HPROF_MAGIC)) continue;
        if (*copy) return "is an archive of several heap dumps: unpack it, and name one";
        AUTO_FREE char *name = text_format("%s/gari-lab-XXXXXX", folder);
        int descriptor = mkstemp(name);
        if (descriptor < 0 || unlink(name) != 0 || !(*copy = fdopen(descriptor, "w+"))) return no_room(folder);
        const char *problem = copy_member(input, *copy, folder);
        if (problem) return problem;
    }
    return input->problem || *copy ? input->problem : "is not an HPROF heap dump, and holds none";
}

static const char *map(DumpFile *file, FILE *stream) {
    struct stat status;
    if (fstat(fileno(stream), &status) == 0) {
        file->size = (size_t)status.st_size;
        file->bytes = mmap(NULL, file->size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
        if (file->bytes != MAP_FAILED) return NULL;
    }
    return text_format("cannot be read: %s", strerror(errno));
}

DumpFile dump_file_open(const char *path) {
    DumpFile file = {.path = path};
    // Opening a pipe would wait for its writer.
    struct stat status;
    if (stat(path, &status) != 0) dump_file_refuse(&file, "cannot be read: %s", strerror(errno));
    if (S_ISDIR(status.st_mode)) dump_file_refuse(&file, "is a folder: name a dump in it");
    if (!S_ISREG(status.st_mode)) dump_file_refuse(&file, "is not a regular file: save the dump to one first");
    if (status.st_size == 0) dump_file_refuse(&file, "is empty");

    Input input;
    input_open(&input, path);
    FILE *copy = NULL;
    const char *problem = input.problem ? input.problem : input_is_packed(&input) ? unpack(&input, &copy) : NULL;
    if (!problem) problem = map(&file, copy ? copy : input.file);
    if (copy) fclose(copy);
    input_close(&input);
    if (problem) dump_file_refuse(&file, "%s", problem);
    assert(file.bytes);
    read_header(&file);
    return file;
}

void dump_file_close(DumpFile *file) { munmap((void *)file->bytes, file->size); }

void dump_file_reach(DumpFile *file, const char *activity, size_t offset) {
    if (offset - file->milestone < MILESTONE_DISTANCE) return;
    madvise((void *)file->bytes, file->size, MADV_DONTNEED);
    file->milestone = offset;
    progress_show(activity, offset, file->size);
}
