// Loop-invariant code motion: what gives the same result in every round is done once, in front of the loop.
//
// A guard may move too, and then leaves for the interpreter before the loop has started. That is a guess, since the
// loop might have ended before it came to the guard. If it keeps failing, a later compilation leaves the loop's guards
// where they are. And a load may move only together with the checks that make it safe.
#include "vm/compiler/passes/passes.h"

enum { FORGIVEN_COMPILATIONS = 3 };

const Node *loop_checkpoint(const Graph *graph, const Loop *loop) {
    const NodeList *nodes = &loop_preheader(loop)->nodes;
    for (uint32_t i = nodes->count; i-- > 0 && !graph->is_cautious;) {
        const Node *node = nodes->items[i];
        if (node->kind != N_CHECKPOINT) continue;
        // The first failures are mostly of guesses that the profile has corrected since, and that are not made again.
        bool has_failed = profile_has_failed(node->state->code, node->state->instruction, REASON_HOISTED);
        return has_failed && graph->code->profile->compilations > FORGIVEN_COMPILATIONS ? NULL : node;
    }
    return NULL;
}

void guard_take_checkpoint(Node *guard, const Node *checkpoint) {
    guard->state = checkpoint->state;
    guard->virtuals = checkpoint->virtuals;
    guard->reason = REASON_HOISTED;
}

typedef struct {
    const Loop *loop;
    const Node *checkpoint;
    NodeList writers;
    uint32_t tested; // The mark of an object that a test inside the loop looks at.
} Motion;

// Follows a test's operand to the objects whose class or nullness it depends on.
static void mark_tested(const Motion *motion, Node *node) {
    bool reads_class = node->kind == N_LOAD && node->memory == MEMORY_FIXED && node->inputs[0]->type == TYPE_INT;
    if (node->mark == motion->tested) return;
    node->mark = motion->tested;
    if (reads_class || node->kind == N_SHAPE || node->kind == N_SHL || node->kind == N_IS_SUBTYPE ||
        node->kind == N_SELECT) {
        for (uint32_t i = 0; i < node->input_count; i++) mark_tested(motion, node_input(node, i));
    }
}

static bool is_safe_load(const Motion *motion, const Node *load) {
    const Node *check = load->check ? node_latest(load->check) : NULL;
    if (check && !(check->block && check->state && is_invariant(motion->loop, check))) return false;
    if (load->memory > MEMORY_PLAIN) return false;
    FOR_EACH(writer, motion->writers) if (load->memory != MEMORY_FIXED && may_overwrite(writer, load)) return false;
    return load->inputs[0]->type != TYPE_REFERENCE || load->inputs[0]->mark != motion->tested;
}

static bool may_move(const Motion *motion, const Node *node) {
    if (!node_is(node, PURE) && node->kind != N_LOAD && node->kind != N_GUARD) return false;
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(motion->loop, node_input(node, i))) return false;
    switch (node->kind) {
    case N_GUARD: return motion->checkpoint != NULL;
    case N_LOAD: return is_safe_load(motion, node);
    case N_SHAPE: return node->inputs[0]->mark != motion->tested;
    case N_DIV:
    case N_REM: return type_is_real(node->type);
    case N_IS_SUBTYPE: return node_is_constant(node->inputs[1]);
    default: return true;
    }
}

static void hoist_from(Graph *graph, const Loop *loop, uint32_t tested) {
    Motion motion = {loop, loop_checkpoint(graph, loop), loop_writers(graph, loop), tested};
    Block *preheader = loop_preheader(loop);
    FOR_EACH(block, loop->blocks) {
        // What seldom runs is better left where it is.
        bool is_common = block->frequency >= MAX(preheader->frequency, 0.1F * loop->header->frequency);
        FOR_EACH(node, block->nodes) {
            if (is_common && (node->kind != N_GUARD || runs_each_round(loop, block)) && may_move(&motion, node)) {
                if (node->kind == N_GUARD) guard_take_checkpoint(node, motion.checkpoint);
                block_insert_before_last(graph, preheader, node);
            } else if (node->kind == N_GUARD || node->kind == N_BRANCH || node->kind == N_SWITCH) {
                for (uint32_t i = 0; i < node->input_count; i++) mark_tested(&motion, node_input(node, i));
            }
        }
        block_sweep(block);
    }
}

void hoist_invariants(Graph *graph) {
    clear_marks(graph);
    for (uint32_t i = 0; i < graph->loops.count; i++) hoist_from(graph, graph->loops.items[i], i + 1);
}
