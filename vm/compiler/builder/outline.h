// What the builder must know of a method's register form before it goes through it: which slots are live, and in which
// order to visit the instructions.
#pragma once

#include "vm/compiler/graph/graph.h"

typedef struct {
    Operation operation; // As it was when the outline was made. Other threads go on linking.
    char result;         // The letter of what it writes to slot a: V for nothing, and zero for a move.
    bool starts_section;
    uint16_t argument_slots; // Of a call.
} Step;

typedef struct {
    Code *code;
    Step *steps; // For each instruction.
    size_t words;
    uint64_t *live;        // For each instruction, a bit for each slot that may yet be read.
    bool *handler_is_used; // For each CatchEntry: an exception has reached its handler, so that is compiled too.
} Outline;

Outline *outline_new(Graph *graph, Code *code);

static inline bool outline_is_live(const Outline *outline, uint32_t instruction, uint32_t slot) {
    return outline->live[instruction * outline->words + slot / 64] >> (slot % 64) & 1;
}

// The slots that an instruction writes, at most three. Returns their number.
uint32_t outline_writes(const Outline *outline, uint32_t instruction, uint16_t *slots);

static inline bool catch_covers(const Code *code, const CatchEntry *entry, uint32_t instruction) {
    return code->info[instruction].bci >= entry->start && code->info[instruction].bci < entry->end;
}

// The type of each slot at an instruction, for entering there from a running loop.
Type *outline_types_at(Graph *graph, const Outline *outline, uint32_t instruction);

// ---- sections.c ----

// A way into a section: the block that it comes from, which has no end yet, and the slots' values there.
typedef struct {
    Block *block;
    Node **values;
} Edge;

typedef LIST(Edge) EdgeList;

// A run of instructions that is entered only at its start. (The name "block" is taken by the graph's.)
typedef struct Section {
    uint32_t start, end;
    uint32_t copy; // See Sections.
    uint32_t order;
    uint32_t loop_end; // In a loop's header, one more than the order of the loop's last section. Else zero.
    LIST(struct Section *) successors;

    // For the builder.
    EdgeList edges;
    Block *header;
    Node **phis; // For each slot, or NULL.
} Section;

// Code that is entered in an inner loop would have a second way into each outer loop, which no pass could handle. So
// the rest of the present round of each outer loop is a copy of its own, which leads to that loop's proper entry. Copy
// k is the rest of the k-th loop from the outside, and copy 0 is the method itself.
typedef struct {
    const Outline *outline;
    LIST(Section *) order; // A reverse postorder of those that can be reached.
    Section **table;       // By copy and instruction.
    LIST(Range) enclosing; // The loops around the entry, from the outside: their first and last instructions.
} Sections;

Sections *sections_new(Graph *graph, const Outline *outline, uint32_t entry, bool is_osr);

// Where a jump from a section to an instruction leads.
Section *sections_find(const Sections *sections, const Section *from, uint32_t instruction);

// For each slot, whether the loop with this header may write it.
bool *sections_written_in_loop(Graph *graph, const Sections *sections, const Section *header);
