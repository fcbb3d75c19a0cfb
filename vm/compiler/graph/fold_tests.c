// Deciding comparisons from how their operands are computed.
#include "vm/compiler/graph/graph.h"

static Range range_of_letter(char letter, Range otherwise) {
    switch (letter) {
    case 'Z': // Unsafe can put any byte into a boolean.
    case 'B': return (Range){INT8_MIN, INT8_MAX};
    case 'C': return (Range){0, UINT16_MAX};
    case 'S': return (Range){INT16_MIN, INT16_MAX};
    default: return otherwise;
    }
}

// `depth` bounds the search, which could otherwise take exponential time.
static Range range_within(const Node *node, int depth) {
    const Range any = node->type == TYPE_INT ? (Range){INT32_MIN, INT32_MAX} : (Range){INT64_MIN, INT64_MAX};
    if (node_is_constant(node)) return (Range){node->value, node->value};
    if (node->kind == N_NARROW) return range_of_letter((char)node->detail, any);
    if (node->kind == N_LOAD) {
        bool is_length = node->memory == MEMORY_FIXED && node->detail == 'I' && node->inputs[0]->type == TYPE_REFERENCE;
        return is_length ? (Range){0, INT32_MAX} : range_of_letter((char)node->detail, any);
    }
    if (node->kind >= N_BIT_COUNT && node->kind <= N_TRAILING_ZEROS) return (Range){0, 64};
    if (node->is_natural) return (Range){0, any.high};
    if (node->kind == N_IS_SUBTYPE) return (Range){0, 1};
    if (depth == 0 || !node_is(node, PURE) || node->input_count == 0) return any;

    uint32_t first = node->kind == N_SELECT ? 2 : 0;
    if (node_input(node, first)->type > TYPE_LONG) return any;
    Range a = range_within(node->inputs[first], depth - 1);
    Range b = node->input_count > 1 ? range_within(node_input(node, first + 1), depth - 1) : a;
    int distance = b.low == b.high ? (int)(b.low & (node->type == TYPE_INT ? 31 : 63)) : 0;
    Range result = any;
    switch (node->kind) {
    case N_CONVERT: result = a; break;
    case N_SELECT: return (Range){MIN(a.low, b.low), MAX(a.high, b.high)};
    case N_AND:
        if (a.low >= 0 || b.low >= 0) return (Range){0, a.low < 0 ? b.high : b.low < 0 ? a.high : MIN(a.high, b.high)};
        break;
    case N_OR:
    case N_XOR:
        if (a.low >= 0 && b.low >= 0)
            return (Range){0, INT64_MAX >> (__builtin_clzll((uint64_t)(a.high | b.high | 1)) - 1)};
        break;
    case N_USHR:
        if (a.low < 0) return distance ? (Range){0, any.high >> (distance - 1)} : any;
        __attribute__((fallthrough));
    case N_SHR:
        return b.low == b.high ? (Range){a.low >> distance, a.high >> distance}
                               : (Range){MIN(a.low, 0), MAX(a.high, 0)};
    case N_ADD:
        if (__builtin_add_overflow(a.low, b.low, &result.low) || __builtin_add_overflow(a.high, b.high, &result.high))
            return any;
        break;
    default: break;
    }
    return result.low >= any.low && result.high <= any.high ? result : any;
}

Range node_range(const Node *node) { return range_within(node, 3); }

static Answer answer_of(bool certainly, bool certainly_not) {
    return certainly ? ANSWER_YES : certainly_not ? ANSWER_NO : ANSWER_UNKNOWN;
}

static Answer compare_ranges(Test test, Range a, Range b) {
    if (test & 1) {
        Answer opposite = compare_ranges(test ^ 1, a, b);
        return answer_of(opposite == ANSWER_NO, opposite == ANSWER_YES);
    }
    switch (test) {
    case IS_EQ: return answer_of(a.low == b.high && a.high == b.low, a.high < b.low || a.low > b.high);
    case IS_LT: return answer_of(a.high < b.low, a.low >= b.high);
    case IS_BELOW:
        if (b.low >= 0 && a.high < 0) return ANSWER_NO;
        return a.low >= 0 && b.low >= 0 ? compare_ranges(IS_LT, a, b) : ANSWER_UNKNOWN;
    default: return compare_ranges(test_mirrored(test), b, a);
    }
}

static Answer compare_references(Test test, const Node *a, const Node *b) {
    bool both_objects = a->kind == N_OBJECT && b->kind == N_OBJECT;
    bool same = a == b || (node_is_constant(a) && node_is_constant(b)) || (both_objects && a->value == b->value);
    // A new object is none that existed before it.
    bool is_fresh = node_is_allocation(a) ? node_is_allocation(b) || b->kind == N_OBJECT || b->kind == N_PARAMETER
                                          : node_is_allocation(b) && (a->kind == N_OBJECT || a->kind == N_PARAMETER);
    bool different = !same && (both_objects || is_fresh || (node_is_constant(b) && a->facts.is_non_null));
    return test == IS_EQ ? answer_of(same, different) : answer_of(different, same);
}

static bool is_peek(const Node *node) { return node->kind == N_LOAD && node->detail == ACCESS_PEEK; }

// A comparison's result is often made a number, only to be compared again: `Integer.compare(x, y) < 0`.
static bool look_through_select(Question *question) {
    const Node *select = question->a;
    if (select->kind != N_SELECT || !node_is_constant(question->b) || select->type > TYPE_LONG) return false;
    // A safepoint may lie between the two. It would find the referent in the frame, although no marker was told of it.
    if (is_peek(node_input(select, 0)) || is_peek(node_input(select, 1))) return false;
    Range limit = node_range(question->b);
    Answer if_true = compare_ranges(question->test, node_range(node_input(select, 2)), limit);
    Answer if_false = compare_ranges(question->test, node_range(node_input(select, 3)), limit);
    if (if_true != ANSWER_UNKNOWN && if_false == !if_true) {
        *question = (Question){select->detail ^ (if_true == ANSWER_NO), node_input(select, 0), node_input(select, 1)};
        return true;
    }
    // The three-way form is x < y ? -1 : x != y ? 1 : 0.
    const Node *inner = select->inputs[3];
    if (select->detail != IS_LT || !node_equals(select->inputs[2], -1) || inner->kind != N_SELECT ||
        inner->detail != IS_NE || !node_equals(question->b, 0) || question->test > IS_LE)
        return false;
    bool same_operands = node_input(inner, 0) == node_input(select, 0) && node_input(inner, 1) == node_input(select, 1);
    if (!same_operands || !node_equals(node_input(inner, 2), 1) || !node_equals(node_input(inner, 3), 0)) return false;
    *question = (Question){question->test, select->inputs[0], select->inputs[1]};
    return true;
}

static Node *as_int(Graph *graph, Node *node) {
    if (node_is_constant(node)) return node->value == (int32_t)node->value ? graph_int(graph, node->value) : NULL;
    return node->kind == N_CONVERT && node_input(node, 0)->type == TYPE_INT ? node->inputs[0] : NULL;
}

Answer fold_question(Graph *graph, Question *question) {
    Node *a = question->a, *b = question->b;
    assert(a->type == b->type);
    if (type_is_real(a->type)) return ANSWER_UNKNOWN;
    if (node_is_constant(a) && !node_is_constant(b)) {
        *question = (Question){test_mirrored(question->test), b, a};
        return fold_question(graph, question);
    }
    if (a->type == TYPE_REFERENCE) return compare_references(question->test, a, b);
    if (a == b) return compare_ranges(question->test, (Range){0, 0}, (Range){0, 0});
    Answer answer = compare_ranges(question->test, node_range(a), node_range(b));
    if (answer != ANSWER_UNKNOWN) return answer;
    if (look_through_select(question)) return fold_question(graph, question);
    if (a->type == TYPE_LONG && (a = as_int(graph, a)) && (b = as_int(graph, b))) {
        *question = (Question){question->test, a, b};
        return fold_question(graph, question);
    }
    return ANSWER_UNKNOWN;
}
