// gari-lab replay: a page that plays a heap recording.
#include "lab/command.h"

#include <getopt.h>

#include "lab/input.h"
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
    size_t size = 0, found = 0;
    Input input;
    input_open(&input, path);
    while (input_next_member(&input)) {
        if (input.member_name && !input_starts_with(&input, RECORDING_MAGIC)) continue;
        if (found++) fail("%s is an archive of several recordings: unpack it, and name one", shown);
        for (size_t count = 1; count > 0 && size < MOST_READ; size += count)
            count = input_read(&input, (char *)bytes + size, MOST_READ - size);
    }
    input_close(&input);
    if (input.problem) fail("%s %s", shown, input.problem);
    if (!found) fail("%s is an archive without a heap recording", shown);
    return recording_parse(bytes, size);
}

static int run(int argc, char **argv) {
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
    page_write(page, &(Page){"gari heap replay", replay_style, replay_body, scripts, data,
                             page_source_is_private(argv[optind])});
    json_decref(data);
    recording_release(&recording);
    fprintf(stderr, "Wrote %s\n", shown_page);
    return 0;
}

const Command replay_command = {
    .name = "replay",
    .arguments = "RECORDING -o PAGE",
    .summary = "Plays a heap recording step by step, in one HTML page that works offline.",
    .details =
        "gari -XX:RecordHeap=FILE makes a recording. The page has a map of the heap over time and, for a small\n"
        "program, a drawing of its objects as the collector marks, moves and frees them. It may be compressed.\n\n"
        "  -o PAGE    the file to write\n",
    .run = run,
};
