// gari-lab replay: a page that plays a heap recording or a step recording.
#include "lab/command.h"

#include <getopt.h>

#include "lab/input.h"
#include "lab/page/page.h"
#include "lab/replay/recording.h"
#include "lab/stepper/sources.h"
#include "support/printable.h"
#include "support/recording_format.h"

PAGE_ASSET(player_body, "lab/replay/player.html");
PAGE_ASSET(player_style, "lab/replay/player.css");
PAGE_ASSET(player_script, "lab/replay/player.js");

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
PAGE_ASSET(replay_script, "lab/replay/replay.js");

PAGE_ASSET(stepper_body, "lab/stepper/stepper.html");
PAGE_ASSET(stepper_style, "lab/stepper/stepper.css");
PAGE_ASSET(stepper_execution, "lab/stepper/execution.js");
PAGE_ASSET(stepper_narration, "lab/stepper/narration.js");
PAGE_ASSET(stepper_code, "lab/stepper/code.js");
PAGE_ASSET(stepper_memory, "lab/stepper/memory.js");
PAGE_ASSET(stepper_script, "lab/stepper/stepper.js");

static const char *const replay_scripts[] = {
    player_script, replay_moments, replay_sentences, replay_counts, replay_story, replay_floor,
    replay_arrows, replay_objects, replay_map,       replay_script, NULL};
static const char *const stepper_scripts[] = {
    player_script, stepper_execution, stepper_narration, stepper_code, stepper_memory, stepper_script, NULL};

static void write_with_player(const char *path, Page page) {
    const char *mark = "<!-- player.html -->", *place = strstr(page.body, mark);
    assert(place);
    AUTO_FREE char *body =
        text_format("%.*s%s%s", (int)(place - page.body), page.body, player_body, place + strlen(mark));
    AUTO_FREE char *style = text_format("%s\n%s", player_style, page.style);
    page.body = body;
    page.style = style;
    page_write(path, &page);
}

// A few bytes more than the limit are enough for the parser to refuse a file.
static Recording read_recording(const char *path, const char *shown) {
    enum { MOST_READ = RECORDING_LARGEST + 8 };
    AUTO_FREE uint8_t *bytes = allocate_zeroed(MOST_READ, 1);
    size_t size = 0, found = 0;
    Input input;
    input_open(&input, path);
    while (input_next_member(&input)) {
        bool is_recording =
            input_starts_with(&input, HEAP_RECORDING.magic) || input_starts_with(&input, STEP_RECORDING.magic);
        if (input.member_name && !is_recording) continue;
        if (found++) fail("%s is an archive of several recordings: unpack it, and name one", shown);
        for (size_t count = 1; count > 0 && size < MOST_READ; size += count)
            count = input_read(&input, (char *)bytes + size, MOST_READ - size);
    }
    input_close(&input);
    if (input.problem) fail("%s %s", shown, input.problem);
    if (!found) fail("%s is an archive without a heap recording or a step recording", shown);
    return recording_parse(bytes, size);
}

static int run(int argc, char **argv) {
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'}, {"source", required_argument, NULL, 's'}, {0}};
    const char *page = NULL;
    SourcePlaces places = {0};
    for (int option; (option = getopt_long(argc, argv, ":o:", known, NULL)) != -1;) {
        if (option == 'o')
            page = optarg;
        else if (option == 's')
            sources_add_place(&places, optarg);
        else
            command_fail_option(option, argv);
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

    json_t *data = json_pack("{ss sO}", "ending", recording.ending, "records", recording.records);
    bool is_private = page_source_is_private(argv[optind]);
    if (recording.has_steps) {
        json_object_set_new(data, "sources", sources_read(recording.records, &places, &is_private));
        write_with_player(page, (Page){"gari stepper", stepper_style, stepper_body, stepper_scripts, data, is_private});
    } else {
        write_with_player(page,
                          (Page){"gari heap replay", replay_style, replay_body, replay_scripts, data, is_private});
    }
    free(places.items);
    json_decref(data);
    recording_release(&recording);
    fprintf(stderr, "Wrote %s\n", shown_page);
    return 0;
}

const Command replay_command = {
    .name = "replay",
    .arguments = "RECORDING -o PAGE",
    .summary = "Plays a recording of the heap or of a call, step by step, in one HTML page that works offline.",
    .details =
        "gari -XX:RecordHeap=FILE records the heap. The page has a map of it over time and, for a small program, a\n"
        "drawing of its objects as the collector marks, moves and frees them.\n\n"
        "gari -XX:RecordSteps=CLASS.METHOD records a call. The page has its source, bytecode, frames and objects, and\n"
        "beside them the register form, the compiler's graph and the machine code. A recording may be compressed.\n\n"
        "  -o PAGE          the file to write\n"
        "  --source PATH    a Java file, or the folder of the sources' packages; it may be given several times.\n"
        "                   The current folder is searched last\n",
    .run = run,
};
