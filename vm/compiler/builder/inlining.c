// Which calls to inline. Each one makes the code faster and the compilation slower, so the more often a call runs, the
// larger a method it may bring in. Sizes are counted in instructions of the register form, about three bytes of
// bytecode each.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/loader.h"
#include "vm/compiler/commands.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/options/options.h"

enum {
    TRIVIAL_SIZE = 6, // No larger than the call.
    SMALL_SIZE = 16,
    HOT_SIZE = 120,
    LARGE_MACHINE_CODE = 2000, // Bytes, without the rare paths.
    DEEPEST = 12,
    DEEPEST_FORCED = 50,
    MOST_RECURSION = 1,
    NODE_BUDGET = 3000,
    FORCED_NODE_BUDGET = 12000,
};

// In calls for each call of the method that is compiled.
static const float seldom = 0.01F, often = 0.15F;

static bool is_annotated(const Method *method, const char *annotation) {
    const Class *class = method->owner;
    return (class->loader->is_jdk || method->lambda_form) &&
           annotations_include(method->file, method->info->annotations, annotation);
}

static const char *find_impossibility(const Builder *builder, const Method *method) {
    const Code *code = LOAD_ACQUIRE(&method->code);
    if (!method->bytecode) return method->flags & ACC_NATIVE ? "native method" : "abstract method";
    if (!code) return "never executed";
    const char *problem = code_is_uncompilable(code);
    if (problem) return problem;
    if (builder->scope->total_slots + code->slot_count > MOST_INTERPRETER_SLOTS) return "the frames are too large";
    if (!thread_has_c_stack(builder->graph->thread)) return "inlining too deep";
    // Only the unwinder releases a method's lock, and it could not then go on in the same frame.
    if (method->flags & ACC_SYNCHRONIZED && builder_has_failed(builder, REASON_EXCEPTION)) return "throws while locked";
    if (command_applies(COMMAND_DONT_INLINE, method) || command_applies(COMMAND_EXCLUDE, method))
        return "disallowed by CompileCommand";
    return is_annotated(method, "Ljdk/internal/vm/annotation/DontInline;") ? "don't inline by annotation" : NULL;
}

static uint32_t count_activations(const Scope *scope, const Code *code) {
    uint32_t count = 0;
    for (; scope; scope = scope->caller) count += scope->code == code;
    return count;
}

static const char *weigh(const Builder *builder, const Code *code) {
    const Graph *graph = builder->graph;
    enum { DEBUGGABLE_GROWTH = 5 }; // It has a location and an instruction for each bytecode.
    uint32_t size = code->instruction_count / (options.is_debuggable ? DEBUGGABLE_GROWTH : 1);
    float frequency = graph->current->frequency;
    if (!options.compiler.inlines) return "inlining is turned off";
    if (builder->scope->depth >= DEEPEST) return "inlining too deep";
    if (count_activations(builder->scope, code) > MOST_RECURSION) return "recursive inlining is too deep";
    if (size <= TRIVIAL_SIZE && frequency >= seldom / 10 && graph->node_count < 2 * NODE_BUDGET) return NULL;
    if (graph->node_count >= NODE_BUDGET) return "the graph is large enough";
    if (frequency < seldom) return "low call site frequency";
    if (size > (frequency >= often ? HOT_SIZE : SMALL_SIZE))
        return frequency >= often ? "hot method too big" : "too big";
    if (size > SMALL_SIZE && !profile_of(code)) return "executed too seldom";
    return compiled_size(code) > LARGE_MACHINE_CODE ? "already compiled into a big method" : NULL;
}

const char *inlining_obstacle(Builder *builder, Method *method) {
    const char *obstacle = find_impossibility(builder, method), *reason = "inline";
    if (!obstacle) {
        bool is_commanded = command_applies(COMMAND_INLINE, method);
        bool is_forced = is_commanded || is_annotated(method, "Ljdk/internal/vm/annotation/ForceInline;");
        bool has_room = builder->scope->depth < DEEPEST_FORCED && builder->graph->node_count < FORCED_NODE_BUDGET &&
                        count_activations(builder->scope, method->code) <= (method->lambda_form ? 8 : 2);
        if (is_forced && has_room)
            reason = is_commanded ? "force inline by CompileCommand" : "force inline by annotation";
        else
            obstacle = weigh(builder, method->code);
    }
    inlining_log(builder, method, obstacle ? obstacle : reason);
    return obstacle;
}

void inlining_log(const Builder *builder, const Method *method, const char *decision) {
    FILE *out = builder->graph->inlining_log;
    if (!out) return;
    int indent = 28;
    for (const Scope *scope = builder->scope->caller; scope; scope = scope->caller) indent += 2;
    fprintf(out, "%*s@ %u   %s::%s (%u bytes)   %s\n", indent, "", builder->scope->code->info[builder->scope->at].bci,
            class_java_name(method->owner), method->name, method->bytecode ? method->bytecode->length : 0, decision);
}
