// Line numbers (JVMS 4.7.12) and names of local variables (4.7.13). Few are ever asked for, so they are searched in
// the file's own bytes. Those of a trusted file are unchecked, so every read here is bounded.
#include "classfile/attributes.h"

// A method may have several tables of one kind, which together make the whole.
typedef struct {
    const ClassFile *file;
    const char *name;
    Reader attributes, table;
} TableSearch;

static TableSearch search_tables(const ClassFile *file, const MethodCode *code, AttributeKind kind) {
    TableSearch search = {.file = file, .name = attribute_name(kind), .attributes = reader_of(code->attributes)};
    reader_u2(&search.attributes);
    return search;
}

// Returns NULL after the last entry of the last table.
static const uint8_t *next_entry(TableSearch *search, size_t size) {
    while (reader_remaining(&search->table) < size) {
        uint16_t name = reader_u2(&search->attributes);
        uint32_t length = reader_u4(&search->attributes);
        const uint8_t *body = reader_take(&search->attributes, length);
        if (search->attributes.overrun) return NULL;
        if (!constant_spells(search->file, name, search->name)) continue;
        search->table = reader_of((Attribute){body, length});
        reader_u2(&search->table);
    }
    return reader_take(&search->table, size);
}

static uint32_t original_offset(const MethodCode *code, uint32_t bci) {
    return code->origins && bci < code->length ? code->origins[bci] : bci;
}

int code_line_number(const ClassFile *file, const MethodCode *code, uint32_t bci) {
    uint32_t offset = original_offset(code, bci), nearest = 0;
    int line = -1;
    TableSearch search = search_tables(file, code, ATTRIBUTE_LINE_NUMBERS);
    // Entries come in any order. The one that starts nearest before the offset holds it.
    for (const uint8_t *entry; (entry = next_entry(&search, LINE_NUMBER_SIZE));) {
        uint32_t start = big_endian_u2(entry);
        if (start > offset || start < nearest) continue;
        nearest = start;
        line = big_endian_u2(entry + 2);
        if (start == offset) break;
    }
    return line;
}

Symbol code_local_name(const ClassFile *file, const MethodCode *code, uint32_t bci, uint32_t slot) {
    uint32_t offset = original_offset(code, bci);
    TableSearch search = search_tables(file, code, ATTRIBUTE_LOCAL_VARIABLES);
    for (const uint8_t *entry; (entry = next_entry(&search, LOCAL_VARIABLE_SIZE));) {
        uint32_t start = big_endian_u2(entry), end = start + big_endian_u2(entry + 2);
        uint16_t name = big_endian_u2(entry + 4);
        if (big_endian_u2(entry + 8) == slot && start <= offset && offset < end &&
            constant_tag(file, name) == CONSTANT_UTF8)
            return constant_utf8(file, name);
    }
    return NULL;
}

DebugTable code_debug_table(const ClassFile *file, const MethodCode *code, DebugTableKind kind) {
    static const AttributeKind attributes[] = {ATTRIBUTE_LINE_NUMBERS, ATTRIBUTE_LOCAL_VARIABLES,
                                               ATTRIBUTE_LOCAL_VARIABLE_TYPES};
    DebugTable rows = {0};
    TableSearch search = search_tables(file, code, attributes[kind]);
    size_t size = kind == LINE_NUMBERS ? LINE_NUMBER_SIZE : LOCAL_VARIABLE_SIZE;
    for (const uint8_t *entry; (entry = next_entry(&search, size));) VECTOR_PUSH(&rows, entry);
    return rows;
}
