// Fields (JVMS 4.5), methods (4.6), and record components (4.7.30), which are written much like fields.
#include "classfile/attributes.h"

enum { SMALLEST_MEMBER = 8, SMALLEST_RECORD_COMPONENT = 6, MOST_ARGUMENT_SLOTS = 255 };

static ItemKey member_key(Symbol name, Symbol descriptor) { return (ItemKey){(uintptr_t)name, (uintptr_t)descriptor}; }

// Refuses the file if two of parser->keys name the same member.
static void check_distinct(Parser *parser, const char *what) {
    if (!item_keys_repeat(&parser->keys)) return;
    const ItemKey *key = parser->keys.items;
    while (key[0].high != key[1].high || key[0].low != key[1].low) key++;
    parser_refuse(parser, "Duplicate %s name \"%s\" with signature \"%s\"", what, (Symbol)(uintptr_t)key->high,
                  (Symbol)(uintptr_t)key->low);
}

// ---- Fields ----

static uint16_t parse_constant_value(Parser *parser, const FieldInfo *field) {
    ConstantTag tag = CONSTANT_INTEGER;
    switch (field->descriptor[0]) {
    case 'J': tag = CONSTANT_LONG; break;
    case 'F': tag = CONSTANT_FLOAT; break;
    case 'D': tag = CONSTANT_DOUBLE; break;
    case 'L':
    case '[':
        if (field->descriptor != SYMBOL("Ljava/lang/String;"))
            parser_refuse(parser, "Field %s of type %s cannot have a constant value", field->name, field->descriptor);
        tag = CONSTANT_STRING;
        break;
    default: break;
    }
    return parser_index(parser, tag, "a field's constant value");
}

// Reads all that follows a field's flags.
static void parse_field_body(Parser *parser, FieldInfo *field, AttributePlace place) {
    uint16_t name = parser_index(parser, CONSTANT_UTF8, "a field's name");
    uint16_t descriptor = parser_index(parser, CONSTANT_UTF8, "a field's descriptor");
    syntax_check(parser, name, SYNTAX_FIELD_NAME);
    syntax_check(parser, descriptor, SYNTAX_FIELD_DESCRIPTOR);
    field->name = constant_utf8(parser->file, name);
    field->descriptor = constant_utf8(parser->file, descriptor);

    for (AttributeWalk walk = attributes_begin(parser, place); attributes_next(parser, &walk);) {
        switch (walk.kind) {
        case ATTRIBUTE_CONSTANT_VALUE: field->constant_value = parse_constant_value(parser, field); break;
        case ATTRIBUTE_SIGNATURE: field->signature = parser_index(parser, CONSTANT_UTF8, "a signature"); break;
        case ATTRIBUTE_ANNOTATIONS: field->annotations = attributes_take_body(parser); break;
        case ATTRIBUTE_TYPE_ANNOTATIONS: field->type_annotations = attributes_take_body(parser); break;
        case ATTRIBUTE_SYNTHETIC: field->flags |= ACC_SYNTHETIC; break;
        case ATTRIBUTE_DEPRECATED: break;
        default: attributes_take_body(parser);
        }
    }
}

static FieldInfo parse_field(Parser *parser) {
    FieldInfo field = {0};
    uint16_t flags = parser_u2(parser);
    parse_field_body(parser, &field, flags & ACC_STATIC ? IN_STATIC_FIELD : IN_INSTANCE_FIELD);
    field.flags |= flags_of_field(parser, flags, field.name);
    return field;
}

void parse_fields(Parser *parser) {
    ClassFile *file = parser->file;
    file->field_count = parser_count(parser, SMALLEST_MEMBER);
    uint32_t *starts = ARENA_NEW(parser->arena, uint32_t, file->field_count + 1);
    file->field_starts = starts;
    starts[0] = (uint32_t)(parser->reader.at - file->bytes);
    parser->keys.count = 0;
    for (unsigned i = 0; i < file->field_count; i++) {
        FieldInfo field = parse_field(parser);
        starts[i + 1] = (uint32_t)(parser->reader.at - file->bytes);
        file->has_annotated_fields |= field.annotations.bytes != NULL;
        if (!parser->options->trusted) VECTOR_PUSH(&parser->keys, member_key(field.name, field.descriptor));
    }
    if (!parser->options->trusted) check_distinct(parser, "field");
}

// The field has passed these checks before, so this parser cannot complain. It changes nothing in the file.
FieldInfo classfile_field(const ClassFile *file, uint32_t position) {
    assert(position < file->field_count);
    const uint32_t *start = &file->field_starts[position];
    Parser parser = {
        .reader = {.at = file->bytes + start[0], .end = file->bytes + start[1]},
        .file = (ClassFile *)file,
        .options = &(ParseOptions){.trusted = true},
    };
    return parse_field(&parser);
}

void parse_record_components(Parser *parser) {
    uint16_t count = parser->file->record_component_count = parser_count(parser, SMALLEST_RECORD_COMPONENT);
    FieldInfo *components = ARENA_NEW(parser->arena, FieldInfo, count);
    parser->file->record_components = components;
    for (unsigned i = 0; i < count; i++) parse_field_body(parser, &components[i], IN_RECORD_COMPONENT);
}

// ---- Methods ----

// Reflection checks the parameters' names and flags when it is asked for them.
static Attribute parse_method_parameters(Parser *parser) {
    Attribute body = attributes_take_body(parser);
    if (body.length == 0 || body.length != 1 + 4U * body.bytes[0]) parser_refuse_length(parser);
    return body;
}

static void parse_method_attributes(Parser *parser, MethodInfo *method) {
    for (AttributeWalk walk = attributes_begin(parser, IN_METHOD); attributes_next(parser, &walk);) {
        switch (walk.kind) {
        case ATTRIBUTE_CODE: method->code = parse_code(parser); break;
        case ATTRIBUTE_EXCEPTIONS: method->exceptions = parser_class_list(parser, "a thrown exception"); break;
        case ATTRIBUTE_SIGNATURE: method->signature = parser_index(parser, CONSTANT_UTF8, "a signature"); break;
        case ATTRIBUTE_METHOD_PARAMETERS: method->parameters = parse_method_parameters(parser); break;
        case ATTRIBUTE_ANNOTATIONS: method->annotations = attributes_take_body(parser); break;
        case ATTRIBUTE_PARAMETER_ANNOTATIONS: method->parameter_annotations = attributes_take_body(parser); break;
        case ATTRIBUTE_TYPE_ANNOTATIONS: method->type_annotations = attributes_take_body(parser); break;
        case ATTRIBUTE_ANNOTATION_DEFAULT: method->annotation_default = attributes_take_body(parser); break;
        case ATTRIBUTE_SYNTHETIC: method->flags |= ACC_SYNTHETIC; break;
        case ATTRIBUTE_DEPRECATED: break;
        default: attributes_take_body(parser);
        }
    }
}

static void check_arguments(Parser *parser, const MethodInfo *method, uint16_t descriptor) {
    uint32_t slots = parser->checked_texts[descriptor].parameter_slots + !(method->flags & ACC_STATIC);
    if (slots > MOST_ARGUMENT_SLOTS) parser_refuse(parser, "Too many arguments in method %s", method->name);
    if (method->code && slots > method->code->max_locals)
        parser_refuse(parser, "Arguments can't fit into locals of method %s", method->name);
}

static void parse_method(Parser *parser, MethodInfo *method) {
    uint16_t flags = parser_u2(parser);
    uint16_t name = parser_index(parser, CONSTANT_UTF8, "a method's name");
    uint16_t descriptor = parser_index(parser, CONSTANT_UTF8, "a method's descriptor");
    syntax_check_method(parser, name, descriptor);
    method->name = constant_utf8(parser->file, name);
    method->descriptor = constant_utf8(parser->file, descriptor);
    method->flags = flags_of_method(parser, flags, method->name);
    parse_method_attributes(parser, method);

    bool needs_code = !(method->flags & (ACC_NATIVE | ACC_ABSTRACT));
    if (needs_code && !method->code) parser_refuse(parser, "Absent Code attribute in method %s", method->name);
    if (!needs_code && method->code)
        parser_refuse(parser, "Code attribute in native or abstract method %s", method->name);
    if (!parser->options->trusted) check_arguments(parser, method, descriptor);
}

void parse_methods(Parser *parser) {
    uint16_t count = parser->file->method_count = parser_count(parser, SMALLEST_MEMBER);
    MethodInfo *methods = ARENA_NEW(parser->arena, MethodInfo, count);
    parser->file->methods = methods;
    for (unsigned i = 0; i < count; i++) parse_method(parser, &methods[i]);
    if (parser->options->trusted) return;
    parser->keys.count = 0;
    for (unsigned i = 0; i < count; i++) VECTOR_PUSH(&parser->keys, member_key(methods[i].name, methods[i].descriptor));
    check_distinct(parser, "method");
}
