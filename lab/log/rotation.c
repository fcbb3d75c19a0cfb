#include "lab/log/rotation.h"

Span rotation_stem(const char *path) {
    const char *end = path + strlen(path);
    static const char *const endings[] = {".gz", ".bz2", ".xz", ".zst", ".lz4", ".current"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(endings[i]);
        if ((size_t)(end - path) > length && begins(end - length, endings[i])) end -= length;
    }
    const char *digits = end;
    while (digits > path && is_digit(digits[-1])) digits--;
    if (digits < end && digits > path && digits[-1] == '.') end = digits - 1;
    return (Span){path, (size_t)(end - path)};
}

bool rotation_share_stem(const Part *a, const Part *b) {
    Span first = rotation_stem(a->name), second = rotation_stem(b->name);
    return first.length == second.length && memcmp(first.start, second.start, first.length) == 0;
}

// Every comparison with NAN is false, so what a log does not hold speaks neither for nor against.
static bool continues(const Part *earlier, const Part *later) {
    const Extent *a = &earlier->extent, *b = &later->extent;
    const double disorder = 100 * MILLISECOND; // A thread takes its stamp before it queues for the log.
    CollectorId first = earlier->log.collector, second = later->log.collector;
    if (!earlier->is_regular || !later->is_regular || text_equals(earlier->name, later->name)) return false;
    if (b->has_header && (a->has_header || a->has_records)) return false;
    if (b->first_stamp < a->last_stamp - disorder) return false;
    if (isnan(b->first_stamp) && b->first_id == 0 && a->highest_id > 1) return false;
    if (rotation_share_stem(earlier, later)) return true;
    // Parts that were renamed are known by their GC numbers.
    if (earlier->has_namesake || later->has_namesake || b->first_stamp < a->last_stamp) return false;
    bool same_collector = first == second || first == COLLECTOR_UNKNOWN || second == COLLECTOR_UNKNOWN;
    return same_collector && b->first_id > 0 && fabs(b->first_id - a->highest_id) <= 1;
}

static int by_age(const void *first, const void *second) {
    const Part *a = first, *b = second;
    const double keys[][2] = {
        {fmax(a->extent.first_stamp, -1), fmax(b->extent.first_stamp, -1)},
        {fmax(a->extent.last_stamp, -1), fmax(b->extent.last_stamp, -1)},
        {fmax(a->extent.highest_id, -1), fmax(b->extent.highest_id, -1)},
        {fmax(a->extent.first_id, -1), fmax(b->extent.first_id, -1)},
        {(double)a->written.tv_sec, (double)b->written.tv_sec},
        {(double)a->written.tv_nsec, (double)b->written.tv_nsec},
        {(double)a->position, (double)b->position},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) return compare_numbers(keys[i][0], keys[i][1]);
    }
    return 0;
}

// Each part joins the chain that it continues and that ends last.
void rotation_link(Part *parts, size_t count) {
    qsort(parts, count, sizeof *parts, by_age);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) parts[i].has_namesake |= i != j && rotation_share_stem(&parts[i], &parts[j]);
    }
    for (Part *part = parts; part < parts + count; part++) {
        for (Part *earlier = parts; earlier < part; earlier++) {
            if (earlier->next || !continues(earlier, part)) continue;
            if (!part->previous || !(earlier->extent.last_stamp < part->previous->extent.last_stamp))
                part->previous = earlier;
        }
        if (part->previous) part->previous->next = part;
    }
}
