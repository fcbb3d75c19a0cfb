// Names and descriptors spelt as a Java programmer writes them, for messages.
#include "classfile/descriptor.h"

typedef VECTOR(char) Spelling;

const char *type_keyword(char type) {
    switch (type) {
    case 'Z': return "boolean";
    case 'B': return "byte";
    case 'C': return "char";
    case 'S': return "short";
    case 'I': return "int";
    case 'J': return "long";
    case 'F': return "float";
    case 'D': return "double";
    case 'V': return "void";
    default: return NULL;
    }
}

static void spell(Spelling *spelling, const char *text) {
    while (*text) VECTOR_PUSH(spelling, *text++);
}

static void spell_name(Spelling *spelling, const char *name, char terminator) {
    for (; *name && *name != terminator; name++) VECTOR_PUSH(spelling, (char)(*name == '/' ? '.' : *name));
}

static void spell_type(Spelling *spelling, const char *at) {
    size_t dimensions = strspn(at, "[");
    const char *keyword = type_keyword(at[dimensions]);
    if (keyword)
        spell(spelling, keyword);
    else
        spell_name(spelling, at + dimensions + 1, ';');
    for (; dimensions > 0; dimensions--) spell(spelling, "[]");
}

static char *finish(Spelling *spelling) {
    VECTOR_PUSH(spelling, '\0');
    return spelling->items;
}

char *name_with_dots(const char *name) {
    Spelling spelling = {0};
    spell_name(&spelling, name, '\0');
    return finish(&spelling);
}

char *descriptor_to_java(const char *at) {
    Spelling spelling = {0};
    spell_type(&spelling, at);
    return finish(&spelling);
}

char *descriptor_method_to_java(const char *class_name, const char *name, const char *descriptor) {
    Spelling spelling = {0};
    spell_type(&spelling, descriptor_result(descriptor));
    spell(&spelling, " ");
    if (class_name) {
        spell_name(&spelling, class_name, '\0');
        spell(&spelling, ".");
    }
    spell(&spelling, name);
    spell(&spelling, "(");
    FOR_EACH_PARAMETER(at, descriptor) {
        if (at > descriptor + 1) spell(&spelling, ", ");
        spell_type(&spelling, at);
    }
    spell(&spelling, ")");
    return finish(&spelling);
}
