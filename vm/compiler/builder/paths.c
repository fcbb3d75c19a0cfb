// Forks and joins, guards, and the paths that exceptions take.
#include "vm/compiler/builder/builder.h"

#include "support/log.h"
#include "vm/classes/resolve.h"
#include "vm/jdk/known.h"
#include "vm/options/options.h"

static bool exceptions_are_watched(void) { return options.is_debuggable || log_enabled(LOG_INFO, LOG_EXCEPTIONS); }

static Block *block_below(Graph *graph, Block *dominator, float frequency) {
    Block *block = block_new(graph, frequency);
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    return block;
}

static Block *unreachable_block(Graph *graph) { return block_below(graph, graph->current, -1); }

void become_unreachable(Builder *builder) {
    if (is_reachable(builder)) graph_enter(builder->graph, unreachable_block(builder->graph));
}

Block *new_successor(Builder *builder, float probability) {
    Graph *graph = builder->graph;
    Block *block =
        block_below(graph, graph->current, is_reachable(builder) ? graph->current->frequency * probability : -1);
    block_connect(graph, graph->current, block);
    return block;
}

Block *fork_on(Builder *builder, Question question, float probability) {
    Graph *graph = builder->graph;
    Block *from = graph->current;
    Answer answer = graph_ask(graph, &question);
    if (answer == ANSWER_YES) return unreachable_block(graph);
    if (answer == ANSWER_NO) {
        graph_enter(graph, unreachable_block(graph));
        return from;
    }
    Node *branch = NODE(graph, N_BRANCH, TYPE_VOID, question.a, question.b);
    branch->detail = question.test;
    graph_add(graph, branch);
    Block *yes = new_successor(builder, probability), *no = new_successor(builder, 1 - probability);
    graph_enter(graph, no);
    learn_from_answer(builder, question, false);
    graph_enter(graph, yes);
    learn_from_answer(builder, question, true);
    return no;
}

// ---- Joins. ----

static Facts common_facts(const Builder *builder, const EdgeList *edges, uint32_t index) {
    Facts common = {.is_non_null = true};
    bool has_class = false;
    for (const Edge *edge = edges->items; edge < edges->items + edges->count; edge++) {
        Facts facts = facts_in(builder, edge->values[index], edge->block);
        common.is_non_null &= facts.is_non_null;
        if (node_is_constant(edge->values[index])) continue;
        common.is_exact = facts.is_exact && (!has_class || (common.is_exact && common.class == facts.class));
        common.class = !has_class || common.class == facts.class ? facts.class : NULL;
        has_class = true;
    }
    return common;
}

static Node *join_value(Builder *builder, const EdgeList *edges, uint32_t index) {
    Node *first = edges->items[0].values[index];
    bool differs = false;
    for (uint32_t i = 0; i < edges->count; i++) {
        const Node *value = edges->items[i].values[index];
        if (!value || value->type != first->type) return NULL;
        differs |= value != first;
    }
    Node *joined = differs ? phi_new(builder->graph, builder->graph->current, first->type, edges->count) : first;
    for (uint32_t i = 0; differs && i < edges->count; i++) joined->inputs[i] = edges->items[i].values[index];
    if (first->type == TYPE_REFERENCE) learn(builder, joined, common_facts(builder, edges, index));
    return joined;
}

Node **join_edges(Builder *builder, const EdgeList *edges, uint32_t count) {
    Graph *graph = builder->graph;
    Block *dominator = edges->items[0].block;
    if (edges->count == 1) {
        graph_enter(graph, dominator);
        return edges->items[0].values;
    }
    for (uint32_t i = 1; i < edges->count; i++) dominator = common_dominator(dominator, edges->items[i].block);
    Block *block = block_below(graph, dominator, 0);
    for (uint32_t i = 0; i < edges->count; i++) {
        Block *from = edges->items[i].block;
        block_append(graph, from, node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
        block_connect(graph, from, block);
        block->frequency += from->frequency;
    }
    graph_enter(graph, block);
    Node **values = GRAPH_NEW(graph, Node *, count);
    for (uint32_t i = 0; i < count; i++) values[i] = join_value(builder, edges, i);
    return values;
}

void path_end(Builder *builder, EdgeList *paths, Node *value) {
    if (!is_reachable(builder)) return;
    Node **values = GRAPH_NEW(builder->graph, Node *, 1);
    values[0] = value;
    LIST_PUSH(builder->graph, paths, (Edge){builder->graph->current, values});
    become_unreachable(builder);
}

Node *join_paths(Builder *builder, EdgeList *paths) {
    if (paths->count > 0) return join_edges(builder, paths, 1)[0];
    become_unreachable(builder);
    return NULL;
}

// ---- Guards. ----

void leave(Builder *builder, Reason reason) {
    Node *node = node_new(builder->graph, N_LEAVE, TYPE_VOID, 0, NULL);
    node->reason = reason;
    node->state = state_before(builder);
    graph_add(builder->graph, node);
    become_unreachable(builder);
}

Node *guard(Builder *builder, Question question, Reason reason) {
    Graph *graph = builder->graph;
    Answer answer = fold_question(graph, &question);
    if (answer == ANSWER_YES) return NULL;
    if (answer == ANSWER_NO) {
        leave(builder, reason);
        return NULL;
    }
    Node *node = NODE(graph, N_GUARD, TYPE_VOID, question.a, question.b);
    node->detail = question.test;
    node->reason = reason;
    Node *passed = graph_add(graph, node);
    if (passed == node) node->state = state_before(builder);
    learn_from_answer(builder, question, true);
    return passed;
}

Block *expect(Builder *builder, Question question, Reason reason) {
    if (builder_has_failed(builder, reason)) return fork_on(builder, question, 0.99F);
    guard(builder, question, reason);
    return NULL;
}

Node *add_runtime_call(Builder *builder, RuntimeCall call, Type type, Node *x, Node *y) {
    Graph *graph = builder->graph;
    Node *node = NODE(graph, N_RUNTIME, type, x ? x : graph_long(graph, 0), y ? y : graph_long(graph, 0));
    node->detail = call;
    node->state = state_before(builder);
    node->facts.is_non_null = true;
    return graph_add(graph, node);
}

Node *require(Builder *builder, Question question, Reason reason, RuntimeCall maker, Node *x, Node *y) {
    if (!builder_has_failed(builder, reason) || exceptions_are_watched()) return guard(builder, question, reason);
    Graph *graph = builder->graph;
    Block *failing = fork_on(builder, question, 0.99F), *passing = graph->current;
    graph_enter(graph, failing);
    if (is_reachable(builder)) throw_value(builder, add_runtime_call(builder, maker, TYPE_REFERENCE, x, y));
    graph_enter(graph, passing);
    // It stands for the check where one asks which block that was made in.
    Node *passed = node_new(graph, N_GUARD, TYPE_VOID, 0, NULL);
    passed->block = passing;
    return passed;
}

// ---- Exceptions. A handler that has never been reached is not compiled. If an exception gets there after all, the
// unwinder hands the frame to the interpreter. It also releases the lock of a synchronized method. A debugger or
// the log is told of each exception, so for their sake only the interpreter throws and catches. ----

static bool is_compiled_handler(const Scope *scope, uint32_t entry) {
    if (exceptions_are_watched()) return false;
    uint16_t type = scope->code->catches[entry].catch_type;
    return scope->outline->handler_is_used[entry] &&
           (type == 0 || resolved_class(method_pool(scope->code->method), type));
}

static bool has_compiled_handler(const Scope *scope) {
    for (; scope; scope = scope->caller) {
        for (uint32_t i = 0; i < scope->code->catch_count; i++) {
            if (catch_covers(scope->code, &scope->code->catches[i], scope->at) && is_compiled_handler(scope, i))
                return true;
        }
        if (scope->code->method->flags & ACC_SYNCHRONIZED) break;
    }
    return false;
}

static void throw_to_unwinder(Builder *builder, Node *exception) {
    if (!is_reachable(builder)) return;
    Node *node = NODE(builder->graph, N_THROW, TYPE_VOID, exception);
    node->state = state_before(builder);
    graph_add(builder->graph, node);
    become_unreachable(builder);
}

static void jump_to_handler(Builder *builder, const CatchEntry *entry, Node *exception) {
    Scope *scope = builder->scope;
    Node **slots = scope->slots;
    scope->slots = memcpy(GRAPH_NEW(builder->graph, Node *, scope->code->slot_count), slots,
                          scope->code->stack_start * sizeof(Node *));
    scope->slots[scope->code->stack_start] = exception;
    jump_to(builder, entry->target);
    scope->slots = slots;
}

// Tries the present scope's handlers in their order. Returns whether the exception may go on to the caller's.
static bool try_handlers(Builder *builder, Node *exception) {
    const Scope *scope = builder->scope;
    for (uint32_t i = 0; i < scope->code->catch_count && is_reachable(builder); i++) {
        const CatchEntry *entry = &scope->code->catches[i];
        if (!catch_covers(scope->code, entry, scope->at)) continue;
        Class *class = entry->catch_type ? resolved_class(method_pool(scope->code->method), entry->catch_type)
                                         : known_class.Object;
        if (!class) return false;
        Block *other = fork_on(builder, instance_question(builder, exception, class), 0.9F);
        if (is_compiled_handler(scope, i))
            jump_to_handler(builder, entry, exception);
        else
            throw_to_unwinder(builder, exception);
        graph_enter(builder->graph, other);
    }
    return !(scope->code->method->flags & ACC_SYNCHRONIZED);
}

void throw_value(Builder *builder, Node *exception) {
    if (exceptions_are_watched()) return leave(builder, REASON_RARE);
    Scope *thrower = builder->scope;
    while (has_compiled_handler(builder->scope) && try_handlers(builder, exception) && builder->scope->caller)
        builder->scope = builder->scope->caller;
    throw_to_unwinder(builder, exception);
    builder->scope = thrower;
}

Node *add_call(Builder *builder, Node *call) {
    Graph *graph = builder->graph;
    call->state = state_during_call(builder);
    call->completes = true;
    call->catches = has_compiled_handler(builder->scope);
    graph_add(graph, call);
    if (!call->catches) return call;
    Node *thread = graph_thread(graph);
    Node *pending = add_load(builder, ACCESS_POINTER, MEMORY_UNKNOWN, thread, offsetof(Thread, exception));
    Block *returned = fork_on(builder, non_null_question(builder, pending), 0.01F);
    graph_add(graph,
              new_access(builder, 'J', MEMORY_UNKNOWN, thread, offsetof(Thread, exception), graph_long(graph, 0)));
    throw_value(builder, pending);
    graph_enter(graph, returned);
    return call;
}
