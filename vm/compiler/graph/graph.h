// The compiler's form of a method: a control-flow graph in static single assignment form (Cytron et al., 1991).
//
// A Node is one operation, and also the value that it computes. It is never assigned again, so whatever is learnt about
// it stays true, and that is what makes the passes short. Where paths join with different values for one variable, a
// phi node stands for "whichever came". A Block is a list of nodes that run in order; its last node says where to go
// on.
//
// Invariants, which graph_verify checks after each pass in a debug build:
//   - Every input of a node is defined earlier in its block, or in a block that dominates it. Constants are in no
//   block.
//   - A block with several successors is the only predecessor of each, so every edge has a place for code.
//   - A loop header's first predecessor is the only one outside the loop.
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include "vm/compiler/profile.h"

typedef struct Block Block;
typedef struct Graph Graph;
typedef struct Node Node;

// A growable array in the graph's arena. A zeroed one is empty.
#define LIST(Type)                \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

#define LIST_PUSH(graph, list, ...)                                                                      \
    do {                                                                                                 \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                              \
        if (UNLIKELY((list)->count == (list)->capacity))                                                 \
            (list)->items = graph_grow(graph, (list)->items, &(list)->capacity, sizeof(*(list)->items)); \
        (list)->items[(list)->count++] = pushed_;                                                        \
    } while (0)

// The body may append to the list.
#define FOR_EACH(item, list)                                                                             \
    for (__typeof__(*(list).items) item, *item##_index = NULL;                                           \
         (uintptr_t)item##_index < (list).count && (item = (list).items[(uintptr_t)item##_index], true); \
         item##_index = (void *)((uintptr_t)item##_index + 1))

#define GRAPH_NEW(graph, Type, count) ((Type *)graph_allocate(graph, sizeof(Type) * (size_t)(count)))

typedef LIST(Node *) NodeList;
typedef LIST(Block *) BlockList;

// Booleans, bytes, chars and shorts are ints. An address outside the heap is a long, or an int if it is a Class.
typedef enum { TYPE_VOID, TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE } Type;

static inline bool type_is_real(Type type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

// The type of a value with this letter in a descriptor.
Type type_of_letter(char letter);

// How two values are compared. The first six are the interpreter's Conditions, so test ^ 1 is the opposite one, and NaN
// counts as less. The others compare without a sign.
typedef enum { IS_EQ, IS_NE, IS_LT, IS_GE, IS_GT, IS_LE, IS_BELOW, IS_NOT_BELOW, IS_ABOVE, IS_NOT_ABOVE } Test;

// The test that holds with the operands exchanged. Not for floating point.
static inline Test test_mirrored(Test test) {
    static const uint8_t mirror[] = {IS_EQ, IS_NE,    IS_GT,        IS_LE,    IS_LT,
                                     IS_GE, IS_ABOVE, IS_NOT_ABOVE, IS_BELOW, IS_NOT_BELOW};
    return mirror[test];
}

enum {
    PURE = 1 << 0, // Its value depends on its inputs alone.
    COMMUTES = 1 << 1,
    KEPT = 1 << 2,      // It has an effect, and stays even if nothing uses its value.
    CLOBBERS = 1 << 3,  // It may write any memory, or make another thread's writes visible.
    SAFEPOINT = 1 << 4, // The thread may stop in it, so objects may move and the frame may be walked.
    LAST = 1 << 5,      // It ends its block.
};

// X(name, traits). In the comments, a to d are the inputs.
// clang-format off
#define NODE_KINDS(X) \
    X(CONSTANT, PURE)     /* `value` has its bits. The only reference is null. */ \
    X(THREAD, PURE)       /* The address of the running Thread. Like a constant, it is in no block. */ \
    X(OBJECT, PURE)       /* The graph's constant object number `value`. */ \
    X(PARAMETER, 0)       /* The argument in slot `value`, which came in a register. */ \
    X(PHI, 0)             /* It has an input for each predecessor. With `detail` set it is a root, but never read. */ \
    X(COPY, PURE)         /* Puts a constant into a register. */ \
    X(ADD, PURE | COMMUTES) X(SUB, PURE) X(MUL, PURE | COMMUTES) X(NEG, PURE) \
    X(DIV, PURE) X(REM, PURE) /* An integral divisor has been checked for zero. */ \
    X(AND, PURE | COMMUTES) X(OR, PURE | COMMUTES) X(XOR, PURE | COMMUTES) \
    X(SHL, PURE) X(SHR, PURE) X(USHR, PURE) X(ROTATE_LEFT, PURE) \
    X(MUL_HIGH, PURE | COMMUTES) X(MUL_HIGH_UNSIGNED, PURE | COMMUTES) \
    X(BIT_COUNT, PURE) X(LEADING_ZEROS, PURE) X(TRAILING_ZEROS, PURE) X(REVERSE_BYTES, PURE) \
    X(ABS, PURE) X(SQRT, PURE) X(FMA, PURE) \
    X(ROUND, PURE)        /* `detail` is a Rounding. */ \
    X(CONVERT, PURE)      /* From a's type to its own. */ \
    X(NARROW, PURE)       /* To the type with the letter `detail`: B, C or S. */ \
    X(BITCAST, PURE) \
    X(SELECT, PURE)       /* If a and b pass the Test in `detail` then c, else d. */ \
    X(SHAPE, PURE)        /* The shape id of object a. */ \
    X(IS_SUBTYPE, PURE)   /* Whether Class a is a subtype of Class b. */ \
    X(FIND_METHOD, 0)     /* The Method for the interface selector `value` in Class a, or zero. */ \
    /* These access the address a + (b << shift) + value. `detail` is an AccessType. */ \
    X(LOAD, 0) \
    X(STORE, KEPT)                        /* Stores c. */ \
    X(COMPARE_AND_EXCHANGE, KEPT | CLOBBERS) /* Stores d if it finds c. Gives what it found. */ \
    X(EXCHANGE, KEPT | CLOBBERS) X(FETCH_AND_ADD, KEPT | CLOBBERS) \
    X(FENCE, KEPT | CLOBBERS) /* With `detail` set the processor needs one too, and not only the compiler. */ \
    X(NEW, KEPT | SAFEPOINT)             /* Of `class`. With `detail` set it stands for a call of valueOf. */ \
    X(NEW_ARRAY, KEPT | SAFEPOINT)       /* Of `class`. The length a is not negative. */ \
    X(LOCK, KEPT | CLOBBERS | SAFEPOINT) X(UNLOCK, KEPT | CLOBBERS | SAFEPOINT) \
    X(POLL, KEPT | SAFEPOINT) \
    X(CALL, KEPT | CLOBBERS | SAFEPOINT)    /* Of the Method a. The others are its locals, with THREAD for no value. */ \
    X(RUNTIME, KEPT | CLOBBERS | SAFEPOINT) /* The RuntimeCall `detail`, with a and b. */ \
    X(INTRINSIC, KEPT)    /* Whether the function of `method` did its job on these locals. `detail` has its Effects. */ \
    X(INTRINSIC_RESULT, 0) /* What that function gave. */ \
    X(BLACKHOLE, KEPT)    /* Uses a, and does nothing. */ \
    X(VECTOR_LOOP, KEPT | CLOBBERS) /* See passes/vector_loop.h. */ \
    X(GUARD, KEPT)        /* Leaves for the interpreter unless a and b pass the Test in `detail`. */ \
    X(CHECKPOINT, KEPT)   /* Holds the state in front of a loop, for guards that are moved there. */ \
    X(GOTO, KEPT | LAST) \
    X(BRANCH, KEPT | LAST)  /* To the first successor if a and b pass the Test in `detail`. */ \
    X(SWITCH, KEPT | LAST)  /* To successor number cases[a]. There are `value` cases. */ \
    X(RETURN, KEPT | LAST) \
    X(THROW, KEPT | LAST | SAFEPOINT) \
    X(LEAVE, KEPT | LAST)   /* For the interpreter. */

typedef enum {
#define X(name, traits) N_##name,
    NODE_KINDS(X)
#undef X
    NODE_KIND_COUNT
} NodeKind;
// clang-format on

typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

// An AccessType is a descriptor's letter, or one of these other ways in which a reference is kept. A peek reads a
// referent only to compare it, and does not keep it alive.
enum { ACCESS_ROOT = 'R', ACCESS_REFERENT = 'W', ACCESS_PEEK = 'K', ACCESS_POINTER = 'P' };

// What may be assumed of the memory that a node accesses.
typedef enum {
    MEMORY_FIXED,   // It never changes: an array's length, or part of a Class.
    MEMORY_FINAL,   // It changes only by a store that the compiler sees.
    MEMORY_PLAIN,   // It changes by stores with the same `alias`, and by nodes that clobber.
    MEMORY_UNKNOWN, // Nothing. The access stays where it is. A store with no `alias` may change any memory.
    MEMORY_ORDERED, // Nor may later loads move in front of it.
} MemoryKind;

// What the interpreter's frame would hold at some instruction. Code that may have to leave for the interpreter carries
// one, and so does a safepoint, for stack traces and roots.
typedef struct State {
    const struct State *caller; // NULL unless the method is inlined.
    Code *code;
    uint32_t instruction, count;
    uint16_t *slots;
    Node **values; // For each of those.
} State;

// The instruction that a node was made for. It lets a profiler tell which method machine code is working for.
typedef struct Origin {
    struct Origin *caller; // NULL unless the method is inlined.
    Code *code;
    uint32_t instruction;
    uint32_t record; // See runtime/sites.h. It is zero until one is needed.
} Origin;

// An object whose allocation was removed, as it would be at some node. Leaving for the interpreter makes it after all.
typedef struct VirtualObject {
    struct VirtualObject *next;
    Node *allocation; // The states still name this node, which is no longer in any block.
    uint32_t count;
    const Node *
        *accesses; // For each field that matters, a node that tells its place and type. NULL for the lock count.
    Node **values;
} VirtualObject;

// What is known of a reference.
typedef struct {
    Class *class; // If it is not null it is an instance of this. NULL if nothing is known.
    bool is_exact, is_non_null;
} Facts;

typedef struct LearntFacts LearntFacts;

struct Node {
    uint8_t kind, type; // A NodeKind and a Type.
    uint8_t detail;
    uint8_t shift, memory; // For an access; the second is a MemoryKind.
    uint8_t reason;        // For what may leave: a Reason.
    bool completes;       // For a safepoint: the interpreter would go on behind the state's instruction, and not at it.
    bool catches;         // For a call: the code behind it looks for a pending exception.
    bool is_initializing; // For a store: into an object that no safepoint, and no other thread, has seen.
    bool is_natural;      // For a phi: it is never negative.
    uint32_t id, input_count;
    Node **inputs;
    int64_t value;
    union {
        const void *alias; // Accesses with different ones never touch the same memory.
        Class *class;
        Method *method;
        const uint32_t *cases;
        const struct VectorLoop *vector_loop;
        const Node *box_store; // For a phi that joins a cached box with a new one: the store into the second.
    };
    Block *block;
    const State *state;
    Origin *origin; // NULL in what a pass has made.
    VirtualObject *virtuals;
    Node *check; // For an array's element: the guard that makes its index safe.

    Facts facts;         // What its definition says.
    LearntFacts *learnt; // What tests have shown, while the graph is being built.
    Node *replacement;   // Set instead of finding its uses. See node_input.
    Node *next_numbered;
    uint32_t mark; // For one pass to use as it likes.
};

typedef struct Loop {
    Block *header;
    struct Loop *outer;
    uint32_t depth;
    BlockList blocks; // In the graph's order, with those of inner loops.
    bool is_innermost;
} Loop;

struct Block {
    uint32_t id;
    uint32_t number; // Its place in the graph's order.
    NodeList phis, nodes;
    BlockList predecessors, successors;
    Block *dominator; // The nearest block through which every path to this one leads.
    uint32_t dominator_depth;
    Loop *loop;      // The innermost one that it is in.
    float frequency; // How often it is expected to run for each call of the method.
    bool is_cold;
    bool is_split; // For a header: the loop is a main loop, or does what that leaves. See passes/main_loop.h.
    uint32_t mark;
};

// Something that the code relies on without checking it. Whoever makes it false must discard the code first.
typedef struct {
    enum { ASSUME_NOT_OVERRIDDEN, ASSUME_SOLE_SUBCLASS, ASSUME_CALL_SITE, ASSUME_NOT_REVISED } kind;
    const void *subject;   // A Method or a Class.
    uint32_t site, target; // The numbers of two constant objects.
    int32_t site_hash;
} Assumption;

typedef struct {
    Handle handle;
    bool is_kept; // The code must keep it alive, even if no node names it.
    Root *cell;   // Where the machine code finds it, once that is installed.
} ConstantObject;

struct Graph {
    Thread *thread; // The compiler's.
    Code *code;
    int32_t osr_instruction; // Where the code is entered from a running loop, or NO_OSR.
    bool is_cautious;        // The method has been compiled too often: nothing is to be guessed.
    bool accesses_arenas;    // It uses memory that another thread may free. See runtime_run.
    FILE *inlining_log;      // Or NULL.
    uint32_t revision;       // What code_revision was at the start.

    Block *entry;
    BlockList blocks;   // Each comes after its dominator.
    LIST(Loop *) loops; // Inner ones first.
    uint32_t node_count, block_count;
    LIST(ConstantObject) objects;
    LIST(Assumption) assumptions;

    bool is_listed;  // Its machine code will be printed.
    Origin *origin;  // Of the nodes that are made now.
    Block *current;  // Where nodes are added.
    BlockList path;  // The current block's dominators, by depth.
    Node **numbered; // A hash table of the nodes that can be used again.

    Arena arena;
    char *top, *end;
    jmp_buf bail_out;
    const char *problem;
    bool may_try_again; // The problem lay in a method that will not be inlined again.
};

enum { NO_OSR = -1 };

// ---- graph.c ----

void *graph_allocate(Graph *graph, size_t size) __attribute__((returns_nonnull));
void *graph_grow(Graph *graph, const void *items, uint32_t *capacity, size_t item_size);

// Gives up on the method, which is then interpreted.
_Noreturn void graph_bail_out(Graph *graph, const char *problem);

extern const uint8_t node_traits[NODE_KIND_COUNT];
static inline bool node_is(const Node *node, unsigned traits) { return node_traits[node->kind] & traits; }

// A node that is in no block yet. `inputs` may be NULL, to be filled in.
Node *node_new(Graph *graph, NodeKind kind, Type type, uint32_t count, Node *const *inputs);

#define NODE(graph, kind, type, ...) \
    node_new(graph, kind, type, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})

// A node has no list of its uses. To replace it, a pass leaves a pointer in it, and those who look follow that.
static inline Node *node_latest(Node *node) {
    while (node->replacement) node = node->replacement;
    return node;
}

static inline Node *node_input(const Node *node, uint32_t i) { return node->inputs[i] = node_latest(node->inputs[i]); }
static inline bool node_is_constant(const Node *node) { return node->kind == N_CONSTANT; }
static inline bool node_equals(const Node *node, int64_t value) {
    return node_is_constant(node) && node->value == value;
}
static inline bool node_is_floating(const Node *node) { return node->kind == N_CONSTANT || node->kind == N_THREAD; }
static inline bool node_is_same(const Node *a, const Node *b) {
    return a == b || (node_is_floating(a) && a->kind == b->kind && a->type == b->type && a->value == b->value);
}
static inline bool node_is_allocation(const Node *node) { return node->kind == N_NEW || node->kind == N_NEW_ARRAY; }
static inline Node *block_last(const Block *block) { return block->nodes.items[block->nodes.count - 1]; }

// The number that Integer.valueOf, or the like, has made this box of. NULL if it is no such box.
static inline Node *node_unboxed(const Node *node) {
    return node->kind == N_PHI && node->box_store ? node_input(node->box_store, 2) : NULL;
}

// The whole offset of an access whose index is a constant.
static inline int64_t access_offset(const Node *access) {
    return access->value + (node_input(access, 1)->value << access->shift);
}

// Whether a node may leave for the interpreter or stop the thread, or has any other effect.
static inline bool node_must_stay(const Node *node) {
    return node_is(node, KEPT) || (node->kind == N_LOAD && (node->state || node->memory == MEMORY_ORDERED));
}

// Calls `visit` with each value in the node's state, and in the fields of its virtual objects.
void node_visit_state(const Node *node, void (*visit)(Node *value, void *context), void *context);

Block *block_new(Graph *graph, float frequency);
void block_append(Graph *graph, Block *block, Node *node);
void block_insert_before_last(Graph *graph, Block *block, Node *node);
void block_connect(Graph *graph, Block *from, Block *to);
uint32_t block_predecessor_index(const Block *block, const Block *predecessor);

// Takes a predecessor away, with its input of each phi.
void block_remove_predecessor(Block *block, uint32_t index);

Node *phi_new(Graph *graph, Block *block, Type type, uint32_t count);
void phi_append(Graph *graph, Node *phi, Node *input);

// ---- control_flow.c ----

// Removes what cannot be reached, and finds the order of the blocks, their dominators and the loops.
void graph_analyse(Graph *graph);

// Moves the blocks that seldom run to the end, so that the others lie close together.
void graph_move_cold_blocks(Graph *graph);

Block *common_dominator(Block *a, Block *b);
bool block_dominates(const Block *a, const Block *b);
bool loop_contains(const Loop *loop, const Block *block);

static inline bool block_is_header(const Block *block) { return block->loop && block->loop->header == block; }
static inline uint32_t block_loop_depth(const Block *block) { return block->loop ? block->loop->depth : 0; }
static inline Block *loop_preheader(const Loop *loop) { return loop->header->predecessors.items[0]; }

// ---- numbering.c: adding nodes, so that nothing is computed twice. ----

// Forgets the nodes that were added so far, for a pass that adds them all again.
void graph_start_numbering(Graph *graph);

// Makes the block the current one. Its dominator is known.
void graph_enter(Graph *graph, Block *block);

static inline bool graph_is_dominated_by(const Graph *graph, const Block *block) {
    return block->dominator_depth <= graph->current->dominator_depth &&
           graph->path.items[block->dominator_depth] == block;
}

// Adds the node to the current block, unless it can be folded or an equal one is there already. Returns the node that
// stands for it; NULL for a guard that can never fail.
Node *graph_add(Graph *graph, Node *node);

#define ADD_NODE(graph, kind, type, ...) graph_add(graph, NODE(graph, kind, type, __VA_ARGS__))

Node *graph_constant(Graph *graph, Type type, int64_t bits);
Node *graph_thread(Graph *graph);
Node *graph_select(Graph *graph, Test test, Node *a, Node *b, Node *if_true, Node *if_false);
static inline Node *graph_int(Graph *graph, int64_t value) { return graph_constant(graph, TYPE_INT, (int32_t)value); }
static inline Node *graph_long(Graph *graph, int64_t value) { return graph_constant(graph, TYPE_LONG, value); }
static inline Node *graph_null(Graph *graph) { return graph_constant(graph, TYPE_REFERENCE, 0); }

typedef struct {
    Test test;
    Node *a, *b;
} Question;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

// What can be said in the current block. It may put the question into a simpler form.
Answer graph_ask(Graph *graph, Question *question);

// ---- fold.c and fold_tests.c: algebra. ----

// A simpler node with the same value, which has been added; or NULL.
Node *fold_node(Graph *graph, Node *node);
Answer fold_question(Graph *graph, Question *question);

typedef struct {
    int64_t low, high;
} Range;

// Bounds of an int or a long, from how it is computed.
Range node_range(const Node *node);

// ---- print.c and verify.c ----

void graph_print(FILE *out, const Graph *graph, const char *title, bool with_origins);

// The end of a line for a tool: see VM_METHOD_COMPILED. `origin` may be NULL.
void origin_print(FILE *out, const Origin *origin);
void graph_verify(Graph *graph);
