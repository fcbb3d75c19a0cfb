#include "lab/log/scan.h"

#include <time.h>

#include "lab/log/gc_log.h"

// No quantity in a log is larger, and sums of smaller ones stay finite.
#define LARGEST_NUMBER 9e18
#define LONGEST_NUMBER 19 // In characters. That many digits fit 64 bits.

const char *number_start(const char *line, const char *end) {
    while (end > line && is_digit(end[-1])) end--;
    if (end - line >= 2 && is_decimal_mark(end[-1]) && is_digit(end[-2])) {
        for (end--; end > line && is_digit(end[-1]);) end--;
    }
    return end;
}

bool scan_number(const char **at, double unit, double *value) {
    const char *next = *at;
    if (!is_digit(*next)) return false;
    uint64_t digits = 0, divisor = 1;
    while (is_digit(*next)) digits = digits * 10 + (uint64_t)(*next++ - '0');
    if (is_decimal_mark(*next) && is_digit(next[1])) {
        for (next++; is_digit(*next); next++) {
            digits = digits * 10 + (uint64_t)(*next - '0');
            divisor *= 10;
        }
    }
    double number = rint((double)digits / (double)divisor * unit);
    if (next - *at > LONGEST_NUMBER || number > LARGEST_NUMBER) return false;
    *value = number;
    *at = next;
    return true;
}

static const char *skip_number(const char *at) {
    while (is_digit(*at) || (is_decimal_mark(*at) && is_digit(at[1]))) at++;
    return at;
}

// Scans a number whose unit has already been read, from `unit_start` to `end`.
static bool scan_quantity(const char **at, const char *unit_start, const char *end, double unit, double *value) {
    const char *next = *at;
    if (!scan_number(&next, unit, value) || next != unit_start) return false;
    *at = end;
    return true;
}

bool scan_duration(const char **at, double *duration) {
    const char *unit = skip_number(*at), *end = skip_spaces(unit);
    if (scan_text(&end, "ms")) return scan_quantity(at, unit, end, MILLISECOND, duration);
    if (scan_text(&end, "secs") || scan_text(&end, "sec") || scan_text(&end, "s"))
        return scan_quantity(at, unit, end, SECOND, duration);
    return false;
}

bool scan_size(const char **at, double *size) {
    static const char units[] = "BKMGT";
    const char *unit = skip_number(*at);
    for (int power = 0; units[power]; power++) {
        if (*unit == units[power]) return scan_quantity(at, unit, unit + 1, (double)(1L << 10 * power), size);
    }
    return false;
}

bool scan_heap_change(const char **at, HeapChange *change) {
    const char *next = *at;
    HeapChange found;
    Span capacity;
    if (!scan_size(&next, &found.before)) return false;
    scan_parentheses(&next, &capacity);
    if (!scan_text(&next, "->") || !scan_size(&next, &found.after)) return false;
    scan_parentheses(&next, &capacity);
    *change = found;
    *at = next;
    return true;
}

bool scan_parentheses(const char **at, Span *inside) {
    enum { LONGEST = 200 };
    if (**at != '(') return false;
    int depth = 0;
    for (const char *next = *at; *next && next < *at + LONGEST; next++) {
        depth += (*next == '(') - (*next == ')');
        if (depth > 0) continue;
        *inside = (Span){*at + 1, (size_t)(next - *at - 1)};
        *at = next + 1;
        return true;
    }
    return false;
}

static int two_digits(const char *at) { return (at[0] - '0') * 10 + at[1] - '0'; }

static bool has_form(const char *text, const char *form) {
    for (; *form; form++, text++) {
        bool fits = *form == '0'   ? is_digit(*text)
                    : *form == '.' ? is_decimal_mark(*text)
                    : *form == '+' ? *text == '+' || *text == '-'
                                   : *text == *form;
        if (!fits) return false;
    }
    return true;
}

// strptime is too slow to run on each line of a large log.
bool scan_date(const char **at, bool needs_zone, Date *found) {
    static const char form[] = "0000-00-00T00:00:00.000", zone_form[] = "+0000";
    const char *date = *at;
    if (!has_form(date, form)) return false;
    bool has_zone = has_form(date + strlen(form), zone_form);
    if (needs_zone && !has_zone) return false;
    static char known_day[sizeof "0000-00-00" - 1];
    static time_t midnight;
    if (memcmp(known_day, date, sizeof known_day) != 0) {
        memcpy(known_day, date, sizeof known_day);
        midnight = timegm(&(struct tm){.tm_year = two_digits(date) * 100 + two_digits(date + 2) - 1900,
                                       .tm_mon = two_digits(date + 5) - 1,
                                       .tm_mday = two_digits(date + 8)});
    }
    int zone = has_zone ? (two_digits(date + 24) * 60 + two_digits(date + 26)) * (date[23] == '-' ? -1 : 1) : 0;
    time_t seconds =
        midnight + (two_digits(date + 11) * 60 + two_digits(date + 14) - zone) * 60 + two_digits(date + 17);
    found->zone = has_zone ? zone * 60 * SECOND : NAN;
    found->time = (double)(seconds * 1000 + two_digits(date + 20) * 10 + date[22] - '0') * MILLISECOND;
    *at += strlen(form) + (has_zone ? strlen(zone_form) : 0);
    return true;
}
