#include "lab/table.h"

#include <math.h>

void table_columns(Table *table, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) VECTOR_PUSH(&table->columns, columns[i]);
}

void table_row(Table *table, const char *label) {
    VECTOR_PUSH(&table->rows, (Row){0});
    table_cell(table, NAN, label);
}

void table_cell(Table *table, double value, const char *text) {
    VECTOR_PUSH(&table->rows.items[table->rows.count - 1], (Cell){text_format("%s", text), value});
}

void table_drop_empty_columns(Table *table) {
    Row *rows = table->rows.items;
    size_t kept = 0;
    for (size_t column = 0; column < table->columns.count; column++) {
        bool is_empty = table->rows.count > 0;
        for (size_t i = 0; i < table->rows.count; i++) {
            assert(rows[i].count == table->columns.count);
            is_empty &= !*rows[i].items[column].text;
        }
        if (is_empty) continue;
        for (size_t i = 0; i < table->rows.count; i++) rows[i].items[kept] = rows[i].items[column];
        table->columns.items[kept++] = table->columns.items[column];
    }
    table->columns.count = kept;
    for (size_t i = 0; i < table->rows.count; i++) rows[i].count = kept;
}

static int width_of(const char *text) {
    int characters = 0;
    for (; *text; text++) characters += (*text & 0xC0) != 0x80;
    return characters;
}

static bool takes_rest(const Table *table, const Row *row, size_t column) {
    return column + 1 == row->count && row->count < table->columns.count;
}

static void print_cell(FILE *out, const char *text, int width, bool is_text, bool is_last) {
    int padding = MAX(width - width_of(text), 0);
    fprintf(out, "%*s%s%*s", is_text ? 0 : padding, "", text, is_last ? 0 : 2 + (is_text ? padding : 0), "");
    if (is_last) fputc('\n', out);
}

void table_print(FILE *out, const Table *table) {
    const Column *columns = table->columns.items;
    const Row *rows = table->rows.items;
    size_t count = table->columns.count;
    AUTO_FREE int *widths = allocate_zeroed(count, sizeof *widths);
    for (size_t i = 0; i < count; i++) {
        widths[i] = width_of(columns[i].title);
        for (const Row *row = rows; row < rows + table->rows.count; row++) {
            if (i < row->count && !takes_rest(table, row, i)) widths[i] = MAX(widths[i], width_of(row->items[i].text));
        }
        print_cell(out, columns[i].title, widths[i], columns[i].is_text, i + 1 == count);
    }
    for (const Row *row = rows; row < rows + table->rows.count; row++) {
        size_t filled = row->count; // No line ends in spaces.
        while (filled > 1 && !*row->items[filled - 1].text) filled--;
        for (size_t i = 0; i < filled; i++)
            print_cell(out, row->items[i].text, widths[i], columns[i].is_text || takes_rest(table, row, i),
                       i + 1 == filled);
    }
}

json_t *table_json(const Table *table) {
    json_t *columns = json_array(), *rows = json_array();
    for (const Column *column = table->columns.items; column < table->columns.items + table->columns.count; column++)
        json_array_append_new(columns, json_pack("{ss sb sb}", "title", column->title, "isText", column->is_text,
                                                 "hasBar", column->has_bar));
    for (const Row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        json_t *cells = json_array();
        for (const Cell *cell = row->items; cell < row->items + row->count; cell++)
            json_array_append_new(cells, json_pack("{ss so?}", "text", cell->text, "value", json_real(cell->value)));
        json_array_append_new(rows, cells);
    }
    return json_pack("{so so}", "columns", columns, "rows", rows);
}
