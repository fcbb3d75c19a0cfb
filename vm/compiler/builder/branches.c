// Branches and switches. The profile says how likely each way is, and a way that was never taken is not compiled.
#include "vm/compiler/builder/builder.h"

// With fewer visits than this, that a way was never taken says little.
enum { ENOUGH_VISITS = 20 };

static bool may_prune(const Builder *builder, const Counts *counts) {
    return counts && counts->visits >= ENOUGH_VISITS && !builder_has_failed(builder, REASON_UNREACHED);
}

// The Class that a java.lang.Class stands for, if that is at hand.
static Node *class_behind(Builder *builder, Node *mirror) {
    if (mirror->kind == N_LOAD && mirror->detail == ACCESS_ROOT) return mirror->inputs[0];
    Class *class = class_of_constant(builder, mirror);
    return class ? constant_class(builder, class) : NULL;
}

static Question compare_references(Builder *builder, Test test, Node *a, Node *b) {
    if (node_is_constant(a) || node_is_constant(b)) {
        Question question = non_null_question(builder, node_is_constant(b) ? a : b);
        question.test ^= test == IS_EQ;
        return question;
    }
    // a.getClass() == b.getClass() needs neither mirror.
    Node *first = class_behind(builder, a), *second = first ? class_behind(builder, b) : NULL;
    if (!second) return (Question){test, a, b};
    if (first->kind == N_SHL && node_is_constant(second))
        return (Question){test, first->inputs[0], graph_int(builder->graph, second->value >> SHAPE_CELL_SHIFT)};
    return (Question){test, first, second};
}

static Question question_of(Builder *builder, Operation operation, Node *left) {
    const Instruction *ip = builder_instruction(builder);
    Test test = (Test)operation_condition(operation);
    Node *right;
    switch (operation_comparison(operation)) {
    case COMPARE_CONSTANT:
    case COUNT_TO_CONSTANT: right = graph_constant(builder->graph, left->type, ip->x); break;
    case COMPARE_LENGTH:
    case COUNT_TO_LENGTH: right = length_of(builder, read_slot(builder, ip->c, TYPE_REFERENCE)); break;
    default:
        // In `i++ < i` both operands are the counter.
        right = builder->scope->slots[ip->c];
        Type type = right && right->type == TYPE_LONG ? TYPE_LONG : left->type;
        right = convert_to(builder, ip->c == ip->b ? left : right, type);
    }
    if (left->type == TYPE_REFERENCE) return compare_references(builder, test, left, right);
    return (Question){test, convert_to(builder, left, right->type), right};
}

void build_branch(Builder *builder, Operation operation) {
    Graph *graph = builder->graph;
    Scope *scope = builder->scope;
    const Instruction *ip = builder_instruction(builder);
    Comparison comparison = operation_comparison(operation);
    bool counts_up = comparison >= COUNT_TO_SLOT && comparison <= COUNT_TO_LENGTH;
    Node *left = read_slot(builder, ip->b, scope->slots[ip->b] ? scope->slots[ip->b]->type : TYPE_INT);
    if (counts_up) left = ADD_NODE(graph, N_ADD, TYPE_INT, left, graph_int(graph, ip->y));
    Question question = question_of(builder, operation, left);

    const Counts *counts = builder_counts(builder);
    uint32_t visits = counts ? counts->visits : 0, taken = counts ? MIN(counts->taken, visits) : 0;
    // Every loop ends at last, however long it has run so far.
    bool is_pruned = (taken == 0 || taken == visits) && ip->target > ip && !counts_up && may_prune(builder, counts);
    if (is_pruned && graph_ask(graph, &question) == ANSWER_UNKNOWN) {
        question.test ^= taken == 0;
        guard(builder, question, REASON_UNREACHED);
        return jump_to(builder, taken == 0 ? ip + 1 : ip->target);
    }
    scope->slots[ip->b] = left;
    float probability = visits > 0 ? ((float)taken + 0.1F) / ((float)visits + 0.2F) : ip->target > ip ? 0.5F : 0.875F;
    Block *not_taken = fork_on(builder, question, probability);
    jump_to(builder, ip->target);
    graph_enter(graph, not_taken);
    jump_to(builder, ip + 1);
}

// ---- Switches. ----

typedef struct {
    Builder *builder;
    Node *key;
    const SwitchEntry *entries; // `count` of them, and then the default.
    uint32_t count;
    float *weights;  // For each. A case with none is not compiled.
    EdgeList unseen; // The paths of those.
} Switch;

static const Instruction *target_of(const Switch *self, uint32_t number) {
    return self->weights[number] > 0 ? self->entries[number].target : NULL;
}

static void take_case(Switch *self, uint32_t number) {
    if (target_of(self, number))
        jump_to(self->builder, self->entries[number].target);
    else
        path_end(self->builder, &self->unseen, NULL);
}

static float weight_of(const Switch *self, const uint32_t *cases, uint32_t count) {
    float sum = 0.01F;
    for (uint32_t i = 0; i < count; i++) sum += self->weights[cases[i]];
    return sum;
}

// A binary search, which splits the cases by their weight. One that outweighs the rest is tested first.
static void search_cases(Switch *self, uint32_t *cases, uint32_t count) {
    Graph *graph = self->builder->graph;
    float total = weight_of(self, cases, count), below = 0;
    uint32_t heaviest = 0, middle = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (self->weights[cases[i]] > self->weights[cases[heaviest]]) heaviest = i;
        if (i > 0 && below <= total / 2) middle = i;
        below += self->weights[cases[i]];
    }
    uint32_t number = cases[heaviest];
    bool singles_out = count <= 3 || self->weights[number] > total / 2;
    Question question = {singles_out ? IS_EQ : IS_LT, self->key,
                         graph_int(graph, self->entries[singles_out ? number : cases[middle]].key)};
    float share = singles_out ? self->weights[number] / (total + self->weights[self->count])
                              : weight_of(self, cases, middle) / (total + 0.01F);
    Block *rest = fork_on(self->builder, question, share);
    if (singles_out) {
        take_case(self, number);
        memmove(cases + 1, cases, heaviest * sizeof *cases);
        middle = 1;
    } else {
        search_cases(self, cases, middle);
    }
    graph_enter(graph, rest);
    if (count == 1) return take_case(self, self->count);
    search_cases(self, cases + middle, count - middle);
}

// Cases with one target share a successor.
static void jump_through_table(Switch *self, const uint32_t *listed, uint32_t listed_count) {
    Builder *builder = self->builder;
    Graph *graph = builder->graph;
    float total = weight_of(self, listed, listed_count);
    Node *index = ADD_NODE(graph, N_SUB, TYPE_INT, self->key, graph_int(graph, self->entries[0].key));
    Block *outside = fork_on(builder, (Question){IS_BELOW, index, graph_int(graph, self->count)},
                             total / (total + self->weights[self->count]));
    Block *from = graph->current;
    Node *node = NODE(graph, N_SWITCH, TYPE_VOID, index);
    uint32_t *cases = GRAPH_NEW(graph, uint32_t, self->count);
    LIST(uint32_t) firsts = {0};
    node->value = self->count;
    node->cases = cases;
    graph_add(graph, node);
    for (uint32_t i = 0; i < self->count; i++) {
        while (cases[i] < firsts.count && target_of(self, firsts.items[cases[i]]) != target_of(self, i)) cases[i]++;
        if (cases[i] == firsts.count) {
            LIST_PUSH(graph, &firsts, i);
            new_successor(builder, 0);
        }
        if (is_reachable(builder))
            from->successors.items[cases[i]]->frequency += from->frequency * self->weights[i] / total;
    }
    for (uint32_t i = 0; i < firsts.count; i++) {
        graph_enter(graph, from->successors.items[i]);
        take_case(self, firsts.items[i]);
    }
    graph_enter(graph, outside);
    take_case(self, self->count);
}

// Cases with the same target are taken or left out together, since one of them costs all the code.
static void weigh_cases(Switch *self) {
    Builder *builder = self->builder;
    const Counts *counts = builder_counts(builder);
    const Code *code = builder->scope->code;
    bool prunes = may_prune(builder, counts) && !node_is_constant(self->key);
    bool *is_seen = GRAPH_NEW(builder->graph, bool, code->instruction_count);
    self->weights = GRAPH_NEW(builder->graph, float, self->count + 1);
    for (uint32_t i = 0; i <= self->count; i++) {
        self->weights[i] = counts ? (float)counts->cases[i] : 0;
        is_seen[instruction_number(code, self->entries[i].target)] |= self->weights[i] > 0;
    }
    for (uint32_t i = 0; i <= self->count; i++)
        if (!prunes || is_seen[instruction_number(code, self->entries[i].target)]) self->weights[i] += 0.1F;
}

void build_switch(Builder *builder, Operation operation) {
    enum { FEWEST_IN_TABLE = 5 };
    const Instruction *ip = builder_instruction(builder);
    Switch self = {builder, read_slot(builder, ip->b, TYPE_INT), ip->table, (uint32_t)ip->x, NULL, {0}};
    weigh_cases(&self);
    // A case needs no test if it does what the default does.
    uint32_t *cases = GRAPH_NEW(builder->graph, uint32_t, self.count), count = 0;
    for (uint32_t i = 0; i < self.count; i++)
        if (target_of(&self, i) != target_of(&self, self.count)) cases[count++] = i;
    if (count == 0)
        take_case(&self, self.count);
    else if (operation.kind == DO_TABLE_SWITCH && count >= FEWEST_IN_TABLE && !node_is_constant(self.key))
        jump_through_table(&self, cases, count);
    else
        search_cases(&self, cases, count);
    join_paths(builder, &self.unseen);
    if (is_reachable(builder)) leave(builder, REASON_UNREACHED);
}
