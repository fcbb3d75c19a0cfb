// The graph as text, for -XX:CompileCommand=print.
#include <ctype.h>
#include <inttypes.h>

#include "vm/compiler/graph/graph.h"

static void print_value(FILE *out, Node *node) {
    node = node_latest(node);
    Slot bits = {.i = node->value};
    if (node->kind == N_THREAD)
        fputs(" thread", out);
    else if (!node_is_constant(node))
        fprintf(out, " %c%u", "-ilfda"[node->type], node -> id);
    else if (node->type == TYPE_REFERENCE)
        fputs(" null", out);
    else if (type_is_real(node->type))
        fprintf(out, " %g", node->type == TYPE_FLOAT ? bits.f : bits.d);
    else
        fprintf(out, " %" PRId64, node->value);
}

static void print_details(FILE *out, const Node *node) {
    switch (node->kind) {
    case N_OBJECT: fprintf(out, " #%" PRId64 " %s", node->value, class_java_name(node->facts.class)); break;
    case N_PARAMETER: fprintf(out, " %" PRId64, node->value); break;
    case N_NARROW: fprintf(out, " to %c", node->detail); break;
    case N_LOAD ... N_FETCH_AND_ADD: fprintf(out, " (%c at %" PRId64 ")", node->detail, node->value); break;
    case N_NEW:
    case N_NEW_ARRAY: fprintf(out, " %s", class_java_name(node->class)); break;
    case N_CALL:
    case N_INTRINSIC: fprintf(out, " %s::%s", class_java_name(node->method->owner), node->method->name); break;
    case N_GUARD:
    case N_LEAVE: fprintf(out, " (%s)", reason_names[node->reason]); break;
    default: break;
    }
}

void origin_print(FILE *out, const Origin *origin) {
    for (; origin; origin = origin->caller)
        fprintf(out, "\t%" PRIuPTR ":%u", (uintptr_t)origin->code->method, origin->code->info[origin->instruction].bci);
}

static void print_node(FILE *out, Node *node, bool with_origin) {
    static const char *const names[] = {
#define X(name, traits) #name,
        NODE_KINDS(X)
#undef X
    };
    static const char *const tests[] = {"==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u"};
    fputs("   ", out);
    if (node->type != TYPE_VOID) print_value(out, node);
    fputs(node->type != TYPE_VOID ? " = " : " ", out);
    for (const char *at = names[node->kind]; *at; at++) fputc(tolower((unsigned char)*at), out);
    bool has_test = node->kind == N_SELECT || node->kind == N_GUARD || node->kind == N_BRANCH;
    for (uint32_t i = node->kind == N_CALL && node_is_constant(node->inputs[0]); i < node->input_count; i++) {
        if (i == 1 && has_test) fprintf(out, " %s", tests[node->detail]);
        print_value(out, node->inputs[i]);
    }
    print_details(out, node);
    if (node_is(node, LAST)) FOR_EACH(next, node->block->successors) fprintf(out, " B%u", next->id);
    if (node->state) {
        const Code *code = node->state->code;
        fprintf(out, "  @ %s:%u", code->method->name, code->info[node->state->instruction].bci);
    }
    for (const VirtualObject *object = node->virtuals; object; object = object->next)
        fprintf(out, " [a%u is virtual]", object->allocation->id);
    if (with_origin) origin_print(out, node->origin);
    fputc('\n', out);
}

void graph_print(FILE *out, const Graph *graph, const char *title, bool with_origins) {
    fprintf(out, "---- %s ----\n", title);
    FOR_EACH(block, graph->blocks) {
        fprintf(out, "  B%u%s, frequency %.3g", block->id, block_is_header(block) ? ", loop header" : "",
                block->frequency);
        if (block->predecessors.count > 0) fputs(", from", out);
        FOR_EACH(predecessor, block->predecessors) fprintf(out, " B%u", predecessor->id);
        fputc('\n', out);
        FOR_EACH(phi, block->phis) print_node(out, phi, false);
        FOR_EACH(node, block->nodes) print_node(out, node, with_origins);
    }
}
