// Reads the StackMapTable attribute (JVMS 4.7.4). Each entry describes a state by how it differs from the one before.
// States that keep or only drop local variables share them with that one.
#include "classfile/reader.h"
#include "vm/verifier/verification.h"

// The first byte of an entry. The two lowest ranges also hold the distance from the previous entry.
enum {
    SAME_LOCALS_ONE_ITEM = 64,
    FIRST_RESERVED = 128,
    SAME_LOCALS_ONE_ITEM_EXTENDED = 247,
    SAME_EXTENDED = 251, // Those just below it chop variables, and those just above append some.
    FULL = 255,
};

enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8 };

typedef struct {
    Verifier *verifier;
    Reader bytes;
} MapReader;

static _Noreturn void malformed(const MapReader *reader, const char *problem) {
    verifier_reject_format(reader->verifier, "StackMapTable format error: %s", problem);
}

static uint32_t unless_overrun(const MapReader *reader, uint32_t value) {
    if (reader->bytes.overrun) malformed(reader, "access beyond the end of attribute");
    return value;
}

static uint32_t read_u1(MapReader *reader) { return unless_overrun(reader, reader_u1(&reader->bytes)); }
static uint32_t read_u2(MapReader *reader) { return unless_overrun(reader, reader_u2(&reader->bytes)); }

static VType read_type(MapReader *reader) {
    static const VType simple[ITEM_OBJECT] = {
        VTYPE_TOP, VTYPE_INT, VTYPE_FLOAT, VTYPE_DOUBLE, VTYPE_LONG, VTYPE_NULL, VTYPE_UNINITIALIZED_THIS,
    };
    const Verifier *verifier = reader->verifier;
    uint32_t item = read_u1(reader);
    if (item < ITEM_OBJECT) return simple[item];
    if (item > ITEM_UNINITIALIZED) malformed(reader, "bad verification type");
    uint32_t operand = read_u2(reader);
    if (item == ITEM_OBJECT) {
        if (constant_tag(verifier->file, operand) != CONSTANT_CLASS) malformed(reader, "bad class index");
        return vtype_of_class(verifier_class_name(verifier, operand));
    }
    if (!verifier_is_instruction(verifier, operand) || verifier->code->bytes[operand] != OP_NEW)
        malformed(reader, "bad offset for Uninitialized");
    return vtype_make(VTYPE_UNINITIALIZED, operand);
}

// Replaces an array of `*length` slots by a new one that has `count` more values.
static void append_types(MapReader *reader, VType **slots, uint32_t *length, uint32_t count, uint32_t limit) {
    if (count == 0) return;
    VType *longer = verifier_allocate(reader->verifier, *length + 2 * (size_t)count, sizeof(VType));
    memcpy(longer, *slots, *length * sizeof(VType));
    *slots = longer;
    for (; count > 0; count--) {
        VType type = read_type(reader);
        longer[*length] = type;
        *length += 1 + vtype_is_wide(type);
    }
    if (*length > limit) malformed(reader, "bad type array size");
}

static void append_locals(MapReader *reader, TypeState *state, uint32_t count) {
    append_types(reader, &state->locals, &state->local_count, count, reader->verifier->code->max_locals);
}

static void read_stack(MapReader *reader, TypeState *state, uint32_t count) {
    append_types(reader, &state->stack, &state->depth, count, reader->verifier->code->max_stack);
}

static void chop_locals(const MapReader *reader, TypeState *state, uint32_t count) {
    for (; count > 0; count--) {
        if (state->local_count == 0) malformed(reader, "bad chop");
        state->local_count--;
        if (state->local_count > 0 && vtype_is_wide(state->locals[state->local_count - 1])) state->local_count--;
    }
}

// Changes `state` from the previous entry's into this one's, and returns the distance between them.
static uint32_t read_entry(MapReader *reader, TypeState *state) {
    uint32_t kind = read_u1(reader);
    if (kind >= FIRST_RESERVED && kind < SAME_LOCALS_ONE_ITEM_EXTENDED) malformed(reader, "reserved frame type");
    uint32_t distance = kind < FIRST_RESERVED ? kind % SAME_LOCALS_ONE_ITEM : read_u2(reader);
    state->depth = 0;
    if (kind == FULL) {
        state->local_count = 0;
        append_locals(reader, state, read_u2(reader));
        read_stack(reader, state, read_u2(reader));
    } else if (kind > SAME_EXTENDED) {
        append_locals(reader, state, kind - SAME_EXTENDED);
    } else if (kind > SAME_LOCALS_ONE_ITEM_EXTENDED) {
        chop_locals(reader, state, SAME_EXTENDED - kind);
    } else if (kind >= SAME_LOCALS_ONE_ITEM) {
        read_stack(reader, state, 1);
    }
    return distance;
}

static bool holds_uninitialized_this(Verifier *verifier, const VType *slots, uint32_t count) {
    verifier_spend(verifier, count);
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] == VTYPE_UNINITIALIZED_THIS) return true;
    }
    return false;
}

void verifier_read_stack_map(Verifier *verifier) {
    Attribute table = verifier->code->stack_map;
    if (!table.bytes || table.length == 0) return;
    MapReader reader = {verifier, reader_of(table)};
    uint32_t count = read_u2(&reader), bci = 0;
    TypeState *states = verifier_allocate(verifier, count, sizeof(TypeState));
    const TypeState *previous = verifier_copy_state(verifier, &verifier->state);
    for (uint32_t i = 0; i < count; previous = &states[i++]) {
        TypeState *state = &states[i];
        *state = *previous;
        bci += read_entry(&reader, state) + (i > 0);
        if (!verifier_is_instruction(verifier, bci))
            verifier_reject(verifier, "StackMapTable error: bad offset %u", bci);
        state->this_uninitialized = holds_uninitialized_this(verifier, state->locals, state->local_count) ||
                                    holds_uninitialized_this(verifier, state->stack, state->depth);
        verifier->states[bci] = state;
        verifier->instruction.bci = bci;
    }
    if (reader_remaining(&reader.bytes) > 0) malformed(&reader, "wrong attribute size");
}
