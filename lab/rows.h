// Results for other programs to read. A row is an object of JSON, and the other forms are made from that.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "support/base.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV } Format;

// For --json and --csv, which exclude each other.
void format_choose(Format *format, Format chosen);

// A figure of a row. If its value is NAN, the row has null.
typedef struct {
    const char *key;
    double value;
    enum { FIELD_REAL, FIELD_COUNT, FIELD_TRUTH } type;
} Field;

Field field_milliseconds(const char *key, double nanoseconds);
Field field_rounded(const char *key, double value); // To three decimals.

// Returns the row.
json_t *row_add(json_t *row, const Field *fields, size_t count);

// CSV has a column for each key of the first row that holds no list or object, and leaves null empty.
void rows_print(FILE *out, const json_t *rows, Format format);

// Prints a cell of CSV that stays text.
void csv_print_text(FILE *out, const char *text);
