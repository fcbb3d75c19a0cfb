// The JDK has the one full reader of the format, so a small Java program does the reading. It is run from its source,
// in a folder of its own, where the recording is unpacked too.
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

static struct { char *folder, *reader, *recording, *summary; } scratch;

static void remove_scratch(void) {
    unlink(scratch.reader);
    unlink(scratch.recording);
    unlink(scratch.summary);
    rmdir(scratch.folder);
}

static void make_scratch(void) {
    const char *parent = getenv("TMPDIR");
    scratch.folder = text_format("%s/gari-lab-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(scratch.folder))
        fail("cannot make the folder %s: %s", printable_text(scratch.folder), strerror(errno));
    scratch.reader = text_format("%s/FlightSummary.java", scratch.folder);
    scratch.recording = text_format("%s/recording.jfr", scratch.folder);
    scratch.summary = text_format("%s/summary.json", scratch.folder);
    atexit(remove_scratch);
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

static void fill_scratch(const char *path) {
    FILE *reader = fopen(scratch.reader, "we"), *copy = fopen(scratch.recording, "we");
    if (!reader || !copy || fputs(flight_reader, reader) < 0 || fclose(reader) != 0)
        fail("cannot write to %s: %s", printable_text(scratch.folder), strerror(errno));
    Input input;
    open_recording(&input, path);
    char block[64 * KB];
    for (size_t count, total = 0; (count = input_read(&input, block, sizeof block)) > 0;) {
        if ((total += count) > LARGEST_RECORDING) fail("%s is larger than the limit of 16 GB", printable_text(path));
        if (fwrite(block, 1, count, copy) != count) break;
    }
    if (ferror(copy) || fclose(copy) != 0)
        fail("cannot write to %s: %s", printable_text(scratch.folder), strerror(errno));
    if (input.problem) fail("%s %s", printable_text(path), input.problem);
    input_close(&input);
}

static json_t *summarize(const char *path) {
    JdkHome jdk = jdk_home_find();
    AUTO_FREE char *java = text_format("%s/bin/java", jdk.path);
    free(jdk.path);
    make_scratch();
    fill_scratch(path);
    pid_t child;
    int error = posix_spawn(&child, java, NULL, NULL,
                            (char *[]){java, scratch.reader, scratch.recording, scratch.summary, NULL}, environ);
    if (error) fail("cannot run %s, which reads flight recordings: %s", printable_text(java), strerror(error));
    waitpid(child, NULL, 0);
    json_t *summary = json_load_file(scratch.summary, 0, NULL);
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
