// Dividing a method into sections, and ordering them so that the builder needs only one pass.
#include "vm/compiler/builder/outline.h"

static Section **cell_of(const Sections *sections, uint32_t copy, uint32_t instruction) {
    // A jump to a loop's start, or out of it, ends the copy of its present round.
    while (copy > 0 && (instruction <= sections->enclosing.items[copy - 1].low ||
                        instruction > sections->enclosing.items[copy - 1].high))
        copy--;
    return &sections->table[(size_t)copy * sections->outline->code->instruction_count + instruction];
}

Section *sections_find(const Sections *sections, const Section *from, uint32_t instruction) {
    return *cell_of(sections, from->copy, instruction);
}

static bool goes_on(const Step *step) {
    return !operation_has(step->operation, ENDS) && step->operation.kind != DO_LINK;
}

static Section *visit(Graph *graph, Sections *sections, uint32_t copy, uint32_t start);

static void visit_successor(Graph *graph, Sections *sections, Section *section, const Instruction *next) {
    uint32_t start = (uint32_t)instruction_number(sections->outline->code, next);
    LIST_PUSH(graph, &section->successors, visit(graph, sections, section->copy, start));
}

static void visit_handlers(Graph *graph, Sections *sections, Section *section) {
    const Outline *outline = sections->outline;
    const Code *code = outline->code;
    for (uint32_t i = 0; i < code->catch_count; i++) {
        bool covers = false;
        for (uint32_t at = section->start; at < section->end && outline->handler_is_used[i]; at++)
            covers |= catch_covers(code, &code->catches[i], at);
        if (covers) visit_successor(graph, sections, section, code->catches[i].target);
    }
}

// Adds the sections in postorder.
static Section *visit(Graph *graph, Sections *sections, uint32_t copy, uint32_t start) {
    Section **cell = cell_of(sections, copy, start);
    if (*cell) return *cell;
    if (!thread_has_c_stack(graph->thread)) graph_bail_out(graph, "too many branches");
    const Code *code = sections->outline->code;
    const Step *steps = sections->outline->steps;
    Section *section = *cell = GRAPH_NEW(graph, Section, 1);
    uint32_t last = start;
    while (goes_on(&steps[last]) && !steps[last + 1].starts_section) last++;
    *section =
        (Section){start, last + 1, .copy = (uint32_t)((size_t)(cell - sections->table) / code->instruction_count)};

    const Instruction *ip = &code->instructions[last];
    visit_handlers(graph, sections, section);
    if (start < code_body(code)) visit_successor(graph, sections, section, &code->instructions[code_body(code)]);
    for (uint32_t i = jump_count(code, ip); i-- > 0;)
        visit_successor(graph, sections, section, jump_target(code, ip, i));
    if (goes_on(&steps[last])) visit_successor(graph, sections, section, ip + 1);
    LIST_PUSH(graph, &sections->order, section);
    return section;
}

// Compilers lay a loop out in one piece, from its header to the last jump back. If one did not, the copies are merely
// less useful.
static void find_enclosing_loops(Graph *graph, Sections *sections, uint32_t entry) {
    enum { MOST_COPIES = 12 };
    const Code *code = sections->outline->code;
    uint32_t *ends = GRAPH_NEW(graph, uint32_t, code->instruction_count); // By header.
    for (uint32_t at = entry; at < code->instruction_count; at++) {
        const Instruction *ip = &code->instructions[at];
        for (uint32_t i = jump_count(code, ip); i-- > 0;)
            if (jump_target(code, ip, i) <= ip) ends[instruction_number(code, jump_target(code, ip, i))] = at;
    }
    for (uint32_t header = 0; header < entry && sections->enclosing.count < MOST_COPIES; header++) {
        // A loop that starts inside it may reach further.
        uint32_t end = ends[header];
        for (uint32_t inner = header; inner <= end; inner++) end = MAX(end, ends[inner]);
        if (end) LIST_PUSH(graph, &sections->enclosing, (Range){header, end});
    }
}

static void find_loop_ends(Sections *sections) {
    FOR_EACH(section, sections->order) {
        FOR_EACH(next, section->successors) if (next->order <= section->order) next->loop_end = section->order + 1;
    }
    // An inner loop may reach beyond the outer one's last jump back.
    FOR_EACH(header, sections->order) {
        for (uint32_t i = header->order + 1; i < header->loop_end; i++)
            header->loop_end = MAX(header->loop_end, sections->order.items[i]->loop_end);
    }
}

Sections *sections_new(Graph *graph, const Outline *outline, uint32_t entry, bool is_osr) {
    Sections *sections = GRAPH_NEW(graph, Sections, 1);
    sections->outline = outline;
    if (is_osr) find_enclosing_loops(graph, sections, entry);
    uint32_t copies = sections->enclosing.count;
    sections->table = GRAPH_NEW(graph, Section *, (copies + 1) * outline->code->instruction_count);
    visit(graph, sections, copies, entry);
    Section **order = sections->order.items;
    for (uint32_t i = 0, count = sections->order.count; i < count; i++) {
        Section *section = order[count - 1 - i];
        if (i < count / 2) {
            order[count - 1 - i] = order[i];
            order[i] = section;
        }
        order[i]->order = i;
    }
    find_loop_ends(sections);
    return sections;
}

bool *sections_written_in_loop(Graph *graph, const Sections *sections, const Section *header) {
    const Code *code = sections->outline->code;
    bool *written = GRAPH_NEW(graph, bool, code->slot_count);
    written[code->stack_start] = true; // By any exception that is caught.
    for (uint32_t i = header->order; i < header->loop_end; i++) {
        for (uint32_t at = sections->order.items[i]->start; at < sections->order.items[i]->end; at++) {
            uint16_t slots[3];
            for (uint32_t j = outline_writes(sections->outline, at, slots); j-- > 0;) written[slots[j]] = true;
        }
    }
    return written;
}
