// What is known of references: whether they are null, and their classes. And the tests that find out.
//
// A test teaches something only to the code that it dominates. So each node has a list of what has been learnt about
// it, with the block where that was, and only the entries of dominating blocks count.
#include "vm/compiler/builder/builder.h"

#include "vm/jdk/known.h"

struct LearntFacts {
    LearntFacts *next;
    const Block *block;
    Facts facts;
    const Field *field; // Or NULL.
    Node *value;
};

// Whether all instances of the class have this very class.
static bool has_no_subclass(const Class *class) {
    while (class_is_array(class)) class = class->component;
    return class->flags & ACC_FINAL;
}

static void refine(Facts *facts, Facts more) {
    facts->is_non_null |= more.is_non_null;
    if (!more.class || facts->is_exact) return;
    if (!facts->class || more.is_exact || class_is_interface(facts->class) ||
        class_is_subtype(more.class, facts->class))
        *facts = (Facts){more.class, more.is_exact || has_no_subclass(more.class), facts->is_non_null};
}

Facts facts_in(const Builder *builder, Node *reference, const Block *block) {
    Facts facts = {0};
    refine(&facts, reference->facts);
    for (const LearntFacts *learnt = reference->learnt; learnt; learnt = learnt->next) {
        if (block == builder->graph->current ? graph_is_dominated_by(builder->graph, learnt->block)
                                             : block_dominates(learnt->block, block))
            refine(&facts, learnt->facts);
    }
    return facts;
}

Facts facts_of(const Builder *builder, Node *reference) {
    return facts_in(builder, reference, builder->graph->current);
}

static void add_learnt(Builder *builder, Node *reference, LearntFacts learnt) {
    learnt.next = reference->learnt;
    learnt.block = builder->graph->current;
    reference->learnt = GRAPH_NEW(builder->graph, LearntFacts, 1);
    *reference->learnt = learnt;
}

void learn(Builder *builder, Node *reference, Facts facts) {
    if (node_is_constant(reference) || (!facts.class && !facts.is_non_null)) return;
    Facts known = facts_of(builder, reference), better = known;
    refine(&better, facts);
    if (better.class != known.class || better.is_exact != known.is_exact || better.is_non_null != known.is_non_null)
        add_learnt(builder, reference, (LearntFacts){.facts = facts});
}

void learn_from_answer(Builder *builder, Question question, bool answer) {
    Test test = question.test ^ !answer;
    if (!node_is_constant(question.b)) return;
    if (test == IS_NE && question.a->type == TYPE_REFERENCE) learn(builder, question.a, (Facts){.is_non_null = true});
    if (test == IS_EQ && question.a->kind == N_SHAPE)
        learn(builder, question.a->inputs[0], (Facts){(Class *)(question.b->value << SHAPE_CELL_SHIFT), true, true});
}

void learn_field(Builder *builder, Node *object, const Field *field, Node *value) {
    add_learnt(builder, object, (LearntFacts){.field = field, .value = value});
}

// A constructor may assign the field again, so only the latest store counts, and only if it is on every path here.
Node *known_field_value(const Builder *builder, Node *object, const Field *field) {
    for (const LearntFacts *learnt = object->learnt; learnt; learnt = learnt->next)
        if (learnt->field == field) return graph_is_dominated_by(builder->graph, learnt->block) ? learnt->value : NULL;
    return NULL;
}

// ---- Questions. ----

static Question settled(Builder *builder, bool answer) {
    Node *zero = graph_int(builder->graph, 0);
    return (Question){answer ? IS_EQ : IS_NE, zero, zero};
}

Question non_null_question(Builder *builder, Node *reference) {
    if (facts_of(builder, reference).is_non_null) return settled(builder, true);
    return (Question){IS_NE, reference, graph_null(builder->graph)};
}

Node *require_non_null(Builder *builder, Node *reference) {
    require(builder, non_null_question(builder, reference), REASON_NULL, RUNTIME_NULL_POINTER, NULL, NULL);
    return reference;
}

static Node *shape_of(Builder *builder, Node *object) {
    Facts facts = facts_of(builder, object);
    if (facts.is_exact) return graph_int(builder->graph, shape_id(&facts.class->shape));
    return ADD_NODE(builder->graph, N_SHAPE, TYPE_INT, object);
}

Node *class_of(Builder *builder, Node *object) {
    return ADD_NODE(builder->graph, N_SHL, TYPE_INT, shape_of(builder, object),
                    graph_int(builder->graph, SHAPE_CELL_SHIFT));
}

Question exact_class_question(Builder *builder, Node *object, Class *class) {
    keep_class(builder, class);
    return (Question){IS_EQ, shape_of(builder, object), graph_int(builder->graph, shape_id(&class->shape))};
}

Question instance_question(Builder *builder, Node *object, Class *class) {
    Facts facts = facts_of(builder, object);
    if (class == known_class.Object || (facts.class && class_is_subtype(facts.class, class)))
        return settled(builder, true);
    if (facts.is_exact) return settled(builder, false);
    if (has_no_subclass(class)) return exact_class_question(builder, object, class);
    Node *actual = class_of(builder, object), *wanted = constant_class(builder, class);
    if (!class_is_in_display(class))
        return (Question){IS_NE, ADD_NODE(builder->graph, N_IS_SUBTYPE, TYPE_INT, actual, wanted),
                          graph_int(builder->graph, 0)};
    size_t entry = offsetof(Class, display) + class->display_index * sizeof(Class *);
    return (Question){IS_EQ, add_load(builder, 'I', MEMORY_FIXED, actual, entry), wanted};
}

// ---- Guesses. ----

// A profile does not keep a class alive, so its cell may have been freed, or even given to another class.
static Class *class_in_profile(const Graph *graph, uint32_t id) {
    Class *class = (Class *)((uintptr_t)id << SHAPE_CELL_SHIFT);
    return id != 0 && class_is_initialized(class) && !class->is_dead && class_outlives_code(graph, class) ? class
                                                                                                          : NULL;
}

Receivers seen_receivers(const Builder *builder) {
    Receivers receivers = {0};
    const Counts *live_counts = builder_counts(builder);
    if (!live_counts) return receivers;
    Counts counts = *live_counts;
    uint32_t total = counts.visits - MIN(counts.nulls, counts.visits);
    receivers.is_complete = !builder_has_failed(builder, REASON_CLASS);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < RECEIVER_ROWS && counts.rows[i].count > 0; i++) {
        listed += counts.rows[i].count;
        Class *class = class_in_profile(builder->graph, counts.rows[i].shape_id);
        receivers.is_complete &= class != NULL;
        if (!class) continue;
        float share = (float)counts.rows[i].count / (float)MAX(total, counts.rows[i].count);
        uint32_t at = receivers.count++;
        for (; at > 0 && receivers.rows[at - 1].share < share; at--) receivers.rows[at] = receivers.rows[at - 1];
        receivers.rows[at].class = class;
        receivers.rows[at].share = share;
    }
    // While a row is free there has been no other class, even if racing threads have lost some counts.
    if (counts.rows[RECEIVER_ROWS - 1].count > 0 && listed < total) receivers.is_complete = false;
    return receivers;
}

// If the instruction has seen only one class, guards against any other.
static void expect_seen_class(Builder *builder, Node *object) {
    Receivers seen = seen_receivers(builder);
    if (seen.count == 1 && seen.is_complete && !facts_of(builder, object).is_exact)
        guard(builder, exact_class_question(builder, object, seen.rows[0].class), REASON_CLASS);
}

// ---- The instructions. ----

// Goes on where the object is not null. If it may be, that path ends with `result`.
static void pass_null(Builder *builder, Node *object, EdgeList *paths, Node *result) {
    const Counts *counts = builder_counts(builder);
    Question question = non_null_question(builder, object);
    if (counts && counts->visits > 0 && counts->nulls == 0 && !node_is_constant(object) &&
        !builder_has_failed(builder, REASON_NULL)) {
        guard(builder, question, REASON_NULL);
        return;
    }
    float share = counts ? (float)MIN(counts->nulls, counts->visits) / (float)(counts->visits + 1) : 0.1F;
    Block *if_null = fork_on(builder, question, 1 - share), *otherwise = builder->graph->current;
    graph_enter(builder->graph, if_null);
    path_end(builder, paths, result);
    graph_enter(builder->graph, otherwise);
}

Node *build_instance_of(Builder *builder, Node *object, Class *class) {
    Graph *graph = builder->graph;
    EdgeList paths = {0};
    pass_null(builder, object, &paths, graph_int(graph, 0));
    if (!class_is_in_display(class)) expect_seen_class(builder, object);
    Question question = instance_question(builder, object, class);
    path_end(builder, &paths,
             graph_select(graph, question.test, question.a, question.b, graph_int(graph, 1), graph_int(graph, 0)));
    return join_paths(builder, &paths);
}

void build_check_cast(Builder *builder, Node *object, Class *class) {
    Facts facts = facts_of(builder, object);
    if (class == known_class.Object || (facts.class && class_is_subtype(facts.class, class))) return;
    EdgeList paths = {0};
    pass_null(builder, object, &paths, object);
    Question question = instance_question(builder, object, class);
    if (graph_ask(builder->graph, &question) == ANSWER_UNKNOWN) {
        expect_seen_class(builder, object);
        question = instance_question(builder, object, class);
    }
    require(builder, question, REASON_FAILS, RUNTIME_BAD_CAST, object, constant_class(builder, class));
    learn(builder, object, (Facts){.class = class});
    Facts passed = facts_of(builder, object);
    path_end(builder, &paths, object);
    join_paths(builder, &paths);
    learn(builder, object, (Facts){passed.class, passed.is_exact, false});
}

// Arrays are covariant, so only the array itself knows what it may hold.
void build_store_check(Builder *builder, Node *array, Node *value) {
    Graph *graph = builder->graph;
    // What was read from an array may be put back into it.
    if (node_is_constant(value) ||
        (value->kind == N_LOAD && value->inputs[0] == array && value->memory == MEMORY_PLAIN))
        return;
    expect_seen_class(builder, array);
    Facts facts = facts_of(builder, array);
    Class *component = facts.is_exact ? facts.class->component : NULL, *known = facts_of(builder, value).class;
    if (component && (component == known_class.Object || (known && class_is_subtype(known, component)))) return;

    EdgeList paths = {0};
    Block *if_null = fork_on(builder, non_null_question(builder, value), 0.9F);
    Question question;
    if (component) {
        question = instance_question(builder, value, component);
    } else {
        Node *wanted = add_load(builder, 'I', MEMORY_FIXED, class_of(builder, array), offsetof(Class, component));
        question = (Question){IS_NE, ADD_NODE(graph, N_IS_SUBTYPE, TYPE_INT, class_of(builder, value), wanted),
                              graph_int(graph, 0)};
    }
    require(builder, question, REASON_FAILS, RUNTIME_BAD_STORE, value, NULL);
    path_end(builder, &paths, NULL);
    graph_enter(graph, if_null);
    path_end(builder, &paths, NULL);
    join_paths(builder, &paths);
}
