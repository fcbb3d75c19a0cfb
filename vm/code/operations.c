#include "vm/code/operations.h"

#include <ctype.h>

const OperationRow operation_table[OPERATION_COUNT] = {
#define X(name, variants, traits) [DO_##name] = {#name, variants, traits},
    OPERATIONS(X)
#undef X
};

Storage storage_of(char type) {
    switch (type) {
    case 'Z': return STORAGE_BOOLEAN;
    case 'B': return STORAGE_BYTE;
    case 'C': return STORAGE_CHAR;
    case 'S': return STORAGE_SHORT;
    case 'I':
    case 'F': return STORAGE_WORD;
    case 'J':
    case 'D': return STORAGE_LONG;
    default: return STORAGE_REFERENCE;
    }
}

static char *spell_operation(Operation operation) {
#define X(storage, ...) #storage,
    static const char *const storages[] = {STORAGES(X, )};
#undef X
    static const char *const comparisons[] = {"compare_slot",  "compare_constant",  "compare_length",
                                              "count_to_slot", "count_to_constant", "count_to_length",
                                              "compare_float", "compare_double"};
    static const char *const conditions[] = {"eq", "ne", "lt", "ge", "gt", "le"};
    const OperationRow *row = &operation_table[operation.kind];
    if (row->variants == BY_OPCODE)
        return text_format("%s%s", opcode_info[operation_opcode(operation)].mnemonic,
                           row->traits & HAS_CONSTANT ? "_constant" : "");
    if (row->variants == BY_TEST)
        return text_format("%s_%s", comparisons[operation_comparison(operation)],
                           conditions[operation_condition(operation)]);
    // The type is shown only where it makes a difference to the interpreter.
    Storage storage = storage_of(operation_type(operation));
    if (row->variants == BY_NOTHING || operation.kind == DO_CONSTANT ||
        (operation.kind == DO_RETURN && storage >= STORAGE_WORD))
        return text_format("%s", row->name);
    return text_format("%s_%s", row->name, storages[storage]);
}

char *operation_name(Operation operation) {
    char *name = spell_operation(operation);
    for (char *at = name; *at; at++) *at = (char)tolower((unsigned char)*at);
    return name;
}
