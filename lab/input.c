#include "lab/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <sys/stat.h>

#include "lab/progress.h"
#include "support/printable.h"

#define BLOCK_SIZE (64 * KB)

static void give_up(Input *input, const InputLayer *layer) {
    if (input->problem) return;
    const char *cause = archive_error_string(layer->archive);
    input->problem = ferror(input->file) ? text_format("cannot be read: %s", strerror(errno))
                                         : text_format("cannot be unpacked, as it is damaged, cut short or locked: %s",
                                                       printable_text(cause ? cause : "the data ends early"));
}

// Returns a negative number on failure.
static la_ssize_t layer_read(InputLayer *layer, char *buffer, size_t size) {
    if (layer->head_size == 0) return 0;
    size_t ahead = MIN(size, layer->head_size - layer->head_used);
    if (ahead == 0) return archive_read_data(layer->archive, buffer, size);
    memcpy(buffer, layer->head + layer->head_used, ahead);
    layer->head_used += ahead;
    return (la_ssize_t)ahead;
}

static la_ssize_t supply_block(struct archive *above, void *context, const void **block) {
    InputLayer *layer = context;
    if (!layer->block) layer->block = allocate_zeroed(BLOCK_SIZE, 1);
    *block = layer->block;
    la_ssize_t count = layer_read(layer, layer->block, BLOCK_SIZE);
    if (count < 0) archive_copy_error(above, layer->archive);
    return count;
}

// Moves to the next entry that is no folder, and reads its head. Returns NULL if there is none.
static struct archive_entry *layer_next(Input *input, InputLayer *layer) {
    struct archive_entry *entry;
    int status;
    layer->head_size = layer->head_used = 0;
    do status = archive_read_next_header(layer->archive, &entry);
    while (status == ARCHIVE_OK && archive_entry_filetype(entry) != AE_IFREG);
    if (status == ARCHIVE_EOF) return NULL;
    la_ssize_t count = status < ARCHIVE_WARN ? -1 : archive_read_data(layer->archive, layer->head, sizeof layer->head);
    if (count < 0) give_up(input, layer);
    layer->head_size = (size_t)MAX(count, 0);
    return count < 0 ? NULL : entry;
}

static void layer_close(InputLayer *layer) {
    archive_read_free(layer->archive);
    free(layer->block);
    *layer = (InputLayer){0};
}

// The filters are named one by one, because some of libarchive's others start programs.
static void open_decompressor(Input *input, InputLayer *layer, InputLayer *beneath) {
    struct archive *archive = layer->archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    int status = beneath ? archive_read_open(archive, beneath, NULL, supply_block, NULL)
                         : archive_read_open_FILE(archive, input->file);
    if (status == ARCHIVE_OK)
        layer_next(input, layer);
    else
        give_up(input, layer);
}

static bool has_magic(const InputLayer *layer, size_t offset, const char *magic) {
    return layer->head_size >= offset + strlen(magic) && memcmp(layer->head + offset, magic, strlen(magic)) == 0;
}

// Left to choose, libarchive would take the zeros at the start of a truncated log for an empty tar archive.
static void open_bundle(Input *input) {
    enum { TAR_MAGIC_OFFSET = 257 };
    if (!has_magic(&input->outer, 0, "PK\3\4") && !has_magic(&input->outer, TAR_MAGIC_OFFSET, "ustar")) return;
    struct archive *archive = input->bundle.archive = archive_read_new();
    archive_read_support_format_zip_streamable(archive);
    archive_read_support_format_tar(archive);
    if (archive_read_open(archive, &input->outer, NULL, supply_block, NULL) != ARCHIVE_OK)
        give_up(input, &input->bundle);
}

void input_open(Input *input, const char *path) {
    *input = (Input){.file = text_equals(path, "-") ? stdin : fopen(path, "r")};
    struct stat status;
    if (!input->file || fstat(fileno(input->file), &status) != 0) {
        input->problem = text_format("cannot be read: %s", strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        input->problem = "is a folder";
    } else {
        input->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        open_decompressor(input, &input->outer, NULL);
        open_bundle(input);
        if (has_magic(&input->outer, 0, "7z\xBC\xAF") || has_magic(&input->outer, 0, "Rar!\x1A"))
            input->problem = "is a 7z or RAR archive: unpack it first";
    }
}

bool input_next_member(Input *input) {
    if (input->problem || input->member == &input->outer) return false;
    input->member = input->bundle.archive ? &input->inner : &input->outer;
    if (!input->bundle.archive) return true;
    layer_close(&input->inner);
    struct archive_entry *entry = layer_next(input, &input->bundle);
    if (!entry) return false;
    input->member_name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "(unnamed)";
    open_decompressor(input, &input->inner, &input->bundle);
    return !input->problem;
}

size_t input_read(Input *input, char *buffer, size_t size) {
    la_ssize_t count = input->problem ? 0 : layer_read(input->member, buffer, size);
    if (count < 0 || ferror(input->file)) give_up(input, input->member);
    return (size_t)MAX(count, 0);
}

void input_close(Input *input) {
    layer_close(&input->inner);
    layer_close(&input->bundle);
    layer_close(&input->outer);
    if (input->file && input->file != stdin) fclose(input->file);
    progress_clear();
}

bool input_starts_with(const Input *input, const char *magic) { return has_magic(input->member, 0, magic); }

bool input_is_packed(const Input *input) {
    return input->bundle.archive || archive_filter_code(input->outer.archive, 0) != ARCHIVE_FILTER_NONE;
}

void input_show_progress(const Input *input, const char *activity) {
    progress_show(activity, MIN((uint64_t)archive_filter_bytes(input->outer.archive, -1), input->size), input->size);
}
