// The attributes that gari knows, and the checks that all of them share: place, version, number and length.
#include "classfile/attributes.h"

enum {
    IN_ANY_CODE = IN_CODE | IN_TRUSTED_CODE,
    IN_DECLARATION = IN_CLASS | IN_INSTANCE_FIELD | IN_STATIC_FIELD | IN_METHOD,
    IN_ANNOTATED = IN_DECLARATION | IN_RECORD_COMPONENT,
    ANY_VERSION = CLASSFILE_OLDEST_VERSION,
};

typedef enum { ONCE, REPEATS } Multiplicity;

typedef struct {
    const char *name;
    uint8_t name_length, places, since, multiplicity;
} AttributeRule;

#define RULE(name, places, since, multiplicity) \
    { name, sizeof(name) - 1, places, since, multiplicity }

static const AttributeRule rules[ATTRIBUTE_KIND_COUNT] = {
    [ATTRIBUTE_CODE] = RULE("Code", IN_METHOD, ANY_VERSION, ONCE),
    [ATTRIBUTE_LINE_NUMBERS] = RULE("LineNumberTable", IN_CODE, ANY_VERSION, REPEATS),
    [ATTRIBUTE_LOCAL_VARIABLES] = RULE("LocalVariableTable", IN_CODE, ANY_VERSION, REPEATS),
    [ATTRIBUTE_STACK_MAP] = RULE("StackMapTable", IN_ANY_CODE, JAVA_6, ONCE),
    [ATTRIBUTE_LOCAL_VARIABLE_TYPES] = RULE("LocalVariableTypeTable", IN_CODE, JAVA_5, REPEATS),
    [ATTRIBUTE_SIGNATURE] = RULE("Signature", IN_ANNOTATED, JAVA_5, ONCE),
    [ATTRIBUTE_ANNOTATIONS] = RULE("RuntimeVisibleAnnotations", IN_ANNOTATED, JAVA_5, ONCE),
    [ATTRIBUTE_CONSTANT_VALUE] = RULE("ConstantValue", IN_STATIC_FIELD, ANY_VERSION, ONCE),
    [ATTRIBUTE_EXCEPTIONS] = RULE("Exceptions", IN_METHOD, ANY_VERSION, REPEATS),
    [ATTRIBUTE_METHOD_PARAMETERS] = RULE("MethodParameters", IN_METHOD, ANY_VERSION, ONCE),
    [ATTRIBUTE_SOURCE_FILE] = RULE("SourceFile", IN_CLASS, ANY_VERSION, ONCE),
    [ATTRIBUTE_INNER_CLASSES] = RULE("InnerClasses", IN_CLASS, ANY_VERSION, ONCE),
    [ATTRIBUTE_NEST_HOST] = RULE("NestHost", IN_CLASS, JAVA_11, ONCE),
    [ATTRIBUTE_NEST_MEMBERS] = RULE("NestMembers", IN_CLASS, JAVA_11, ONCE),
    [ATTRIBUTE_BOOTSTRAP_METHODS] = RULE("BootstrapMethods", IN_CLASS, JAVA_7, ONCE),
    [ATTRIBUTE_ENCLOSING_METHOD] = RULE("EnclosingMethod", IN_CLASS, JAVA_5, ONCE),
    [ATTRIBUTE_DEPRECATED] = RULE("Deprecated", IN_DECLARATION, ANY_VERSION, REPEATS),
    [ATTRIBUTE_SYNTHETIC] = RULE("Synthetic", IN_DECLARATION, ANY_VERSION, REPEATS),
    [ATTRIBUTE_RECORD] = RULE("Record", IN_CLASS, JAVA_16, ONCE),
    [ATTRIBUTE_PERMITTED_SUBCLASSES] = RULE("PermittedSubclasses", IN_CLASS, JAVA_17, ONCE),
    [ATTRIBUTE_ANNOTATION_DEFAULT] = RULE("AnnotationDefault", IN_METHOD, JAVA_5, ONCE),
    [ATTRIBUTE_PARAMETER_ANNOTATIONS] = RULE("RuntimeVisibleParameterAnnotations", IN_METHOD, JAVA_5, ONCE),
    [ATTRIBUTE_TYPE_ANNOTATIONS] = RULE("RuntimeVisibleTypeAnnotations", IN_ANNOTATED, JAVA_5, ONCE),
    [ATTRIBUTE_INVISIBLE_ANNOTATIONS] = RULE("RuntimeInvisibleAnnotations", IN_ANNOTATED, JAVA_5, ONCE),
    [ATTRIBUTE_INVISIBLE_PARAMETER_ANNOTATIONS] = RULE("RuntimeInvisibleParameterAnnotations", IN_METHOD, JAVA_5, ONCE),
    [ATTRIBUTE_INVISIBLE_TYPE_ANNOTATIONS] = RULE("RuntimeInvisibleTypeAnnotations", IN_ANNOTATED, JAVA_5, ONCE),
    [ATTRIBUTE_SOURCE_DEBUG_EXTENSION] = RULE("SourceDebugExtension", IN_CLASS, ANY_VERSION, ONCE),
};

static_assert(ATTRIBUTE_KIND_COUNT <= 32, "AttributeWalk.seen has a bit for each kind");

const char *attribute_name(AttributeKind kind) { return rules[kind].name; }

static AttributeKind recognise(const Parser *parser, uint16_t name, AttributePlace place) {
    size_t length = parser->file->constants[name].first;
    for (AttributeKind kind = ATTRIBUTE_CODE; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const AttributeRule *rule = &rules[kind];
        if (rule->name_length == length && memcmp(rule->name, constant_bytes(parser->file, name), length) == 0)
            return (rule->places & place) && parser_since(parser, rule->since) ? kind : ATTRIBUTE_NONE;
    }
    return ATTRIBUTE_NONE;
}

AttributeWalk attributes_begin(Parser *parser, AttributePlace place) {
    uint16_t count = parser_u2(parser);
    return (AttributeWalk){
        .place = place, .remaining = count, .outer_end = parser->reader.end, .outer_attribute = parser->attribute};
}

static void leave_body(Parser *parser, const AttributeWalk *walk) {
    if (reader_remaining(&parser->reader) > 0) parser_refuse_length(parser);
    parser->reader.end = walk->outer_end;
    parser->attribute = walk->outer_attribute;
}

bool attributes_next(Parser *parser, AttributeWalk *walk) {
    if (walk->kind != ATTRIBUTE_NONE) leave_body(parser, walk);
    while (walk->remaining > 0) {
        walk->remaining--;
        uint16_t name = parser_index(parser, CONSTANT_UTF8, "an attribute's name");
        uint32_t length = parser_u4(parser);
        const uint8_t *body = parser_take(parser, length);
        walk->kind = recognise(parser, name, walk->place);
        if (walk->kind == ATTRIBUTE_NONE) continue;

        const AttributeRule *rule = &rules[walk->kind];
        if (rule->multiplicity == ONCE && (walk->seen & 1U << walk->kind))
            parser_refuse(parser, "Multiple %s attributes", rule->name);
        walk->seen |= 1U << walk->kind;
        parser->reader = (Reader){.at = body, .end = body + length};
        parser->attribute = rule->name;
        return true;
    }
    return false;
}

Attribute attributes_take_body(Parser *parser) {
    size_t length = reader_remaining(&parser->reader);
    return (Attribute){parser_take(parser, length), (uint32_t)length};
}
