#include "lab/rows.h"

#include <math.h>

void format_choose(Format *format, Format chosen) {
    if (*format != FORMAT_TEXT && *format != chosen) fail("give --json or --csv, not both");
    *format = chosen;
}

Field field_milliseconds(const char *key, double nanoseconds) {
    return (Field){key, rint(nanoseconds) / 1e6, FIELD_REAL};
}
Field field_rounded(const char *key, double value) { return (Field){key, rint(value * 1e3) / 1e3, FIELD_REAL}; }

json_t *row_add(json_t *row, const Field *fields, size_t count) {
    for (const Field *field = fields; field < fields + count; field++)
        json_object_set_new(row, field->key,
                            !isfinite(field->value)      ? json_null()
                            : field->type == FIELD_TRUTH ? json_boolean(field->value != 0)
                            : field->type == FIELD_COUNT ? json_integer((json_int_t)field->value)
                                                         : json_real(field->value));
    return row;
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
void csv_print_text(FILE *out, const char *text) {
    const char *first = text + strspn(text, " ");
    fputs(*first && strchr("=+-@", *first) ? "\"'" : "\"", out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fputc('"', out);
}

static void print_csv_value(FILE *out, const json_t *value) {
    if (json_is_string(value)) csv_print_text(out, json_string_value(value));
    if (json_is_number(value)) fprintf(out, "%.15g", json_number_value(value));
    if (json_is_boolean(value)) fputc(json_is_true(value) ? '1' : '0', out);
}

// Without a row, it prints the keys.
static void print_csv_line(FILE *out, json_t *columns, const json_t *row) {
    const char *key, *separator = "";
    json_t *value;
    json_object_foreach(columns, key, value) {
        if (json_is_array(value) || json_is_object(value)) continue;
        fprintf(out, "%s%s", separator, row ? "" : key);
        if (row) print_csv_value(out, json_object_get(row, key));
        separator = ",";
    }
    fputc('\n', out);
}

void rows_print(FILE *out, const json_t *rows, Format format) {
    assert(format != FORMAT_TEXT);
    if (format == FORMAT_JSON) {
        json_dumpf(rows, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        fputc('\n', out);
        return;
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (i == 0) print_csv_line(out, json_array_get(rows, 0), NULL);
        print_csv_line(out, json_array_get(rows, 0), json_array_get(rows, i));
    }
}
