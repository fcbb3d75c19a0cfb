// The JDK has the one full reader of the format, so a small Java program does the reading. It is run from its source.
// That, the unpacked recording and the summary are files without names, so they go however gari-lab ends.
#include "lab/flight/flight.h"

#include <errno.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lab/input.h"
#include "lab/page/page.h"
#include "support/jdk_home.h"
#include "support/printable.h"

PAGE_ASSET(flight_body, "lab/flight/flight.html");
PAGE_ASSET(flight_style, "lab/flight/flight.css");
PAGE_ASSET(flight_script, "lab/flight/flight.js");
PAGE_ASSET(flight_reader, "lab/flight/FlightSummary.java");

#define LARGEST_RECORDING (16 * GB)

static const char *scratch_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static void check_scratch(bool is_sound) {
    if (!is_sound) fail("cannot write to %s: %s", printable_text(scratch_folder()), strerror(errno));
}

// A child inherits it, and opens it by `path`.
typedef struct {
    FILE *file;
    char path[32];
} Scratch;

static Scratch scratch_open(void) {
    AUTO_FREE char *name = text_format("%s/gari-lab-XXXXXX", scratch_folder());
    int descriptor = mkstemp(name);
    check_scratch(descriptor >= 0 && unlink(name) == 0);
    Scratch scratch = {fdopen(descriptor, "w+"), ""};
    check_scratch(scratch.file);
    snprintf(scratch.path, sizeof scratch.path, "/proc/self/fd/%d", descriptor);
    return scratch;
}

static bool open_recording(Input *input, const char *path) {
    input_open(input, path);
    return input_next_member(input) && input_starts_with(input, "FLR");
}

// To look at a pipe would take its first bytes from the reader of logs.
bool flight_is_recording(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    Input input;
    bool is_one = open_recording(&input, path);
    input_close(&input);
    return is_one;
}

static void unpack(const char *path, FILE *copy) {
    Input input;
    open_recording(&input, path);
    char block[64 * KB];
    for (size_t count, total = 0; (count = input_read(&input, block, sizeof block)) > 0;) {
        if ((total += count) > LARGEST_RECORDING) fail("%s is larger than the limit of 16 GB", printable_text(path));
        check_scratch(fwrite(block, 1, count, copy) == count);
    }
    check_scratch(fflush(copy) == 0);
    if (input.problem) fail("%s %s", printable_text(path), input.problem);
    input_close(&input);
}

static json_t *summarize(const char *path) {
    JdkHome jdk = jdk_home_find();
    AUTO_FREE char *java = text_format("%s/bin/java", jdk.path);
    free(jdk.path);
    Scratch reader = scratch_open(), recording = scratch_open(), output = scratch_open();
    check_scratch(fputs(flight_reader, reader.file) >= 0 && fflush(reader.file) == 0);
    unpack(path, recording.file);
    pid_t child;
    int error =
        posix_spawn(&child, java, NULL, NULL,
                    (char *[]){java, "--source", "17", reader.path, recording.path, output.path, NULL}, environ);
    if (error) fail("cannot run %s, which reads flight recordings: %s", printable_text(java), strerror(error));
    waitpid(child, NULL, 0);
    json_t *summary = json_loadf(output.file, 0, NULL);
    fclose(reader.file);
    fclose(recording.file);
    fclose(output.file);
    if (!summary) fail("%s could not read the flight recording %s", printable_text(java), printable_text(path));
    const char *problem = json_string_value(json_object_get(summary, "problem"));
    if (problem)
        fail("%s is a damaged or unfinished flight recording: %s", printable_text(path), printable_text(problem));
    return summary;
}

void flight_write_page(const char *path, const char *page) {
    json_t *data = summarize(path);
    AUTO_FREE char *name = printable_text(path);
    json_object_set_new(data, "subject", json_string(name));
    page_write(page, &(Page){"gari-lab report", flight_style, flight_body, (const char *const[]){flight_script, NULL},
                             data, page_source_is_private(path)});
    json_decref(data);
}
