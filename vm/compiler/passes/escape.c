// Escape analysis and scalar replacement (Choi et al., 1999; Kotzmann and Mössenböck, 2005).
//
// An object escapes if it is stored, passed to a call, returned, or joined with another in a phi. One that does not is
// seen by this code alone, so it need not exist: each of its fields becomes a variable, and locking it does nothing.
// After inlining that is true of most iterators, lambdas and small records.
//
// The interpreter still expects the object. So each state that names it gets the values that its fields have there, and
// leaving for the interpreter allocates it after all.
//
// An object that is only stored in one that was removed no longer escapes, so the pass is worth running again.
#include "vm/compiler/passes/passes.h"

enum { LONGEST_ARRAY = 16, MOST_VARIABLES = 500 };

typedef struct {
    Node *allocation;
    bool escapes;
    LIST(const Node *) fields; // For each, one of its accesses; NULL for the count of locks.
    NodeList writers;
    uint32_t first_variable;
} Candidate;

// An allocation's mark is one more than its place among the candidates.
typedef struct {
    Graph *graph;
    LIST(Candidate *) candidates;
    uint32_t variable_count;
    Node ***at_end; // By block id, each variable's value. NULL in front of its object's allocation.
    Node **values;  // The same, at the present node.
    Node *user;
} Analysis;

static Candidate *candidate_of(const Analysis *analysis, const Node *node) {
    Candidate *candidate =
        node_is_allocation(node) && node->block && node->mark ? analysis->candidates.items[node->mark - 1] : NULL;
    return candidate && !candidate->escapes ? candidate : NULL;
}

static bool is_lock(const Node *node) { return node->kind == N_LOCK || node->kind == N_UNLOCK; }

// ---- Boxes. One that only states name is replaced by a plain allocation, which is then sure to be removed. ----

static void mark_inputs(const NodeList *users) {
    FOR_EACH(user, *users) {
        for (uint32_t i = 0; i < user->input_count && !(user->kind == N_PHI && user->detail); i++)
            node_input(user, i)->mark = true;
    }
}

static void replace_box(Graph *graph, Node *phi) {
    Node *made = node_new(graph, N_NEW, TYPE_REFERENCE, 0, NULL);
    Node *store = NODE(graph, N_STORE, TYPE_VOID, made, phi->box_store->inputs[1], node_unboxed(phi));
    made->class = phi->facts.class;
    made->detail = true;
    store->detail = phi->box_store->detail;
    store->memory = phi->box_store->memory;
    store->value = phi->box_store->value;
    store->alias = phi->box_store->alias;
    NodeList nodes = phi->block->nodes;
    phi->block->nodes = (NodeList){0};
    block_append(graph, phi->block, made);
    block_append(graph, phi->block, store);
    FOR_EACH(node, nodes) block_append(graph, phi->block, node);
    phi->replacement = made;
}

static void replace_unused_boxes(Graph *graph) {
    clear_marks(graph);
    FOR_EACH(block, graph->blocks) {
        mark_inputs(&block->phis);
        mark_inputs(&block->nodes);
    }
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(phi, block->phis) if (node_unboxed(phi) && !phi->mark) replace_box(graph, phi);
        block_sweep(block);
    }
}

// ---- Which objects escape. ----

static uint32_t field_number(Analysis *analysis, Candidate *candidate, const Node *use) {
    const Node *access = is_lock(use) ? NULL : use;
    for (uint32_t i = 0; i < candidate->fields.count; i++) {
        const Node *field = candidate->fields.items[i];
        if (field && access ? access_offset(field) == access_offset(access) : field == access) return i;
    }
    LIST_PUSH(analysis->graph, &candidate->fields, access);
    return candidate->fields.count - 1;
}

// Unsafe, whose offset is a long, may read several fields at once, or one as another type.
static void note_uses(Analysis *analysis, Node *user) {
    bool is_access = (user->kind == N_LOAD || user->kind == N_STORE) && user->alias && user->memory != MEMORY_UNKNOWN &&
                     node_is_constant(node_input(user, 1)) && user->inputs[1]->type == TYPE_INT;
    for (uint32_t i = 0; i < user->input_count; i++) {
        Candidate *candidate = candidate_of(analysis, node_input(user, i));
        if (!candidate || (user->kind == N_PHI && user->detail)) continue;
        candidate->escapes = i > 0 || !(is_access || is_lock(user));
        if (candidate->escapes) continue;
        field_number(analysis, candidate, user);
        if (user->kind != N_LOAD) LIST_PUSH(analysis->graph, &candidate->writers, user);
    }
}

static bool find_candidates(Analysis *analysis) {
    Graph *graph = analysis->graph;
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(node, block->nodes) {
            node->mark = 0;
            bool is_short_array = node->kind == N_NEW_ARRAY && node_is_constant(node_input(node, 0)) &&
                                  node->inputs[0]->value <= LONGEST_ARRAY;
            if (node->kind != N_NEW && !is_short_array) continue;
            LIST_PUSH(graph, &analysis->candidates, GRAPH_NEW(graph, Candidate, 1));
            node->mark = analysis->candidates.count;
            analysis->candidates.items[node->mark - 1]->allocation = node;
        }
    }
    if (analysis->candidates.count == 0) return false;
    FOR_EACH(block, graph->blocks) {
        FOR_EACH(phi, block->phis) note_uses(analysis, phi);
        FOR_EACH(node, block->nodes) note_uses(analysis, node);
    }
    bool found = false;
    FOR_EACH(candidate, analysis->candidates) {
        candidate->escapes |=
            analysis->variable_count + candidate->fields.count > MOST_VARIABLES && !candidate->allocation->detail;
        if (candidate->escapes) continue;
        candidate->first_variable = analysis->variable_count;
        analysis->variable_count += candidate->fields.count;
        found = true;
    }
    return found;
}

// ---- Fields become variables, in static single assignment form. ----

static bool is_written_in(const Candidate *candidate, const Loop *loop) {
    FOR_EACH(writer, candidate->writers) if (loop_contains(loop, writer->block)) return true;
    return false;
}

static bool differs(const Analysis *analysis, const Block *block, uint32_t variable) {
    FOR_EACH(predecessor, block->predecessors) {
        if (!node_is_same(analysis->at_end[predecessor->id][variable], analysis->values[variable])) return true;
    }
    return false;
}

// A new phi's mark is one more than its variable's number. It gets its inputs at the end.
static void start_block(Analysis *analysis, Block *block) {
    Graph *graph = analysis->graph;
    analysis->values = analysis->at_end[block->id] = GRAPH_NEW(graph, Node *, analysis->variable_count);
    FOR_EACH(phi, block->phis) phi->mark = 0;
    if (block->predecessors.count == 0) return;
    memcpy(analysis->values, analysis->at_end[block->predecessors.items[0]->id],
           analysis->variable_count * sizeof(Node *));
    if (block->predecessors.count == 1) return;
    FOR_EACH(candidate, analysis->candidates) {
        if (candidate->escapes || !block_dominates(candidate->allocation->block, block->dominator)) continue;
        for (uint32_t variable = candidate->first_variable, i = 0; i < candidate->fields.count; i++, variable++) {
            if (block_is_header(block) ? !is_written_in(candidate, block->loop) : !differs(analysis, block, variable))
                continue;
            analysis->values[variable] =
                phi_new(graph, block, analysis->values[variable]->type, block->predecessors.count);
            analysis->values[variable]->mark = variable + 1;
        }
    }
}

static void describe_virtual_object(Node *value, void *context) {
    Analysis *analysis = context;
    const Candidate *candidate = candidate_of(analysis, value);
    for (const VirtualObject *object = analysis->user->virtuals; candidate && object; object = object->next)
        if (object->allocation == value) return;
    if (!candidate) return;
    uint32_t count = candidate->fields.count;
    VirtualObject *object = GRAPH_NEW(analysis->graph, VirtualObject, 1);
    *object = (VirtualObject){analysis->user->virtuals, value, count, candidate->fields.items,
                              GRAPH_NEW(analysis->graph, Node *, count)};
    memcpy(object->values, analysis->values + candidate->first_variable, count * sizeof(Node *));
    analysis->user->virtuals = object;
}

// Returns whether the node goes.
static bool replace_node(Analysis *analysis, Node *node) {
    Graph *graph = analysis->graph;
    Candidate *candidate = candidate_of(analysis, node);
    if (candidate) {
        for (uint32_t i = 0; i < candidate->fields.count; i++) {
            const Node *field = candidate->fields.items[i];
            analysis->values[candidate->first_variable + i] =
                graph_constant(graph, field ? type_of_letter((char)field->detail) : TYPE_INT, 0);
        }
        return true;
    }
    candidate = node->input_count > 0 ? candidate_of(analysis, node->inputs[0]) : NULL;
    if (!candidate) return false;
    Node **variable = &analysis->values[candidate->first_variable + field_number(analysis, candidate, node)];
    if (node->kind == N_STORE) {
        *variable = node->inputs[2];
    } else if (is_lock(node)) {
        *variable = NODE(graph, N_ADD, TYPE_INT, *variable, graph_int(graph, node->kind == N_LOCK ? 1 : -1));
        block_append(graph, node->block, *variable);
    } else if (strchr("BCS", node->detail)) {
        node->replacement = NODE(graph, N_NARROW, TYPE_INT, *variable);
        node->replacement->detail = node->detail;
        block_append(graph, node->block, node->replacement);
    } else {
        node->replacement = *variable;
    }
    return true;
}

static void replace_in_block(Analysis *analysis, Block *block) {
    start_block(analysis, block);
    NodeList nodes = block->nodes;
    block->nodes = (NodeList){0};
    FOR_EACH(node, nodes) {
        if (replace_node(analysis, node)) continue;
        analysis->user = node;
        node_visit_state(node, describe_virtual_object, analysis);
        block_append(analysis->graph, block, node);
    }
}

static void complete_phi(const Analysis *analysis, Node *phi) {
    for (uint32_t i = 0; i < phi->input_count; i++) {
        if (phi->mark)
            phi->inputs[i] = analysis->at_end[phi->block->predecessors.items[i]->id][phi->mark - 1];
        else if (candidate_of(analysis, phi->inputs[i])) // Nobody reads it, and there is nothing left to keep alive.
            phi->inputs[i] = graph_null(analysis->graph);
    }
}

bool remove_allocations(Graph *graph) {
    Analysis analysis = {.graph = graph};
    replace_unused_boxes(graph);
    if (!find_candidates(&analysis)) return false;
    analysis.at_end = GRAPH_NEW(graph, Node **, graph->block_count);
    FOR_EACH(block, graph->blocks) replace_in_block(&analysis, block);
    FOR_EACH(block, graph->blocks) FOR_EACH(phi, block->phis) complete_phi(&analysis, phi);
    FOR_EACH(candidate, analysis.candidates) if (!candidate->escapes) candidate->allocation->block = NULL;
    remove_dead_code(graph);
    return true;
}
