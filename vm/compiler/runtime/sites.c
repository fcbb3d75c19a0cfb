// Writing the descriptions.
#include "vm/compiler/runtime/sites.h"

enum { KNOWN_RECORD_BITS = 10 };

MachineCode *machine_code_new(const Allocation *allocation, const void *emitter) {
    Graph *graph = allocation->graph;
    MachineCode *machine = GRAPH_NEW(graph, MachineCode, 1);
    *machine = (MachineCode){allocation, emitter, .known_records = GRAPH_NEW(graph, uint32_t, 1 << KNOWN_RECORD_BITS)};
    LIST_PUSH(graph, &machine->words, 0);
    LIST_PUSH(graph, &machine->numbers, 0);
    for (uint32_t i = 1; i < allocation->values.count; i++) {
        const Value *value = allocation->values.items[i];
        if (value->node->type == TYPE_REFERENCE) LIST_PUSH(graph, &machine->references, value);
    }
    return machine;
}

static void put_word(MachineCode *machine, uint64_t word) {
    if (word > UINT16_MAX) graph_bail_out(machine->allocation->graph, "a frame is too large to describe");
    LIST_PUSH(machine->allocation->graph, &machine->words, (uint16_t)word);
}

// Ends the record that began at `start`, and returns where it, or an equal one, starts.
static uint32_t end_record(MachineCode *machine, uint32_t start) {
    const uint16_t *words = machine->words.items;
    uint64_t hash = 0;
    for (uint32_t i = start; i < machine->words.count; i++) hash = (hash + words[i] + 1) * HASH_MULTIPLIER;
    uint32_t *known = &machine->known_records[hash >> (64 - KNOWN_RECORD_BITS)], length = machine->words.count - start;
    if (*known == 0 || *known + length > start || memcmp(words + *known, words + start, length * sizeof *words) != 0)
        return *known = start;
    machine->words.count = start;
    return *known;
}

static uint32_t number_of(MachineCode *machine, int64_t number) {
    for (uint32_t i = 1; i < machine->numbers.count; i++)
        if (machine->numbers.items[i] == number) return i;
    LIST_PUSH(machine->allocation->graph, &machine->numbers, number);
    return machine->numbers.count - 1;
}

static uint32_t position_of(const MachineCode *machine, const Node *site) {
    return machine->allocation->positions[site->id] + AT_CLOBBER;
}

static void put_place(MachineCode *machine, const Node *site, Node *value) {
    Graph *graph = machine->allocation->graph;
    PlaceKind kind;
    uint32_t index = 0;
    value = node_latest(value);
    if (node_is_constant(value)) {
        kind = PLACE_NUMBER;
        index = number_of(machine, value->value);
    } else if (value->kind == N_OBJECT) {
        kind = PLACE_OBJECT;
        graph->objects.items[index = (uint32_t)value->value].is_kept = true;
    } else if (!value->block) {
        kind = PLACE_VIRTUAL;
        for (const VirtualObject *object = site->virtuals; object->allocation != value; object = object->next) index++;
    } else {
        kind = value->type == TYPE_INT ? PLACE_INT : value->type == TYPE_REFERENCE ? PLACE_REFERENCE : PLACE_BITS;
        index = (uint32_t)location_at(value_of(machine->allocation, value), position_of(machine, site));
    }
    put_word(machine, index >> PLACE_INDEX_BITS ? UINT32_MAX : kind << PLACE_INDEX_BITS | index);
}

// Returns where the record starts.
static uint32_t begin_frame(MachineCode *machine, uint32_t caller, const Code *code, uint32_t instruction,
                            uint32_t count) {
    uint32_t start = machine->words.count;
    put_word(machine, caller & UINT16_MAX);
    put_word(machine, caller >> 16);
    put_word(machine, number_of(machine, (int64_t)(uintptr_t)code));
    put_word(machine, instruction);
    put_word(machine, count);
    return start;
}

static uint32_t describe_frame(MachineCode *machine, const Node *site, const State *state) {
    uint32_t caller = state->caller ? describe_frame(machine, site, state->caller) : 0;
    uint32_t start = begin_frame(machine, caller, state->code, state->instruction, state->count);
    for (uint32_t i = 0; i < state->count; i++) {
        put_word(machine, state->slots[i]);
        put_place(machine, site, state->values[i]);
    }
    return end_record(machine, start);
}

static uint32_t describe_virtuals(MachineCode *machine, const Node *site) {
    uint32_t start = machine->words.count;
    for (const VirtualObject *object = site->virtuals; object; object = object->next) {
        const Node *allocation = object->allocation;
        put_word(machine, number_of(machine, (int64_t)(uintptr_t)allocation->class));
        put_word(machine,
                 allocation->kind == N_NEW_ARRAY ? (uint64_t)node_input(allocation, 0)->value : allocation->detail);
        put_word(machine, object->count);
        for (uint32_t i = 0; i < object->count; i++) {
            put_word(machine, object->accesses[i] ? (uint64_t)access_offset(object->accesses[i]) : 0);
            put_word(machine, object->accesses[i] ? object->accesses[i]->detail : 0);
            put_place(machine, site, object->values[i]);
        }
    }
    put_word(machine, 0);
    return end_record(machine, start);
}

// A reference may be in a register and in its slot at once, and a collector must update both.
static uint32_t describe_roots(MachineCode *machine, const Node *site) {
    uint32_t start = machine->words.count, position = position_of(machine, site);
    put_word(machine, 0);
    FOR_EACH(value, machine->references) {
        if (position < value->first.start || !value_is_live_at(value, position)) continue;
        Location location = location_at(value, position);
        assert(location >= FIRST_SLOT || site->kind != N_CALL);
        put_word(machine, (uint64_t)location);
        bool has_copy = value->is_stored_at_definition ||
                        (value_is_live_at(value, position + 1) && location_at(value, position + 1) == value->slot);
        if (has_copy && location != value->slot) put_word(machine, (uint64_t)value->slot);
    }
    machine->words.items[start] = (uint16_t)(machine->words.count - start - 1);
    return end_record(machine, start);
}

uint32_t machine_code_add_site(MachineCode *machine, const Node *node, uint32_t offset, bool is_safepoint) {
    bool throws = node->kind == N_CALL || node->kind == N_THROW;
    Site site = {
        .offset = offset,
        .frame = describe_frame(machine, node, node->state),
        .reason = throws         ? REASON_EXCEPTION
                  : is_safepoint ? REASON_RARE
                                 : node->reason,
        .completes = node->completes,
        .has_result = node->completes && node->type != TYPE_VOID,
        .catches = node->catches,
    };
    if (is_safepoint) site.roots = describe_roots(machine, node);
    if (node->virtuals) site.virtuals = describe_virtuals(machine, node);
    LIST_PUSH(machine->allocation->graph, &machine->sites, site);
    return machine->sites.count - 1;
}

static uint32_t describe_origin(MachineCode *machine, Origin *origin) {
    if (origin->record) return origin->record;
    uint32_t caller = origin->caller ? describe_origin(machine, origin->caller) : 0;
    return origin->record = end_record(machine, begin_frame(machine, caller, origin->code, origin->instruction, 0));
}

void machine_code_add_stretch(MachineCode *machine, Origin *origin, uint32_t offset, bool has_frame) {
    assert(machine->stretches.items || machine->stretches.count == 0);
    Stretch *last = machine->stretches.count > 0 ? &machine->stretches.items[machine->stretches.count - 1] : NULL;
    assert(origin || last);
    Stretch next = {offset, origin ? describe_origin(machine, origin) : last->record, has_frame};
    if (last && last->offset == offset)
        *last = next;
    else if (!last || last->record != next.record || last->has_frame != has_frame)
        LIST_PUSH(machine->allocation->graph, &machine->stretches, next);
}
