#include "lab/heap/json.h"

static json_t *totals_json(HeapTally tally) {
    return json_pack("{sI sI}", "objects", (json_int_t)tally.count, "bytes", (json_int_t)tally.bytes);
}

static json_t *histogram_json(const HeapTally *rows, size_t count) {
    json_t *array = json_array();
    for (const HeapTally *row = rows; row < rows + count; row++)
        json_array_append_new(array, json_pack("{ss sI sI}", "class", row->name, "objects", (json_int_t)row->count,
                                               "bytes", (json_int_t)row->bytes));
    return array;
}

static json_t *root_json(const HeapPath *path) {
    return json_pack("{ss ss ss?}", "kind", path->root_kind, "name", path->root, "thread", path->thread);
}

static json_t *steps_json(const HeapPath *path) {
    json_t *array = json_array();
    for (const HeapStep *step = path->steps; step < path->steps + path->step_count; step++)
        json_array_append_new(array, json_pack("{ss? ss sI sI}", "via", step->via, "object", step->object, "repeats",
                                               (json_int_t)step->repeats, "skipped", (json_int_t)step->skipped));
    return array;
}

json_t *heap_path_json(const HeapPath *path) {
    return json_pack("{so so}", "root", root_json(path), "path", steps_json(path));
}

static json_t *suspect_json(const HeapSuspect *suspect) {
    return json_pack("{ss sI sI so so so}", "object", suspect->holder.name, "objects",
                     (json_int_t)suspect->holder.count, "retained_bytes", (json_int_t)suspect->holder.bytes, "contents",
                     histogram_json(suspect->contents, suspect->content_count), "root", root_json(&suspect->path),
                     "path", steps_json(&suspect->path));
}

static json_t *loaders_json(const HeapLoaders *loaders) {
    if (!loaders->suspicious) return json_null();
    return json_pack("{ss sI sI ss sI so so}", "class", loaders->name, "loaders", (json_int_t)loaders->loader_count,
                     "classes", (json_int_t)loaders->class_count, "repeated_class", loaders->repeated_class, "copies",
                     (json_int_t)loaders->copies, "root", root_json(&loaders->path), "path",
                     steps_json(&loaders->path));
}

json_t *heap_json(const HeapAnalysis *analysis) {
    json_t *suspects = json_array(), *dominators = json_array();
    for (size_t i = 0; i < analysis->suspect_count; i++)
        json_array_append_new(suspects, suspect_json(&analysis->suspects[i]));
    for (size_t i = 0; i < analysis->dominators.count; i++) {
        const HeapTally *row = &analysis->dominators.items[i];
        json_array_append_new(dominators,
                              json_pack("{ss sI}", "object", row->name, "retained_bytes", (json_int_t)row->bytes));
    }
    return json_pack("{so so so so so so}", "reachable", totals_json(analysis->reachable), "unreachable",
                     totals_json(analysis->unreachable), "suspects", suspects, "loader_leak",
                     loaders_json(&analysis->loaders), "histogram",
                     histogram_json(analysis->histogram.items, analysis->histogram.count), "dominators", dominators);
}
