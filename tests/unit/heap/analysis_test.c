// The analysis of heap graphs, against the definitions and on shapes that make simple algorithms slow.
#include "support/heap/analysis.h"
#include "support/heap/dominators.h"
#include "support/printable.h"

// Check has a macro named fail, so it comes last.
#include <check.h>

enum { MOST_NODES = 60 };

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static void mark_without(const HeapGraph *graph, Node node, Node removed, bool *marked) {
    if (marked[node] || node == removed) return;
    marked[node] = true;
    FOR_EACH_EDGE(edge, graph, node) mark_without(graph, graph->edges.items[edge], removed, marked);
}

static uint64_t bytes_alive_without(const HeapGraph *graph, Node removed) {
    bool marked[MOST_NODES + 1] = {0};
    mark_without(graph, HEAP_TOP, removed, marked);
    uint64_t bytes = 0;
    for (Node node = 1; node < graph->nodes.count; node++) bytes += marked[node] ? heap_node_bytes(graph, node) : 0;
    return bytes;
}

START_TEST(an_object_retains_what_would_die_without_it) {
    for (int round = 0; round < 3000; round++) {
        HeapGraph graph;
        heap_graph_initialize(&graph);
        uint32_t count = 1 + random_below(MOST_NODES), degree = 2 + random_below(4);
        for (uint32_t i = random_below(4); i > 0; i--)
            heap_graph_add_root(&graph, 1 + random_below(count), HEAP_ROOT_VM, NULL);
        uint32_t type = heap_graph_add_type(&graph, "[LThing;", false, HEAP_TOP);
        for (uint32_t i = 0; i < count; i++) {
            heap_graph_add_node(&graph, type, 8 + 8 * random_below(1000));
            for (uint32_t edges = random_below(degree); edges > 0; edges--)
                heap_graph_add_edge(&graph, random_below(count + 1));
        }
        Dominators tree = dominators_find(&graph);
        uint64_t all = bytes_alive_without(&graph, UINT32_MAX);
        bool right = tree.retained[HEAP_TOP] == all;
        for (Node node = 1; node <= count; node++)
            right &= tree.retained[node] == all - bytes_alive_without(&graph, node);
        ck_assert_msg(right, "round %d", round);
        dominators_release(&tree);
        heap_graph_release(&graph);
    }
}
END_TEST

// A recursive search would overflow its stack here, and one that climbs the tree for each item would take hours.
START_TEST(a_long_list_whose_items_are_also_in_an_array) {
    enum { LENGTH = 500000, ARRAY = 2 * LENGTH + 1 };
    HeapGraph graph;
    heap_graph_initialize(&graph);
    heap_graph_add_root(&graph, 1, HEAP_ROOT_GLOBAL, NULL);
    heap_graph_add_root(&graph, ARRAY, HEAP_ROOT_VM, NULL);
    uint32_t item = heap_graph_add_type(&graph, "a/Item", false, HEAP_TOP);
    uint32_t link = heap_graph_add_type(&graph, "a/Link", false, HEAP_TOP);
    heap_graph_name_edge(&graph, "next");
    heap_graph_name_edge(&graph, "item");
    for (Node node = 1; node <= LENGTH; node++) {
        heap_graph_add_node(&graph, link, 16);
        heap_graph_add_edge(&graph, node < LENGTH ? node + 1 : HEAP_TOP);
        heap_graph_add_edge(&graph, LENGTH + node);
    }
    for (Node i = 1; i <= LENGTH; i++) heap_graph_add_node(&graph, item, i < LENGTH ? 32 : 40);
    heap_graph_add_node(&graph, heap_graph_add_type(&graph, "[La/Item;", false, HEAP_TOP), 16);
    for (Node i = 1; i <= LENGTH; i++) heap_graph_add_edge(&graph, LENGTH + i);

    HeapAnalysis analysis = heap_analyze(&graph, 2);
    ck_assert_uint_eq(analysis.suspect_count, 2);
    ck_assert_str_eq(analysis.suspects[0].holder.name, "a.Item");
    ck_assert_uint_eq(analysis.suspects[0].holder.count, LENGTH);
    ck_assert_uint_eq(analysis.suspects[1].holder.bytes, 16 * LENGTH);
    const HeapPath *path = &analysis.suspects[0].path;
    ck_assert_uint_eq(path->step_count, 3);
    ck_assert_str_eq(path->steps[1].via, ".next");
    ck_assert_uint_eq(path->steps[1].repeats, LENGTH - 1);
    ck_assert_uint_eq(analysis.dominators.count, 2);
    ck_assert_uint_eq(analysis.dominators.items[1].bytes, 40);
}
END_TEST

static const char *const texts[][2] = {
    {"ação \xF0\x9F\x98\x80", "ação \xF0\x9F\x98\x80"},    {"\xED\xA0\xBD\xED\xB8\x80", "\xF0\x9F\x98\x80"},
    {"\xED\xB8\x80\xED\xA0\xBD", "\\ude00\\ud83d"},        {"\xC0\x80\t\xC2\x9B", "\\u0000\\u0009\\u009b"},
    {"\xC1\x81\x80\xE2\x82", "\\xc1\\x81\\x80\\xe2\\x82"}, {"\xF4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
};

START_TEST(names_become_printable_utf8) {
    AUTO_FREE char *text = printable_text(texts[_i][0]);
    ck_assert_str_eq(text, texts[_i][1]);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("analysis");
    tcase_add_test(tests, an_object_retains_what_would_die_without_it);
    tcase_add_test(tests, a_long_list_whose_items_are_also_in_an_array);
    tcase_add_loop_test(tests, names_become_printable_utf8, 0, COUNT_OF(texts));
    Suite *suite = suite_create("heap");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}
