// Register allocation by linear scan (Poletto and Sarkar, 1999), with intervals that can be split, on static single
// assignment form (Wimmer and Franz, 2010).
//
// The nodes are numbered in the order of the machine code. A value's interval is the positions at which it is live. The
// allocator goes through the intervals by their starts, and gives each a register that is free. If there is none it
// splits an interval, and the later part lives in the frame until it is next needed. Moves then connect the parts.
#pragma once

#include "vm/compiler/graph/graph.h"
#include "vm/compiler/x86_64/target.h"

// Each node has four positions.
enum {
    AT_MOVES,   // In front of it.
    AT_INPUTS,  // It reads its inputs.
    AT_CLOBBER, // A call destroys registers. What a safepoint's state names is live until here.
    AT_RESULT,
    POSITIONS_PER_NODE
};

typedef struct {
    uint32_t from, to; // `to` is not included.
} Span;

typedef struct {
    uint32_t position;
    bool needs_register; // Otherwise it only says that a register would be better.
} Use;

// One part of a value's life, with one location. The parts share the value's spans and uses.
typedef struct Interval {
    struct Value *value;
    struct Interval *next; // The part behind it.
    uint32_t start, end;
    uint32_t span;     // The first of the value's that does not end before the allocator's position.
    Location location; // A register; or NOWHERE for the value's slot in the frame.
} Interval;

typedef struct Value {
    Node *node;
    LIST(Span) spans;
    LIST(Use) uses;
    Interval first;
    const Node *like;   // A value whose register would save a move.
    Location preferred; // Or a register that would.
    Location slot;      // NOWHERE if it never lives in the frame.
    // A value never changes, so storing it once where it is defined can stand for all other stores to its slot.
    bool is_stored_at_definition;
    float cost_of_stores; // Of the others.
} Value;

typedef struct {
    Location to, from;
    const Node *node; // `from` is NOWHERE for a constant.
} Move;

// They all happen at once.
typedef LIST(Move) MoveList;

typedef struct {
    Graph *graph;
    LIST(Value *) values;   // A node's mark is its place here. Place 0 is unused.
    uint32_t *positions;    // By node id: AT_MOVES of the node.
    uint32_t *block_starts; // By block number, and then the end of the last.
    Block **block_at;       // By position / POSITIONS_PER_NODE.
    size_t words;
    uint64_t *live_in;                     // By block number: a bit for each value, without the block's phis.
    LIST(uint32_t) calls[CALL_KIND_COUNT]; // Their AT_CLOBBER positions.

    uint32_t slot_count;
    MoveList *moves;                    // By position / 2: in front of a node, and then for its call.
    MoveList *entry_moves, *exit_moves; // By block number.
} Allocation;

// intervals.c, linear_scan.c and resolution.c, in this order.
Allocation *build_intervals(Graph *graph);
void assign_registers(Allocation *allocation);
void connect_intervals(Allocation *allocation);

static inline Value *value_of(const Allocation *allocation, const Node *node) {
    return allocation->values.items[node->mark];
}

// Whether it has a location: it is no constant, and was not removed.
static inline bool node_has_location(const Node *node) { return node->block && node->type != TYPE_VOID; }

bool value_is_live_at(const Value *value, uint32_t position);
Location location_at(const Value *value, uint32_t position);
