#include "vm/tools/recorder/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/output_file.h"
#include "support/printable.h"

// Is kept free for the last line.
enum { CLOSING_ROOM = 32 };

static FILE *file;
static RecordingKind kind;
static const char *shown_path, *limit_note;
static size_t written, size_limit;
static bool is_regular;

static VECTOR(char) pending;

static bool holds_other_data(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return false;
    char start[64] = "";
    FILE *existing = fopen(path, "re");
    bool is_recording = existing && fgets(start, sizeof start, existing) && text_starts_with(start, kind.magic);
    if (!existing || ferror(existing)) fail("cannot read the existing file %s: %m", shown_path);
    fclose(existing);
    return !is_recording;
}

void recording_open(const RecordingKind *wanted, const char *pattern, size_t limit, const char *limit_flag) {
    kind = *wanted;
    limit_note = limit_flag ? text_format(" (%s)", limit_flag) : "";
    AUTO_FREE char *path = output_file_name(pattern);
    shown_path = printable_text(path);
    size_limit = limit;
    if (holds_other_data(path)) fail("%s exists and is no %s, so it is not replaced", shown_path, kind.name);
    int descriptor;
    const char *problem = output_file_open_private(path, O_APPEND, &descriptor);
    if (problem) fail("cannot write the %s %s: %s", kind.name, shown_path, problem);
    file = fdopen(descriptor, "a");
    struct stat status;
    if (!file || fstat(fileno(file), &status) != 0) fail("cannot write the %s %s: %m", kind.name, shown_path);
    is_regular = S_ISREG(status.st_mode);
    if (is_regular && flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("another run is recording to %s", shown_path);
}

static void close_file(void) {
    fclose(file);
    file = NULL;
}

// A failure must not end the program, whose own work may be worth more than its recording.
static void give_up(void) {
    fprintf(stderr, "Warning: cannot write the %s %s: %m. It ends here, and the program goes on.\n", kind.name,
            shown_path);
    close_file();
}

static bool write_first_line(void) {
    bool is_empty = !is_regular || ftruncate(fileno(file), 0) == 0;
    int length = is_empty ? fprintf(file, "%s\t%u\n", kind.magic, kind.version) : -1;
    if (length < 0 || fflush(file) != 0) return false;
    written = (size_t)length;
    return true;
}

void recording_begin(void) {
    if (written == 0 && !write_first_line()) fail("cannot write the %s %s: %m", kind.name, shown_path);
}

void recording_begin_or_close(void) {
    if (!write_first_line()) give_up();
}

bool recording_is_open(void) { return file != NULL; }

static void append(const char *text) {
    for (; *text; text++) VECTOR_PUSH(&pending, *text);
}

void recording_add(const char *keyword, const char *fields, ...) {
    va_list arguments;
    va_start(arguments, fields);
    append(keyword);
    for (const char *field = fields; *field; field++) {
        append("\t");
        if (*field == 'n') {
            char digits[sizeof "18446744073709551615"];
            snprintf(digits, sizeof digits, "%" PRIu64, va_arg(arguments, uint64_t));
            append(digits);
        } else {
            const char *text = va_arg(arguments, const char *);
            AUTO_FREE char *escaped = printable_text(text ? text : "");
            append(escaped);
        }
    }
    append("\n");
    va_end(arguments);
}

void recording_extend(const char *text) {
    assert(pending.count > 0 && pending.items[pending.count - 1] == '\n');
    pending.count--;
    recording_add("", "s", text);
}

size_t recording_size(void) { return written + pending.count; }
size_t recording_position(void) { return pending.count; }
void recording_rewind(size_t position) { pending.count = position; }

char *recording_text_from(size_t position) {
    return text_format("%.*s", (int)(pending.count - position), pending.items + position);
}

static void write_pending(void) {
    size_t size = recording_position();
    recording_rewind(0);
    written += size;
    if (fwrite(pending.items, 1, size, file) != size || fflush(file) != 0) give_up();
}

void recording_flush(void) {
    if (written == 0 && recording_position() < size_limit / 2) return;
    recording_begin();
    if (written + recording_position() + CLOSING_ROOM <= size_limit) return write_pending();
    fprintf(stderr, "Warning: the %s %s has reached its limit of %zuK%s. It ends here, and the program goes on.\n",
            kind.name, shown_path, size_limit / KB, limit_note);
    recording_rewind(0);
    recording_add("end", "s", "limit");
    write_pending();
    if (file) close_file();
}

void recording_close(void) {
    if (written == 0) return close_file();
    recording_add("end", "s", "exit");
    write_pending();
    if (file) close_file();
}
