// Constant folding and algebra: finding a simpler node with the same value.
//
// Every rule must hold for every input, as Java defines the operation. Integers wrap around, so most of algebra holds
// for them. Floating point has NaN, two zeros and rounding, so almost none of it does.
#include <math.h>

#include "vm/compiler/graph/graph.h"

static int bits_of(Type type) { return type == TYPE_INT ? 32 : 64; }

static double real_value(const Node *node) {
    Slot slot = {.i = node->value};
    return node->type == TYPE_FLOAT ? slot.f : slot.d;
}

static Node *real_constant(Graph *graph, Type type, double value) {
    return graph_constant(graph, type, type == TYPE_FLOAT ? slot_of_float((float)value).i : (Slot){.d = value}.i);
}

static Node *with_constant(Graph *graph, NodeKind kind, Node *a, int64_t b) {
    bool shifts = kind >= N_SHL && kind <= N_ROTATE_LEFT;
    return ADD_NODE(graph, kind, a->type, a, graph_constant(graph, shifts ? TYPE_INT : a->type, b));
}

// ---- Integers. ----

static Node *evaluate(Graph *graph, const Node *node, int64_t a, int64_t b) {
    int bits = bits_of(node->type), distance = (int)(b & (bits - 1));
    uint64_t unsigned_a = bits == 32 ? (uint32_t)a : (uint64_t)a;
    int64_t result;
    switch (node->kind) {
    case N_ADD: result = a + b; break;
    case N_SUB: result = a - b; break;
    case N_MUL: result = a * b; break;
    case N_DIV: result = b == -1 ? -a : b ? a / b : 0; break;
    case N_REM: result = b == -1 || b == 0 ? 0 : a % b; break;
    case N_AND: result = a & b; break;
    case N_OR: result = a | b; break;
    case N_XOR: result = a ^ b; break;
    case N_SHL: result = (int64_t)(unsigned_a << distance); break;
    case N_SHR: result = a >> distance; break;
    case N_USHR: result = (int64_t)(unsigned_a >> distance); break;
    default: return NULL;
    }
    return graph_constant(graph, node->type, result);
}

// Division takes ten times as long as multiplication. So for a divisor that is known, multiply by its reciprocal,
// scaled up by a power of two and rounded up, and scale the product down again (Granlund and Montgomery, 1994).
static Node *divide_by(Graph *graph, Node *dividend, int64_t divisor) {
    Type type = dividend->type;
    int bits = bits_of(type), log = 64 - __builtin_clzll((uint64_t)divisor - 1);
    bool may_be_negative = node_range(dividend).low < 0;
    Node *sign = may_be_negative ? with_constant(graph, N_SHR, dividend, bits - 1) : graph_constant(graph, type, 0);
    if ((divisor & (divisor - 1)) == 0) {
        Node *bias = with_constant(graph, N_USHR, sign, bits - log);
        return with_constant(graph, N_SHR, ADD_NODE(graph, N_ADD, type, dividend, bias), log);
    }
    uint64_t reciprocal = (uint64_t)(((unsigned __int128)1 << (bits + log - 1)) / (uint64_t)divisor) + 1;
    Node *quotient;
    if (type == TYPE_INT) {
        Node *product =
            with_constant(graph, N_MUL, ADD_NODE(graph, N_CONVERT, TYPE_LONG, dividend), (int64_t)reciprocal);
        quotient = ADD_NODE(graph, N_CONVERT, type, with_constant(graph, N_SHR, product, bits + log - 1));
    } else {
        // The reciprocal's top bit is set, so a signed multiplication sees it as 2^64 less than it is.
        Node *high = with_constant(graph, N_MUL_HIGH, dividend, (int64_t)reciprocal);
        quotient = with_constant(graph, N_SHR, ADD_NODE(graph, N_ADD, type, high, dividend), log - 1);
    }
    return ADD_NODE(graph, N_SUB, type, quotient, sign);
}

static Node *fold_division(Graph *graph, const Node *node, Node *a, int64_t b) {
    bool is_remainder = node->kind == N_REM;
    if (b == 0 || b == (node->type == TYPE_INT ? INT32_MIN : INT64_MIN)) return NULL;
    if (b < 0) {
        Node *positive = with_constant(graph, node->kind, a, -b);
        return is_remainder ? positive : ADD_NODE(graph, N_NEG, node->type, positive);
    }
    if (b == 1) return is_remainder ? graph_constant(graph, node->type, 0) : a;
    if (!is_remainder) return divide_by(graph, a, b);
    if ((b & (b - 1)) == 0 && node_range(a).low >= 0) return with_constant(graph, N_AND, a, b - 1);
    Node *remainder = NODE(graph, N_SUB, node->type, a, with_constant(graph, N_MUL, divide_by(graph, a, b), b));
    return graph_add(graph, remainder);
}

// Whether all bits of a value are zero, from the lowest up to the highest one of a positive mask.
static bool is_zero_up_to(const Node *node, int64_t mask) {
    if (node->kind != N_SHL || !node_is_constant(node_input(node, 1))) return false;
    return mask >> (node->inputs[1]->value & (bits_of(node->type) - 1)) == 0;
}

static Node *fold_with_constant(Graph *graph, const Node *node, Node *a, int64_t b) {
    NodeKind kind = node->kind;
    // (x + 1) + 2 is x + 3, and so for the other operations that are associative.
    bool associates = kind == N_ADD || kind == N_MUL || kind == N_AND || kind == N_OR || kind == N_XOR;
    if (associates && a->kind == kind && node_is_constant(node_input(a, 1)))
        return ADD_NODE(graph, kind, node->type, node_input(a, 0), evaluate(graph, node, a->inputs[1]->value, b));
    switch (kind) {
    case N_ADD:
    case N_OR:
    case N_XOR: return b == 0 ? a : NULL;
    case N_SUB: return with_constant(graph, N_ADD, a, -b);
    case N_MUL:
        if (b == 0) return node->inputs[1];
        return b > 0 && (b & (b - 1)) == 0 ? with_constant(graph, N_SHL, a, __builtin_ctzll((uint64_t)b)) : NULL;
    case N_DIV:
    case N_REM: return fold_division(graph, node, a, b);
    case N_AND: {
        // A test of alignment looks at low bits, and adding a multiple of a larger power of two changes none of them.
        for (uint32_t i = 0; a->kind == N_ADD && b > 0 && i < 2; i++) {
            if (is_zero_up_to(node_input(a, i), b)) return with_constant(graph, N_AND, node_input(a, !i), b);
        }
        if (b > 0 && is_zero_up_to(a, b)) return graph_constant(graph, node->type, 0);
        Range range = node_range(a);
        bool keeps_all = b == -1 || (b > 0 && (b & (b + 1)) == 0 && range.low >= 0 && range.high <= b);
        return b == 0 ? node->inputs[1] : keeps_all ? a : NULL;
    }
    case N_SHL ... N_ROTATE_LEFT: return (b & (bits_of(node->type) - 1)) == 0 ? a : NULL;
    default: return NULL;
    }
}

// x << n | x >>> -n
static Node *fold_rotation(Graph *graph, const Node *left, const Node *right) {
    if (left->kind != N_SHL || right->kind != N_USHR || node_input(left, 0) != node_input(right, 0)) return NULL;
    Node *up = node_input(left, 1), *down = node_input(right, 1);
    if (!node_is_constant(up) || !node_is_constant(down) || (up->value + down->value) % bits_of(left->type))
        return NULL;
    return ADD_NODE(graph, N_ROTATE_LEFT, left->type, left->inputs[0], up);
}

static Node *fold_integers(Graph *graph, Node *node) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    if (node_is_constant(b)) {
        Node *value = node_is_constant(a) ? evaluate(graph, node, a->value, b->value) : NULL;
        return value ? value : fold_with_constant(graph, node, a, b->value);
    }
    if (a == b && (node->kind == N_SUB || node->kind == N_XOR)) return graph_constant(graph, node->type, 0);
    if (a == b && (node->kind == N_AND || node->kind == N_OR)) return a;
    if (node->kind == N_SUB && node_equals(a, 0)) return ADD_NODE(graph, N_NEG, node->type, b);
    if (node->kind != N_OR) return NULL;
    return a->kind == N_SHL ? fold_rotation(graph, a, b) : fold_rotation(graph, b, a);
}

// ---- Floating point. A double has more than twice a float's digits, so computing floats as doubles rounds no worse.
// ----

static Node *fold_reals(Graph *graph, const Node *node) {
    Node *a = node->inputs[0], *b = node->inputs[1];
    if (!node_is_constant(b)) return NULL;
    double x = real_value(a), y = real_value(b), result;
    int exponent;
    if (node->kind == N_DIV && frexp(y, &exponent) == 0.5 && abs(exponent) < 100)
        return ADD_NODE(graph, N_MUL, node->type, a, real_constant(graph, node->type, 1 / y));
    switch (node_is_constant(a) ? node->kind : N_CONSTANT) {
    case N_ADD: result = x + y; break;
    case N_SUB: result = x - y; break;
    case N_MUL: result = x * y; break;
    case N_DIV: result = x / y; break;
    default: return NULL;
    }
    // Which NaN comes out is the processor's choice.
    return isnan(result) ? NULL : real_constant(graph, node->type, result);
}

// ---- The rest. ----

static Node *fold_conversion(Graph *graph, const Node *node, Node *a) {
    if (a->type == node->type) return a;
    if (node_is_constant(a) && !type_is_real(a->type)) {
        if (node->type == TYPE_FLOAT) return real_constant(graph, TYPE_FLOAT, (float)a->value);
        if (node->type == TYPE_DOUBLE) return real_constant(graph, TYPE_DOUBLE, (double)a->value);
        return graph_constant(graph, node->type, a->value);
    }
    bool was_widened = a->kind == N_CONVERT && a->type == TYPE_LONG && node_input(a, 0)->type == TYPE_INT;
    return was_widened ? ADD_NODE(graph, N_CONVERT, node->type, a->inputs[0]) : NULL;
}

static Node *fold_narrowing(Graph *graph, char letter, Node *a) {
    if (node_is_constant(a))
        return graph_int(graph, letter == 'B'   ? (int8_t)a->value
                                : letter == 'S' ? (int16_t)a->value
                                                : (uint16_t)a->value);
    Range range = node_range(a), fitting = node_range(&(Node){.kind = N_NARROW, .type = TYPE_INT, .detail = letter});
    return range.low >= fitting.low && range.high <= fitting.high ? a : NULL;
}

static Node *fold_select(Graph *graph, Node *node) {
    Question question = {node->detail, node->inputs[0], node->inputs[1]};
    Answer answer = node->inputs[2] == node->inputs[3] ? ANSWER_YES : graph_ask(graph, &question);
    if (answer != ANSWER_UNKNOWN) return node->inputs[answer == ANSWER_YES ? 2 : 3];
    node->detail = question.test;
    node->inputs[0] = question.a;
    node->inputs[1] = question.b;
    return NULL;
}

static Node *fold_load(const Node *load) {
    const Node *base = load->inputs[0];
    bool is_length = base->kind == N_NEW_ARRAY && load->value == offsetof(ArrayHeader, length);
    return is_length ? node_input(base, 0) : NULL;
}

Node *fold_node(Graph *graph, Node *node) {
    if (node->input_count == 0) return NULL;
    Node **inputs = node->inputs;
    // A constant stands second, and else the older node first, so that equal sums look equal. With two NaNs the order
    // of floating-point operands decides the result's bits, so theirs is changed only for a constant.
    if (node_is(node, COMMUTES) && !node_is_constant(inputs[1]) &&
        (node_is_constant(inputs[0]) || (!type_is_real(node->type) && inputs[0]->id > inputs[1]->id))) {
        Node *first = inputs[0];
        inputs[0] = inputs[1];
        inputs[1] = first;
    }
    Node *a = inputs[0];
    switch (node->kind) {
    case N_NEG: return node_is_constant(a) && !type_is_real(a->type) ? graph_constant(graph, a->type, -a->value) : NULL;
    case N_ADD ... N_MUL:
    case N_DIV ... N_ROTATE_LEFT:
        return type_is_real(node->type) ? fold_reals(graph, node) : fold_integers(graph, node);
    case N_CONVERT: return fold_conversion(graph, node, a);
    case N_NARROW: return fold_narrowing(graph, (char)node->detail, a);
    case N_BITCAST:
        if (a->kind == N_BITCAST) return node_input(a, 0);
        return node_is_constant(a) ? graph_constant(graph, node->type, a->value) : NULL;
    case N_SELECT: return fold_select(graph, node);
    case N_SHAPE: return a->facts.is_exact ? graph_int(graph, shape_id(&a->facts.class->shape)) : NULL;
    case N_IS_SUBTYPE:
        if (!node_is_constant(a) || !node_is_constant(inputs[1]) || inputs[1]->value == 0) return NULL;
        return graph_int(graph, class_is_subtype((Class *)a->value, (Class *)inputs[1]->value));
    case N_LOAD:
        if (node_is_constant(a) && a->type == TYPE_INT && node->detail == 'I')
            return graph_int(graph, *(const int32_t *)(a->value + node->value));
        return fold_load(node);
    default: return NULL;
    }
}
