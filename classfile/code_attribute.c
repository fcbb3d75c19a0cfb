// The Code attribute (JVMS 4.7.3). The instructions are left to the verifier, and the debug tables are checked
// but not kept: debug_tables.c reads them from the file when a stack trace needs them.
#include "classfile/attributes.h"
#include "classfile/descriptor.h"

enum { HANDLER_SIZE = 8 };

static void parse_handlers(Parser *parser, MethodCode *code) {
    code->handler_count = parser_count(parser, HANDLER_SIZE);
    if (code->handler_count == 0) return;
    ExceptionHandler *handlers = ARENA_NEW(parser->arena, ExceptionHandler, code->handler_count);
    code->handlers = handlers;
    for (ExceptionHandler *entry = handlers; entry < handlers + code->handler_count; entry++) {
        entry->start = parser_u2(parser);
        entry->end = parser_u2(parser);
        entry->handler = parser_u2(parser);
        entry->catch_type = parser_index_or_zero(parser, CONSTANT_CLASS, "a catch type");
        if (entry->start >= entry->end || entry->end > code->length)
            parser_refuse(parser, "Illegal exception table range");
        if (entry->handler >= code->length) parser_refuse(parser, "Illegal exception table handler");
    }
}

static void check_line_numbers(Parser *parser, const MethodCode *code) {
    for (unsigned count = parser_count(parser, LINE_NUMBER_SIZE); count > 0; count--) {
        uint16_t start = big_endian_u2(parser_take(parser, LINE_NUMBER_SIZE));
        if (start >= code->length) parser_refuse(parser, "Invalid pc %u in LineNumberTable", start);
    }
}

// The table of types has the same layout as that of variables, with generic signatures in place of descriptors.
static ItemKey check_local_variable(Parser *parser, const MethodCode *code, bool has_descriptor) {
    uint32_t start = parser_u2(parser);
    uint32_t length = parser_u2(parser);
    uint16_t name = parser_index(parser, CONSTANT_UTF8, "a local variable's name");
    uint16_t type = parser_index(parser, CONSTANT_UTF8, "a local variable's type");
    uint32_t slot = parser_u2(parser), slots = 1;
    if (start >= code->length || start + length > code->length)
        parser_refuse(parser, "Invalid range %u to %u in %s", start, start + length, parser->attribute);
    syntax_check(parser, name, SYNTAX_FIELD_NAME);
    if (has_descriptor) {
        syntax_check(parser, type, SYNTAX_FIELD_DESCRIPTOR);
        slots = type_slots((char)constant_initial(parser->file, type));
    }
    if (slot + slots > code->max_locals) parser_refuse(parser, "Invalid index %u in %s", slot, parser->attribute);
    return (ItemKey){start << 16 | length, (uint32_t)name << 16 | slot};
}

static void check_local_variables(Parser *parser, const MethodCode *code, bool has_descriptor) {
    ItemKeys *keys = has_descriptor ? &parser->keys : &parser->local_type_keys;
    for (unsigned count = parser_count(parser, LOCAL_VARIABLE_SIZE); count > 0; count--) {
        ItemKey key = check_local_variable(parser, code, has_descriptor);
        VECTOR_PUSH(keys, key);
    }
}

static void check_local_tables_agree(Parser *parser) {
    if (parser->keys.count == 0 || !parser_since(parser, JAVA_5)) return;
    if (item_keys_repeat(&parser->keys)) parser_refuse(parser, "Duplicated LocalVariableTable entry");
    if (item_keys_repeat(&parser->local_type_keys)) parser_refuse(parser, "Duplicated LocalVariableTypeTable entry");
    for (size_t i = 0; i < parser->local_type_keys.count; i++) {
        if (!item_keys_include(&parser->keys, parser->local_type_keys.items[i]))
            parser_refuse(parser, "LocalVariableTypeTable entry matches no LocalVariableTable entry");
    }
}

static void parse_code_attributes(Parser *parser, MethodCode *code) {
    code->attributes = (Attribute){parser->reader.at, (uint32_t)reader_remaining(&parser->reader)};
    parser->keys.count = parser->local_type_keys.count = 0;
    AttributeWalk walk = attributes_begin(parser, parser->options->trusted ? IN_TRUSTED_CODE : IN_CODE);
    while (attributes_next(parser, &walk)) {
        switch (walk.kind) {
        case ATTRIBUTE_STACK_MAP: code->stack_map = attributes_take_body(parser); break;
        case ATTRIBUTE_LINE_NUMBERS: check_line_numbers(parser, code); break;
        default: check_local_variables(parser, code, walk.kind == ATTRIBUTE_LOCAL_VARIABLES);
        }
    }
    check_local_tables_agree(parser);
}

const MethodCode *parse_code(Parser *parser) {
    MethodCode *code = ARENA_NEW(parser->arena, MethodCode, 1);
    code->max_stack = parser_u2(parser);
    code->max_locals = parser_u2(parser);
    code->length = parser_u4(parser);
    if (code->length == 0 || code->length > LONGEST_CODE)
        parser_refuse(parser, "Invalid method Code length %u", code->length);
    code->bytes = parser_take(parser, code->length);
    parse_handlers(parser, code);
    parse_code_attributes(parser, code);
    return code;
}
