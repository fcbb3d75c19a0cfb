// A table of ready-made texts, which is printed on the terminal and put into pages.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "support/base.h"

typedef struct {
    const char *title;
    bool is_text; // It is aligned to the left.
    bool has_bar; // A page draws the cells' values as bars.
} Column;

typedef struct {
    char *text;
    double value; // Or NAN.
} Cell;

// In a row with fewer cells than there are columns, the last cell takes the rest of the line.
typedef VECTOR(Cell) Row;

typedef struct {
    VECTOR(Column) columns;
    VECTOR(Row) rows;
} Table;

void table_columns(Table *table, const Column *columns, size_t count);
void table_row(Table *table, const char *label);

// Adds a cell to the last row.
void table_cell(Table *table, double value, const char *text);

// Removes the columns in which no cell has a text. Every row must have all its cells.
void table_drop_empty_columns(Table *table);

void table_print(FILE *out, const Table *table);
json_t *table_json(const Table *table);
