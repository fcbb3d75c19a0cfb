#include "lab/heap/growth_report.h"

#include <math.h>

#include "support/figure.h"

static Figure with_sign(int64_t value, Figure (*figure_of)(uint64_t)) {
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%s%.30s",
             value > 0   ? "+"
             : value < 0 ? "-"
                         : "",
             figure_of((uint64_t)llabs(value)).text);
    return figure;
}

char *growth_summary(const Growth *growth) {
    const Change *total = &growth->total;
    return text_format(
        "Strongly reachable: %s before and %s after, which is %s in %s objects.",
        figure_size((uint64_t)total->bytes[DUMP_BEFORE]).text, figure_size((uint64_t)total->bytes[DUMP_AFTER]).text,
        with_sign(change_bytes(total), figure_size).text, with_sign(change_objects(total), figure_count).text);
}

static Table table_of(const Changes *changes, const char *title) {
    const Column columns[] = {{title, .is_text = true}, {"Growth", .has_bar = true}, {.title = "Objects"},
                              {.title = "Before"},      {.title = "After"},          {"Refers to", .is_text = true}};
    Table table = {0};
    table_columns(&table, columns, COUNT_OF(columns));
    for (const Change *change = changes->items; change < changes->items + changes->count; change++) {
        table_row(&table, change->name);
        table_cell(&table, (double)change_bytes(change), with_sign(change_bytes(change), figure_size).text);
        table_cell(&table, (double)change_objects(change), with_sign(change_objects(change), figure_count).text);
        for (Dump dump = DUMP_BEFORE; dump <= DUMP_AFTER; dump++)
            table_cell(&table, (double)change->bytes[dump], figure_size((uint64_t)change->bytes[dump]).text);
        table_cell(&table, NAN, change->object ? change->object : "");
    }
    table_drop_empty_columns(&table);
    return table;
}

Table growth_class_table(const Growth *growth) { return table_of(&growth->classes, "Class"); }
Table growth_holder_table(const Growth *growth) { return table_of(&growth->holders, "Holder"); }

void growth_print(FILE *out, const Growth *growth) {
    AUTO_FREE char *summary = growth_summary(growth);
    fprintf(out, "%s\n", summary);
    if (change_bytes(&growth->total) < 0)
        fputs("The heap shrank. If it should have grown, name the earlier dump first.\n", out);
    const Table tables[] = {growth_holder_table(growth), growth_class_table(growth)};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        fputc('\n', out);
        if (tables[i].rows.count)
            table_print(out, &tables[i]);
        else
            fprintf(out, "No %s grew.\n", i == 0 ? "holder" : "class");
    }
}

static json_t *change_json(const Change *change) {
    return json_pack("{sI sI s{sI sI} s{sI sI}}", "bytes", (json_int_t)change_bytes(change), "objects",
                     (json_int_t)change_objects(change), "before", "objects", (json_int_t)change->objects[DUMP_BEFORE],
                     "bytes", (json_int_t)change->bytes[DUMP_BEFORE], "after", "objects",
                     (json_int_t)change->objects[DUMP_AFTER], "bytes", (json_int_t)change->bytes[DUMP_AFTER]);
}

static json_t *changes_json(const Changes *changes, const char *key) {
    json_t *array = json_array();
    for (const Change *change = changes->items; change < changes->items + changes->count; change++) {
        json_t *row = json_pack("{ss ss*}", key, change->name, "object", change->object);
        json_object_update_new(row, change_json(change));
        json_array_append_new(array, row);
    }
    return array;
}

json_t *growth_json(const Growth *growth) {
    return json_pack("{so so so}", "growth", change_json(&growth->total), "holders",
                     changes_json(&growth->holders, "holder"), "classes", changes_json(&growth->classes, "class"));
}
