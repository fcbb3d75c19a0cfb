#include "lab/log/repeats.h"

#include "lab/log/safepoints.h"

// How many lines of one moment are searched for the original.
#define SEARCHED 128

// Threads take their stamps before they queue for the log, so a line that is late by less than this may be new.
#define QUEUEING (50 * MILLISECOND)

// The text ends at a quote or a tab, since the other fields in a row of CSV can differ between two deliveries.
static uint64_t hash_of(const char *text, double place, double id) {
    uint64_t hash, word;
    place += fmax(id, 0);
    memcpy(&hash, &place, sizeof hash);
    size_t left = strcspn(text, "\"\t");
    for (; left >= sizeof word; left -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = (hash ^ hash >> 32) * HASH_MULTIPLIER + word;
    }
    for (word = 0; left > 0; left--) word = word << 8 | (uint8_t)*text++;
    return (hash ^ hash >> 32) * HASH_MULTIPLIER + word;
}

static size_t first_at(const Repeats *repeats, double place) {
    const SeenLine *lines = repeats->seen.items;
    size_t low = 0, high = repeats->newest;
    if (lines[high].place == place) return high;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (lines[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Stalls and safepoints come in bursts, so two that are shorter than a tick of the stamps can give the very same line.
static bool is_brief_wait(const Heading *heading) {
    const char *at = heading->text;
    if (heading_stall(at))
        at = strrchr(at, ')');
    else if (!begins(at, STOPPED_TIME))
        return false;
    if (!at || isnan(heading->stamp.time)) return true;
    at += strcspn(at, "0123456789");
    double duration;
    return !scan_duration(&at, &duration) || duration < MILLISECOND;
}

// Returns the index behind the original, or 0.
static size_t find_original(const Repeats *repeats, const Heading *heading, uint64_t hash) {
    const SeenLine *lines = repeats->seen.items;
    size_t count = repeats->seen.count, next = repeats->after_repeat;
    double lateness = lines[count - 1].place - heading->stamp.time;
    bool is_brief = is_brief_wait(heading);
    if (is_brief && !repeats->has_repeats && !(lateness > QUEUEING)) return 0;
    // In one millisecond, ZGC can try twice to end its marking, or collect its young generation twice in a major cycle.
    // Other lines then stand between the two pauses.
    bool tries_again = repeats->marks_on && strstr(heading->text, "Pause Mark End");
    bool may_recur = !(lateness > 0) && (tries_again || begins(heading->text, "Y: Pause "));
    if (may_recur && !repeats->has_repeats) return !next && lines[count - 1].hash == hash ? count : 0;
    if (lines[count - 1].hash == hash) return count;
    if (next && lines[next - 1].hash == hash) return next;
    if (next && next < count && lines[next].hash == hash) return next + 1;
    if (may_recur || (is_brief && !(lateness > 0))) return 0;
    for (size_t first = first_at(repeats, repeats->place), i = first; i < MIN(count, first + SEARCHED); i++) {
        if (lines[i].hash == hash) return i + 1;
    }
    return 0;
}

// Of the lines that have no place of their own, only those with sizes or durations could be counted twice. Returns the
// text of such a line, or its field in a row of CSV, or else NULL.
static const char *find_figures(const char *line) {
    const char *at = strstr(line, "->");
    if (!at) at = strstr(line, " secs]");
    if (!at) at = strstr(line, " Stall (");
    while (at && at > line && at[-1] != '"' && at[-1] != '\t') at--;
    return at;
}

bool repeats_check(Repeats *repeats, const Heading *heading) {
    size_t count = repeats->seen.count;
    // In a log with times, a line that has only a GC number shares the place of the line before it.
    if (count == 0) repeats->has_times = !isnan(heading->stamp.time);
    double place = repeats->has_times ? heading->stamp.time : heading->id;
    const char *text = isnan(heading_place(heading)) ? find_figures(heading->text) : heading->text;
    if (!text || (count == 0 && isnan(place))) return false;
    if (!isnan(place)) repeats->place = place;

    uint64_t hash = hash_of(text, repeats->place, heading->id);
    double latest = count ? repeats->seen.items[count - 1].place : -1;
    repeats->after_repeat = repeats->place > latest ? 0 : find_original(repeats, heading, hash);
    repeats->has_repeats |=
        repeats->after_repeat && strstr(text, "->") && (!isnan(heading->id) || strstr(text, " secs]"));
    const char *mark = strstr(text, " Mark ");
    if (mark && begins(mark, " Mark Continue")) repeats->marks_on = true;
    if (mark && begins(mark, " Mark End ")) repeats->marks_on = false;
    if (repeats->after_repeat) return true;

    bool is_new_run = repeats->has_times ? place < latest - SECOND : place == 0 && latest > SEARCHED;
    if (is_new_run) repeats->seen.count = 0;
    if (is_new_run || repeats->place > latest) {
        repeats->newest = repeats->seen.count;
        latest = repeats->place;
    }
    VECTOR_PUSH(&repeats->seen, (SeenLine){latest, hash});
    return false;
}
