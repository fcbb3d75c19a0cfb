// Walking a table of attributes (JVMS 4.7). An attribute counts only in its proper place, and from the version that
// introduced it. Any other is skipped, which is how the format grows without breaking older virtual machines.
#pragma once

#include "classfile/parser.h"

// The most frequent come first, since names are tried in this order.
typedef enum {
    ATTRIBUTE_NONE,
    ATTRIBUTE_CODE,
    ATTRIBUTE_LINE_NUMBERS,
    ATTRIBUTE_LOCAL_VARIABLES,
    ATTRIBUTE_STACK_MAP,
    ATTRIBUTE_LOCAL_VARIABLE_TYPES,
    ATTRIBUTE_SIGNATURE,
    ATTRIBUTE_ANNOTATIONS,
    ATTRIBUTE_CONSTANT_VALUE,
    ATTRIBUTE_EXCEPTIONS,
    ATTRIBUTE_METHOD_PARAMETERS,
    ATTRIBUTE_SOURCE_FILE,
    ATTRIBUTE_INNER_CLASSES,
    ATTRIBUTE_NEST_HOST,
    ATTRIBUTE_NEST_MEMBERS,
    ATTRIBUTE_BOOTSTRAP_METHODS,
    ATTRIBUTE_ENCLOSING_METHOD,
    ATTRIBUTE_DEPRECATED,
    ATTRIBUTE_SYNTHETIC,
    ATTRIBUTE_RECORD,
    ATTRIBUTE_PERMITTED_SUBCLASSES,
    ATTRIBUTE_ANNOTATION_DEFAULT,
    ATTRIBUTE_PARAMETER_ANNOTATIONS,
    ATTRIBUTE_TYPE_ANNOTATIONS,
    ATTRIBUTE_INVISIBLE_ANNOTATIONS,
    ATTRIBUTE_INVISIBLE_PARAMETER_ANNOTATIONS,
    ATTRIBUTE_INVISIBLE_TYPE_ANNOTATIONS,
    ATTRIBUTE_SOURCE_DEBUG_EXTENSION,
    ATTRIBUTE_KIND_COUNT,
} AttributeKind;

typedef enum {
    IN_CLASS = 1,
    IN_INSTANCE_FIELD = 2,
    IN_STATIC_FIELD = 4,
    IN_METHOD = 8,
    IN_CODE = 16,
    IN_TRUSTED_CODE = 32,
    IN_RECORD_COMPONENT = 64,
} AttributePlace;

typedef struct {
    AttributePlace place;
    AttributeKind kind; // That of the attribute being read.
    uint16_t remaining;
    uint32_t seen; // A bit for each kind.
    // What the parser was reading around the table.
    const uint8_t *outer_end;
    const char *outer_attribute;
} AttributeWalk;

// The bytes of one entry in a debug table.
enum { LINE_NUMBER_SIZE = 4, LOCAL_VARIABLE_SIZE = 10 };

// Starts at the table's count.
AttributeWalk attributes_begin(Parser *parser, AttributePlace place);

// Confines the parser to the next attribute's body, all of which the caller must read. False at the table's end.
bool attributes_next(Parser *parser, AttributeWalk *walk);

// Takes the rest of the body unread.
Attribute attributes_take_body(Parser *parser);

const char *attribute_name(AttributeKind kind);
