// The InnerClasses attribute (JVMS 4.7.6). Reflection follows it outwards from class to class, so a table that
// contradicts itself or runs in a circle is ignored, as HotSpot ignores it.
#include "classfile/attributes.h"
#include "support/map.h"

enum { INNER_CLASS_SIZE = 8 };

static void parse_inner_class(Parser *parser, InnerClass *entry) {
    entry->inner_class = parser_index(parser, CONSTANT_CLASS, "an inner class");
    entry->outer_class = parser_index_or_zero(parser, CONSTANT_CLASS, "an outer class");
    entry->inner_name = parser_index_or_zero(parser, CONSTANT_UTF8, "an inner class's name");
    entry->flags = flags_of_inner_class(parser, parser_u2(parser));
    if (entry->inner_class == entry->outer_class) parser_refuse(parser, "Class is both outer and inner class");
    if (entry->outer_class && constant_is_array_class(parser->file, entry->outer_class))
        parser_refuse(parser, "Outer class is an array class");
}

static bool lists_a_class_twice(Parser *parser, const InnerClass *entries, unsigned count) {
    parser->keys.count = 0;
    for (const InnerClass *entry = entries; entry < entries + count; entry++) {
        uint64_t rest = (uint64_t)entry->outer_class << 32 | (uint64_t)entry->inner_name << 16 | entry->flags;
        VECTOR_PUSH(&parser->keys, (ItemKey){entry->inner_class, rest});
    }
    if (item_keys_repeat(&parser->keys) && parser_since(parser, JAVA_5))
        parser_refuse(parser, "Duplicate entry in InnerClasses attribute");
    for (size_t i = 1; i < parser->keys.count; i++) {
        if (parser->keys.items[i - 1].high == parser->keys.items[i].high) return true;
    }
    return false;
}

// Walks outwards from each entry and signs the classes on the way. A walk that meets its own signature has gone in
// a circle. One that meets another's can stop, since that way is known to end.
static bool has_circle(const ClassFile *file, InnerClass *entries, unsigned count) {
    Map outer_classes = {0}, signatures = {0};
    for (const InnerClass *entry = entries; entry < entries + count; entry++) {
        if (entry->outer_class == 0) continue;
        Symbol outer = constant_text(file, entry->outer_class);
        map_put(&outer_classes, constant_text(file, entry->inner_class), (void *)outer);
    }
    bool found = false;
    for (InnerClass *entry = entries; entry < entries + count && !found; entry++) {
        Symbol name = constant_text(file, entry->inner_class);
        for (; name && !map_get(&signatures, name); name = map_get(&outer_classes, name))
            map_put(&signatures, name, entry);
        found = name && map_get(&signatures, name) == entry;
    }
    map_release(&outer_classes);
    map_release(&signatures);
    return found;
}

void parse_inner_classes(Parser *parser) {
    uint16_t count = parser_count(parser, INNER_CLASS_SIZE);
    InnerClass *entries = ARENA_NEW(parser->arena, InnerClass, count);
    for (unsigned i = 0; i < count; i++) parse_inner_class(parser, &entries[i]);
    // Some compilers before Java 5 left bytes behind the table.
    if (!parser_since(parser, JAVA_5)) attributes_take_body(parser);
    if (!parser->options->trusted &&
        (lists_a_class_twice(parser, entries, count) || has_circle(parser->file, entries, count)))
        return;
    parser->file->inner_classes = entries;
    parser->file->inner_class_count = count;
}
