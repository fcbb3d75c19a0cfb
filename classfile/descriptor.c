// Names and descriptors spelt as a Java programmer writes them, for messages.
#include "classfile/descriptor.h"

typedef VECTOR(char) Letters;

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

static void spell(Letters *letters, const char *text) {
    while (*text) VECTOR_PUSH(letters, *text++);
}

static void spell_name(Letters *letters, const char *name, char terminator) {
    for (; *name && *name != terminator; name++) VECTOR_PUSH(letters, (char)(*name == '/' ? '.' : *name));
}

static void spell_type(Letters *letters, const char *at) {
    size_t dimensions = strspn(at, "[");
    const char *keyword = type_keyword(at[dimensions]);
    if (keyword)
        spell(letters, keyword);
    else
        spell_name(letters, at + dimensions + 1, ';');
    for (; dimensions > 0; dimensions--) spell(letters, "[]");
}

static char *finish(Letters *letters) {
    VECTOR_PUSH(letters, '\0');
    return letters->items;
}

char *name_with_dots(const char *name) {
    Letters letters = {0};
    spell_name(&letters, name, '\0');
    return finish(&letters);
}

char *descriptor_to_java(const char *at) {
    Letters letters = {0};
    spell_type(&letters, at);
    return finish(&letters);
}

char *descriptor_method_to_java(const char *class_name, const char *name, const char *descriptor) {
    Letters letters = {0};
    spell_type(&letters, descriptor_result(descriptor));
    spell(&letters, " ");
    if (class_name) {
        spell_name(&letters, class_name, '\0');
        spell(&letters, ".");
    }
    spell(&letters, name);
    spell(&letters, "(");
    FOR_EACH_PARAMETER(at, descriptor) {
        if (at > descriptor + 1) spell(&letters, ", ");
        spell_type(&letters, at);
    }
    spell(&letters, ")");
    return finish(&letters);
}
