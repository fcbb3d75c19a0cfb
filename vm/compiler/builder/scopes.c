// Going through one method, section by section, and keeping track of its slots.
//
// Sections are visited in reverse postorder, so all ways into one are known when its turn comes, except a loop's jumps
// back. A loop's header therefore gets a phi for each slot that the loop may write, and each jump back adds an input.
#include "vm/compiler/builder/builder.h"

#include "vm/classes/loader.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/binding.h"
#include "vm/threads/safepoint.h"

Node *convert_to(Builder *builder, Node *value, Type type) {
    if (value && value->type == type) return value;
    if (!value || value->type > TYPE_LONG || type > TYPE_LONG)
        graph_bail_out(builder->graph, "the bytecode is not type-safe");
    return ADD_NODE(builder->graph, N_CONVERT, type, value);
}

Node *read_slot(Builder *builder, uint32_t slot, Type type) {
    return convert_to(builder, builder->scope->slots[slot], type);
}

// ---- States. ----

// A reference is a root until it is overwritten, even if it is never read: the program can tell when an object dies.
static bool is_needed(const Scope *scope, const uint8_t *map, uint32_t instruction, uint32_t slot) {
    const Node *value = scope->slots[slot];
    return value && (outline_is_live(scope->outline, instruction, slot) ||
                     (value->type == TYPE_REFERENCE && map_has_reference(map, slot)));
}

// The slots below `end` that are roots at one instruction, or live at another.
static const State *capture(Builder *builder, uint32_t instruction, uint32_t live_at, uint32_t end) {
    const Scope *scope = builder->scope;
    const uint8_t *map = reference_map(scope->code, &scope->code->instructions[instruction]);
    uint16_t slots[end + 1];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < end; slot++)
        if (is_needed(scope, map, live_at, slot)) slots[count++] = (uint16_t)slot;
    State *state = GRAPH_NEW(builder->graph, State, 1);
    *state = (State){scope->caller_state,
                     scope->code,
                     instruction,
                     count,
                     GRAPH_NEW(builder->graph, uint16_t, count),
                     GRAPH_NEW(builder->graph, Node *, count)};
    for (uint32_t i = 0; i < count; i++) state->values[i] = scope->slots[state->slots[i] = slots[i]];
    return state;
}

const State *state_before(Builder *builder) {
    Scope *scope = builder->scope;
    if (!scope->state) scope->state = capture(builder, scope->at, scope->at, scope->code->slot_count);
    return scope->state;
}

// The arguments belong to the callee now. What the instruction behind needs is enough, unless a handler needs more.
const State *state_during_call(Builder *builder) {
    const Scope *scope = builder->scope;
    uint32_t live_at = scope->at + (scope->code->catch_count == 0);
    return capture(builder, scope->at, live_at, builder_instruction(builder)->d);
}

// ---- Edges and loops. ----

static Node **copy_needed_slots(Builder *builder, uint32_t instruction) {
    const Scope *scope = builder->scope;
    const uint8_t *map = reference_map(scope->code, &scope->code->instructions[instruction]);
    Node **values = GRAPH_NEW(builder->graph, Node *, scope->code->slot_count);
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++)
        if (is_needed(scope, map, instruction, slot)) values[slot] = scope->slots[slot];
    return values;
}

static void add_state_holder(Builder *builder, NodeKind kind, uint32_t instruction) {
    Node *node = node_new(builder->graph, kind, TYPE_VOID, 0, NULL);
    node->state = capture(builder, instruction, instruction, builder->scope->code->slot_count);
    graph_add(builder->graph, node);
}

static void add_goto(Graph *graph, Block *target) {
    graph_add(graph, node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
    block_connect(graph, graph->current, target);
}

// Each round of a loop polls, so that no loop holds up a pause.
static void jump_back(Builder *builder, const Section *target) {
    Graph *graph = builder->graph;
    if (!target->header || !graph_is_dominated_by(graph, target->header)) {
        profile_start(builder->scope->code)->has_tangled_loop = true;
        graph->may_try_again = builder->scope->caller;
        graph_bail_out(graph, code_is_uncompilable(builder->scope->code));
    }
    add_state_holder(builder, N_POLL, target->start);
    for (uint32_t slot = 0; slot < builder->scope->code->slot_count; slot++) {
        Node *phi = target->phis[slot], *value = builder->scope->slots[slot];
        // Liveness errs on the safe side. A slot whose type changes is not really read.
        if (phi)
            phi_append(graph, phi, value && value->type == phi->type ? value : graph_constant(graph, phi->type, 0));
    }
    add_goto(graph, target->header);
}

void jump_to(Builder *builder, const Instruction *target) {
    Scope *scope = builder->scope;
    if (!is_reachable(builder)) return;
    uint32_t instruction = (uint32_t)instruction_number(scope->code, target);
    Section *section = sections_find(scope->sections, scope->section, instruction);
    if (section->order <= scope->section->order)
        jump_back(builder, section);
    else
        LIST_PUSH(builder->graph, &section->edges,
                  (Edge){builder->graph->current, copy_needed_slots(builder, instruction)});
    become_unreachable(builder);
}

// How many rounds the loop makes each time that it is entered.
static float expected_rounds(const Scope *scope, const Section *header) {
    const Counts *counts = profile_counts(scope->code, header->start);
    if (!counts || counts->visits == 0) return 8;
    float entries = (float)counts->visits;
    for (uint32_t i = header->order; i < header->loop_end; i++) {
        uint32_t last = scope->sections->order.items[i]->end - 1;
        Operation operation = scope->outline->steps[last].operation;
        const Counts *jumps = profile_counts(scope->code, last);
        if (!jumps || !operation_has(operation, HAS_TARGET)) continue;
        if (scope->code->instructions[last].target == &scope->code->instructions[header->start])
            entries -= (float)(operation.kind == DO_GOTO ? jumps->visits : jumps->taken);
    }
    return (float)counts->visits / MAX(entries, 1);
}

static void mark_unread_phis(const Builder *builder, const Section *section) {
    const Scope *scope = builder->scope;
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++) {
        Node *value = scope->slots[slot];
        if (value && value->block == builder->graph->current)
            value->detail = !outline_is_live(scope->outline, section->start, slot);
    }
}

static void start_loop(Builder *builder, Section *section) {
    Graph *graph = builder->graph;
    Scope *scope = builder->scope;
    scope->loop_count++;
    add_state_holder(builder, N_CHECKPOINT, section->start);
    graph_add(graph, node_new(graph, N_GOTO, TYPE_VOID, 0, NULL));
    section->header = new_successor(builder, expected_rounds(scope, section));
    section->header->frequency = MIN(section->header->frequency, 1e20F);
    section->phis = GRAPH_NEW(graph, Node *, scope->code->slot_count);
    const bool *written = sections_written_in_loop(graph, scope->sections, section);
    for (uint32_t slot = 0; slot < scope->code->slot_count; slot++) {
        if (!scope->slots[slot] || !written[slot]) continue;
        Node *phi = section->phis[slot] = phi_new(graph, section->header, scope->slots[slot]->type, 1);
        phi->inputs[0] = scope->slots[slot];
        scope->slots[slot] = phi;
    }
    graph_enter(graph, section->header);
    mark_unread_phis(builder, section);
}

static void build_section(Builder *builder, Section *section) {
    Scope *scope = builder->scope;
    scope->section = section;
    scope->slots = join_edges(builder, &section->edges, scope->code->slot_count);
    if (section->edges.count > 1) mark_unread_phis(builder, section);
    if (section->loop_end) start_loop(builder, section);
    for (scope->at = section->start; scope->at < section->end && is_reachable(builder); scope->at++) {
        safepoint_poll(builder->graph->thread);
        if (builder->graph->revision != code_revision) graph_bail_out(builder->graph, "a tool has changed a method");
        scope->state = NULL;
        *(builder->graph->origin = GRAPH_NEW(builder->graph, Origin, 1)) =
            (Origin){scope->call, scope->code, scope->at, 0};
        build_instruction(builder);
    }
    if (is_reachable(builder)) jump_to(builder, &scope->code->instructions[section->end]);
}

static const Outline *outline_of(Builder *builder, Code *code) {
    FOR_EACH(outline, builder->outlines) if (outline->code == code) return outline;
    LIST_PUSH(builder->graph, &builder->outlines, outline_new(builder->graph, code));
    return builder->outlines.items[builder->outlines.count - 1];
}

void assume_not_revised(Builder *builder, const Method *method) {
    FOR_EACH(known, builder->graph->assumptions)
    if (known.kind == ASSUME_NOT_REVISED && known.subject == method) return;
    LIST_PUSH(builder->graph, &builder->graph->assumptions, (Assumption){ASSUME_NOT_REVISED, .subject = method});
}

Node *build_scope(Builder *builder, Code *code, uint32_t entry, Node *const *values, uint32_t count) {
    Graph *graph = builder->graph;
    Scope *caller = builder->scope;
    Scope scope = {caller, caller ? state_during_call(builder) : NULL, code, outline_of(builder, code), .at = entry};
    scope.call = graph->origin;
    scope.depth = caller ? caller->depth + !code->method->lambda_form : 0;
    scope.total_slots = (caller ? caller->total_slots : 0) + code->slot_count + sizeof(Frame) / sizeof(Slot);
    graph->accesses_arenas |= code->method->owner->loader->is_jdk &&
                              code->method->owner->name == SYMBOL("jdk/internal/misc/ScopedMemoryAccess");
    scope.sections = sections_new(graph, scope.outline, entry, !caller && graph->osr_instruction != NO_OSR);
    scope.slots = memcpy(GRAPH_NEW(graph, Node *, code->slot_count), values, count * sizeof(Node *));
    builder->scope = &scope;
    LIST_PUSH(graph, &scope.sections->order.items[0]->edges, (Edge){graph->current, copy_needed_slots(builder, entry)});
    FOR_EACH(section, scope.sections->order) if (section->edges.count > 0) build_section(builder, section);
    builder->scope = caller;
    graph->origin = scope.call;
    return caller ? join_paths(builder, &scope.returns) : NULL;
}

// ---- The method that is compiled. ----

// The values that do not come in registers lie where the interpreter's frame would have them.
static Node *load_slot(Builder *builder, uint32_t slot, Type type) {
    Node *slots = add_load(builder, 'J', MEMORY_FIXED, graph_thread(builder->graph), offsetof(Thread, free_slots));
    return add_load(builder, "-IJFDP"[type], MEMORY_UNKNOWN, slots, slot * sizeof(Slot));
}

static Node **receive_arguments(Builder *builder) {
    Graph *graph = builder->graph;
    const Method *method = graph->code->method;
    Type types[method->argument_slots + 1];
    memset(types, 0, sizeof types);
    uint32_t count = 0;
    if (!method_is_static(method)) types[count++] = TYPE_REFERENCE;
    FOR_EACH_PARAMETER(at, method->descriptor) {
        types[count] = type_of_letter(*at);
        count += type_slots(*at);
    }
    Node **values = GRAPH_NEW(graph, Node *, graph->code->slot_count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (types[slot] == TYPE_VOID) continue;
        if (slot >= ARGUMENT_REGISTER_COUNT) {
            values[slot] = load_slot(builder, slot, types[slot]);
        } else {
            values[slot] = graph_add(graph, node_new(graph, N_PARAMETER, types[slot], 0, NULL));
            values[slot]->value = slot;
        }
    }
    if (!method_is_static(method))
        values[0]->facts = (Facts){class_is_interface(method->owner) ? NULL : method->owner, .is_non_null = true};
    return values;
}

static Node **receive_running_frame(Builder *builder) {
    Graph *graph = builder->graph;
    const Type *types = outline_types_at(graph, outline_of(builder, graph->code), (uint32_t)graph->osr_instruction);
    Node **values = GRAPH_NEW(graph, Node *, graph->code->slot_count);
    for (uint32_t slot = 0; slot < graph->code->slot_count; slot++)
        if (types[slot] != TYPE_VOID) values[slot] = load_slot(builder, slot, types[slot]);
    return values;
}

void graph_build(Graph *graph) {
    Builder builder = {.graph = graph};
    bool is_osr = graph->osr_instruction != NO_OSR;
    graph_start_numbering(graph);
    // Code that is entered from a loop runs once, so only its loops are worth any effort.
    graph_enter(graph, graph->entry = block_new(graph, is_osr ? 0.01F : 1));
    Node **values = is_osr ? receive_running_frame(&builder) : receive_arguments(&builder);
    uint32_t entry = is_osr                          ? (uint32_t)graph->osr_instruction
                     : graph->code->prefers_bytecode ? code_body(graph->code)
                                                     : 0;
    assume_not_revised(&builder, graph->code->method);
    build_scope(&builder, graph->code, entry, values, graph->code->slot_count);
}
