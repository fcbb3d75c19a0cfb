// Loop unrolling. In a short loop the counting, the test and the poll are half of the work. A main loop with several
// copies of the body does them only once for all.
#include "vm/compiler/passes/main_loop.h"
#include "vm/compiler/passes/passes.h"
#include "vm/options/options.h"

enum { MOST_COPIES = 8, ROUNDS_PER_COPY = 4 };

static void add_round(MainLoop *main, bool is_first) {
    const NodeList *phis = &main->loop->header->phis;
    Node *values[phis->count];
    for (uint32_t i = 0; i < phis->count && !is_first; i++) values[i] = copy_of(main, phis->items[i]->inputs[1]);
    for (uint32_t i = 0; i < phis->count && !is_first; i++) main->copies[phis->items[i]->id] = values[i];
    FOR_EACH(node, main->body) add_copy(main, node);
}

static bool unroll(Graph *graph, const Loop *loop) {
    MainLoop main;
    if (loop->header->is_split || !find_simple_loop(graph, loop, 2 * ROUNDS_PER_COPY, &main)) return false;
    FOR_EACH(node, main.body) if (node_is(node, SAFEPOINT | CLOBBERS) || node->kind == N_INTRINSIC) return false;
    uint32_t copies = MOST_COPIES;
    while (copies > 1 &&
           (copies * main.body.count > options.compiler.unroll_limit ||
            (float)(copies * ROUNDS_PER_COPY) * loop_preheader(loop)->frequency > loop->header->frequency))
        copies /= 2;
    if (copies == 1) return false;
    open_preheader(graph, loop);
    open_main_loop(&main, copies, graph_int(graph, 1));
    for (uint32_t i = 0; i < copies; i++) add_round(&main, i == 0);
    close_main_loop(&main);
    return true;
}

void unroll_loops(Graph *graph) {
    bool changed = false;
    graph_start_numbering(graph);
    FOR_EACH(loop, graph->loops) changed |= unroll(graph, loop);
    if (!changed) return;
    graph_analyse(graph);
    remove_dead_code(graph);
}
