// The parser's tools: ending a parse with a complaint, reading lists, and finding duplicates.
#include "classfile/parser.h"

const char *parser_class_name(const Parser *parser) {
    if (parser->options->name) return parser->options->name;
    return parser->file->name ? parser->file->name : "<Unknown>";
}

static _Noreturn void escape(Parser *parser, const char *error, char *message) {
    parser->error->error = error;
    parser->error->message = message;
    longjmp(*parser->escape, 1);
}

void parser_throw(Parser *parser, const char *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    escape(parser, error, message);
}

void parser_refuse(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *complaint = text_vformat(format, arguments);
    va_end(arguments);
    char *message = text_format("%s in class file %s", complaint, parser_class_name(parser));
    free(complaint);
    escape(parser, "java/lang/ClassFormatError", message);
}

void parser_refuse_length(Parser *parser) {
    if (parser->attribute) parser_refuse(parser, "Wrong %s attribute length", parser->attribute);
    parser_throw(parser, "java/lang/ClassFormatError", "Truncated class file %s", parser_class_name(parser));
}

void parser_refuse_index(Parser *parser, uint16_t index, const char *role) {
    parser_refuse(parser, "Invalid constant pool index %u for %s", index, role);
}

IndexList parser_class_list(Parser *parser, const char *role) {
    uint16_t count = parser_count(parser, 2);
    uint16_t *items = ARENA_NEW(parser->arena, uint16_t, count);
    for (unsigned i = 0; i < count; i++) items[i] = parser_index(parser, CONSTANT_CLASS, role);
    return (IndexList){items, count};
}

static int compare_keys(const void *left, const void *right) {
    const ItemKey *a = left, *b = right;
    if (a->high != b->high) return a->high < b->high ? -1 : 1;
    return (a->low > b->low) - (a->low < b->low);
}

bool item_keys_repeat(ItemKeys *keys) {
    if (keys->count < 2) return false;
    qsort(keys->items, keys->count, sizeof(ItemKey), compare_keys);
    for (size_t i = 1; i < keys->count; i++) {
        if (compare_keys(&keys->items[i - 1], &keys->items[i]) == 0) return true;
    }
    return false;
}

bool item_keys_include(const ItemKeys *sorted_keys, ItemKey key) {
    return sorted_keys->count > 0 && bsearch(&key, sorted_keys->items, sorted_keys->count, sizeof key, compare_keys);
}
