// The attributes of the class as a whole (JVMS 4.7).
#include "classfile/attributes.h"

static bool is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static IndexList parse_bootstrap_arguments(Parser *parser) {
    uint16_t count = parser_count(parser, 2);
    uint16_t *items = ARENA_NEW(parser->arena, uint16_t, count);
    for (unsigned i = 0; i < count; i++) {
        items[i] = parser_u2(parser);
        if (!is_loadable(constant_tag(parser->file, items[i])))
            parser_refuse_index(parser, items[i], "a bootstrap argument");
    }
    return (IndexList){items, count};
}

static void parse_bootstrap_methods(Parser *parser) {
    enum { SMALLEST_BOOTSTRAP_METHOD = 4 };
    uint16_t count = parser->file->bootstrap_count = parser_count(parser, SMALLEST_BOOTSTRAP_METHOD);
    BootstrapMethod *methods = ARENA_NEW(parser->arena, BootstrapMethod, count);
    parser->file->bootstrap_methods = methods;
    for (unsigned i = 0; i < count; i++) {
        methods[i].method_handle = parser_index(parser, CONSTANT_METHOD_HANDLE, "a bootstrap method");
        methods[i].arguments = parse_bootstrap_arguments(parser);
    }
}

static void parse_class_attribute(Parser *parser, AttributeKind kind) {
    ClassFile *file = parser->file;
    switch (kind) {
    case ATTRIBUTE_SOURCE_FILE: file->source_file = parser_index(parser, CONSTANT_UTF8, "the source file"); break;
    case ATTRIBUTE_SIGNATURE: file->signature = parser_index(parser, CONSTANT_UTF8, "a signature"); break;
    case ATTRIBUTE_NEST_HOST: file->nest_host = parser_index(parser, CONSTANT_CLASS, "the nest host"); break;
    case ATTRIBUTE_NEST_MEMBERS: file->nest_members = parser_class_list(parser, "a nest member"); break;
    case ATTRIBUTE_PERMITTED_SUBCLASSES: file->permitted_subclasses = parser_class_list(parser, "a subclass"); break;
    case ATTRIBUTE_ENCLOSING_METHOD:
        file->enclosing_class = parser_index(parser, CONSTANT_CLASS, "the enclosing class");
        file->enclosing_method = parser_index_or_zero(parser, CONSTANT_NAME_AND_TYPE, "the enclosing method");
        break;
    case ATTRIBUTE_INNER_CLASSES: parse_inner_classes(parser); break;
    case ATTRIBUTE_BOOTSTRAP_METHODS: parse_bootstrap_methods(parser); break;
    case ATTRIBUTE_RECORD: parse_record_components(parser); break;
    case ATTRIBUTE_ANNOTATIONS: file->annotations = attributes_take_body(parser); break;
    case ATTRIBUTE_TYPE_ANNOTATIONS: file->type_annotations = attributes_take_body(parser); break;
    case ATTRIBUTE_SOURCE_DEBUG_EXTENSION: file->debug_extension = attributes_take_body(parser); break;
    case ATTRIBUTE_SYNTHETIC: file->flags |= ACC_SYNTHETIC; break;
    case ATTRIBUTE_DEPRECATED: break;
    default: attributes_take_body(parser);
    }
}

void parse_class_attributes(Parser *parser) {
    AttributeWalk walk = attributes_begin(parser, IN_CLASS);
    while (attributes_next(parser, &walk)) parse_class_attribute(parser, walk.kind);

    const ClassFile *file = parser->file;
    if (file->nest_host && file->nest_members.items)
        parser_refuse(parser, "Conflicting NestHost and NestMembers attributes");
    if (file->permitted_subclasses.items && (file->flags & ACC_FINAL))
        parser_refuse(parser, "PermittedSubclasses attribute in a final class");
    if (parser->bootstraps_needed > file->bootstrap_count)
        parser_refuse(parser, "Missing bootstrap method %u", parser->bootstraps_needed - 1);
}
