// gari-lab replay: a page that plays a heap recording.
#include "lab/command.h"

#include <getopt.h>
#include <sys/stat.h>

#include "lab/page/page.h"
#include "lab/replay/recording.h"
#include "support/printable.h"
#include "support/recording_format.h"

PAGE_ASSET(replay_body, "lab/replay/replay.html");
PAGE_ASSET(replay_style, "lab/replay/replay.css");
PAGE_ASSET(replay_moments, "lab/replay/moments.js");
PAGE_ASSET(replay_sentences, "lab/replay/sentences.js");
PAGE_ASSET(replay_counts, "lab/replay/counts.js");
PAGE_ASSET(replay_story, "lab/replay/story.js");
PAGE_ASSET(replay_floor, "lab/replay/floor.js");
PAGE_ASSET(replay_arrows, "lab/replay/arrows.js");
PAGE_ASSET(replay_objects, "lab/replay/objects.js");
PAGE_ASSET(replay_map, "lab/replay/map.js");
PAGE_ASSET(replay_player, "lab/replay/player.js");

// A few bytes more than the limit are enough for the parser to refuse a file.
static Recording read_recording(const char *path, const char *shown) {
    enum { MOST_READ = RECORDING_LARGEST + 8 };
    AUTO_FREE uint8_t *bytes = allocate_zeroed(MOST_READ, 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(bytes, 1, MOST_READ, file) : 0;
    if (!file || ferror(file)) fail("cannot read %s: %m", shown);
    fclose(file);
    return recording_parse(bytes, size);
}

// The page holds all of the recording, so it must not show the program's strings to more people.
static bool is_private(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || !(status.st_mode & S_IROTH);
}

static void run(int argc, char **argv) {
    static const struct option known[] = {{"output", required_argument, NULL, 'o'}, {0}};
    const char *page = NULL;
    for (int option; (option = getopt_long(argc, argv, ":o:", known, NULL)) != -1; page = optarg) {
        if (option != 'o') command_fail_option(option, argv);
    }
    if (optind != argc - 1) fail("name one recording; see gari-lab replay --help");
    if (!page) fail("name the page with -o PAGE.html; see gari-lab replay --help");
    page_check_path(page);

    AUTO_FREE char *shown = printable_text(argv[optind]), *shown_page = printable_text(page);
    Recording recording = read_recording(argv[optind], shown);
    if (recording.problem) fail("%s %s", shown, recording.problem);
    if (text_equals(recording.ending, "cut"))
        fprintf(stderr, "Warning: %s is cut short. The page plays it up to the cut.\n", shown);
    if (text_equals(recording.ending, "limit"))
        fprintf(stderr, "Warning: %s stopped at its size limit. The page plays it up to there.\n", shown);

    const char *const scripts[] = {replay_moments, replay_sentences, replay_counts, replay_story,  replay_floor,
                                   replay_arrows,  replay_objects,   replay_map,    replay_player, NULL};
    json_t *data = json_pack("{ss sO}", "ending", recording.ending, "records", recording.records);
    page_write(page, &(Page){"gari heap replay", replay_style, replay_body, scripts, data, is_private(argv[optind])});
    json_decref(data);
    recording_release(&recording);
    fprintf(stderr, "Wrote %s\n", shown_page);
}

const Command replay_command = {
    .name = "replay",
    .arguments = "RECORDING -o PAGE",
    .summary = "Plays a heap recording step by step, in one HTML page that works offline.",
    .details = "gari -XX:RecordHeap=FILE makes a recording. The page has a map of the heap over time and, for a small\n"
               "program, a drawing of its objects as the collector marks, moves and frees them.\n\n"
               "  -o PAGE    the file to write\n",
    .run = run,
};
