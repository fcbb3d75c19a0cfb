// Building the graph: abstract interpretation of the register form.
//
// The builder goes through a method once, as the interpreter would, but its slots hold nodes in place of values. A move
// only copies a pointer; an addition makes a node. That alone gives static single assignment form. Since each node is
// folded and numbered as it is made, and what is known of classes is tracked meanwhile, the builder has the facts at
// hand that decide the next step: which branches are dead, which method a call runs, and so what can be inlined.
//
// It compiles what has run. An instruction that was never linked, a branch that was never taken and an exception that
// was never thrown each become a guard, which leaves for the interpreter with the state of the slots at that point.
#pragma once

#include "vm/compiler/builder/outline.h"
#include "vm/compiler/runtime/runtime.h"

// One activation of a method: the one being compiled, or one that is inlined.
typedef struct Scope {
    struct Scope *caller;
    const State *caller_state;
    Code *code;
    const Outline *outline;
    Sections *sections;
    Section *section;
    uint32_t at;        // The instruction.
    Node **slots;       // NULL in one that holds nothing.
    const State *state; // In front of the instruction, once it has been asked for.
    EdgeList returns;
    uint32_t depth;       // Not counting methods that must be inlined.
    uint32_t loop_count;  // How many have been started so far.
    uint32_t total_slots; // With the callers'.
    Origin *call;         // That of the call which is inlined here, or NULL.
} Scope;

typedef struct {
    Graph *graph;
    Scope *scope;
    LIST(Outline *) outlines;
} Builder;

void graph_build(Graph *graph);

// ---- scopes.c ----

// Builds a method from an instruction on, with these values in its first slots. Returns its result, if it is inlined.
Node *build_scope(Builder *builder, Code *code, uint32_t entry, Node *const *values, uint32_t count);

// For each method whose code, or an intrinsic in its place, becomes part of the graph.
void assume_not_revised(Builder *builder, const Method *method);

static inline const Instruction *builder_instruction(const Builder *builder) {
    return &builder->scope->code->instructions[builder->scope->at];
}

static inline const Counts *builder_counts(const Builder *builder) {
    return builder->graph->is_cautious ? NULL : profile_counts(builder->scope->code, builder->scope->at);
}

static inline bool builder_has_failed(const Builder *builder, Reason reason) {
    return profile_has_failed(builder->scope->code, builder->scope->at, reason);
}

// A slot's value, converted if it is an int that stands for a long.
Node *read_slot(Builder *builder, uint32_t slot, Type type);
Node *convert_to(Builder *builder, Node *value, Type type);

// In front of the present instruction; and while the call that it makes is under way.
const State *state_before(Builder *builder);
const State *state_during_call(Builder *builder);

// Ends the current block with a jump to an instruction of the present scope.
void jump_to(Builder *builder, const Instruction *target);

// ---- paths.c: control flow inside one instruction. ----

// Once control cannot get here, nodes go to a block that is not part of the graph. So no caller needs to check.
static inline bool is_reachable(const Builder *builder) { return builder->graph->current->frequency >= 0; }
void become_unreachable(Builder *builder);

// A new block that only the current one leads to.
Block *new_successor(Builder *builder, float probability);

// Branches. The current block is then the one where the answer is yes, and the other is returned.
Block *fork_on(Builder *builder, Question question, float probability);

// Notes that the current block ends here with a value, or NULL. join_paths goes on where all of them meet.
void path_end(Builder *builder, EdgeList *paths, Node *value);
Node *join_paths(Builder *builder, EdgeList *paths);

// The same for several values at a time. Those that are missing on some path, or differ in type, give NULL.
Node **join_edges(Builder *builder, const EdgeList *edges, uint32_t count);

// Leaves for the interpreter, which runs the present instruction: always, or unless the answer is yes.
void leave(Builder *builder, Reason reason);
Node *guard(Builder *builder, Question question, Reason reason);

// A guard; or if that has failed here before a fork, whose other block is returned. Else NULL.
Block *expect(Builder *builder, Question question, Reason reason);

// The instruction throws unless the answer is yes: what `maker` makes of x and y, which may be NULL.
Node *require(Builder *builder, Question question, Reason reason, RuntimeCall maker, Node *x, Node *y);

Node *add_runtime_call(Builder *builder, RuntimeCall call, Type type, Node *x, Node *y);
void throw_value(Builder *builder, Node *exception);

// Adds a node that calls Java, and the way from it to the handlers.
Node *add_call(Builder *builder, Node *call);

// ---- facts.c: classes and null. ----

Facts facts_of(const Builder *builder, Node *reference);
Facts facts_in(const Builder *builder, Node *reference, const Block *block);
void learn(Builder *builder, Node *reference, Facts facts);
void learn_from_answer(Builder *builder, Question question, bool answer);

// The value that a final field of a new object was given.
void learn_field(Builder *builder, Node *object, const Field *field, Node *value);
Node *known_field_value(const Builder *builder, Node *object, const Field *field);

// Whether the reference is not null.
Question non_null_question(Builder *builder, Node *reference);
Node *require_non_null(Builder *builder, Node *reference);

// These take an object that is not null.
Node *class_of(Builder *builder, Node *object);
Question exact_class_question(Builder *builder, Node *object, Class *class);
Question instance_question(Builder *builder, Node *object, Class *class);

typedef struct {
    uint32_t count;
    struct {
        Class *class;
        float share;
    } rows[RECEIVER_ROWS]; // The commonest first.
    bool is_complete;      // No other class was seen.
} Receivers;

// The classes that the present instruction has seen, as far as the code may rely on them.
Receivers seen_receivers(const Builder *builder);

Node *build_instance_of(Builder *builder, Node *object, Class *class);
void build_check_cast(Builder *builder, Node *object, Class *class);
void build_store_check(Builder *builder, Node *array, Node *value);

// ---- constants.c: objects that are known while compiling. ----

Node *constant_object(Builder *builder, Object *object);

// The object that a node stands for, or NULL. It is good until the next instruction.
Object *object_of(const Builder *builder, const Node *node);

// The class of a constant java.lang.Class, or NULL.
Class *class_of_constant(const Builder *builder, const Node *mirror);

// The code is going to name the class, which must therefore not be unloaded before it.
Node *constant_class(Builder *builder, Class *class);
void keep_class(Builder *builder, Class *class);

// Whether the class lives as long as the code in any case.
bool class_outlives_code(const Graph *graph, const Class *class);

bool field_never_changes(const Field *field);

// The value of a field or an element that can never change, or NULL.
Node *fold_field(Builder *builder, Node *holder, const Field *field);
Node *fold_element(Builder *builder, Node *array, Node *index, char type);

// ---- memory.c ----

// A node that accesses base + offset, and is not added yet. `value` is NULL for a load.
Node *new_access(Builder *builder, char type, MemoryKind memory, Node *base, int64_t offset, Node *value);
Node *add_load(Builder *builder, char type, MemoryKind memory, Node *base, size_t offset);
void add_fence(Builder *builder, bool is_full);

const void *element_alias(char type);
Node *length_of(Builder *builder, Node *array);
Node *build_get_field(Builder *builder, Node *holder, const Field *field);
void build_put_field(Builder *builder, Node *holder, const Field *field, Node *value);
Node *build_load_element(Builder *builder, char type, Node *array, Node *index);
void build_store_element(Builder *builder, char type, Node *array, Node *index, Node *value);
// Between arrays of one class, which do not overlap and are long enough.
void build_copy_elements(Builder *builder, char type, Node *to, Node *from, uint32_t count);

Node *build_new(Builder *builder, Class *class);
Node *build_unconstructed(Builder *builder, Class *class);
void allocate_late(Builder *builder, uint32_t slot);
Node *build_new_array(Builder *builder, Class *class, Node *length);
Node *build_box(Builder *builder, Class *class, Object *cache, Node *value);
void build_construct_object(Builder *builder, Node *object);

// ---- instructions.c, branches.c, calls.c, inlining.c and intrinsics.c ----

void build_instruction(Builder *builder);
Node *narrow_to(Builder *builder, char letter, Node *value);
Node *three_way_comparison(Builder *builder, Node *a, Node *b);

void build_branch(Builder *builder, Operation operation);
void build_switch(Builder *builder, Operation operation);

// Returns the result, or NULL.
Node *build_call(Builder *builder, Operation operation);

// Why the method should not be inlined here, or NULL. It logs its decision.
const char *inlining_obstacle(Builder *builder, Method *method);
void inlining_log(const Builder *builder, const Method *method, const char *decision);

// Does the method's work with a few nodes, if the compiler knows how. `arguments` are its locals.
bool expand_intrinsic(Builder *builder, Method *method, Node **arguments, Node **result);

// Calls the C function of the method's intrinsic. Returns the block where that has declined, or NULL.
Block *call_intrinsic(Builder *builder, Method *method, Node **arguments, Node **result);

// Whether the method's own bytecode makes better code than a call of its intrinsic.
bool intrinsic_is_for_interpreter(const Intrinsic *intrinsic);
