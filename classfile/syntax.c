// The grammar of names (JVMS 4.2), descriptors (4.3) and modified UTF-8 (4.4.7).
#include "classfile/descriptor.h"
#include "classfile/parser.h"

bool syntax_is_modified_utf8(const uint8_t *bytes, size_t length, bool allow_overlong) {
    for (size_t i = 0; i < length;) {
        uint8_t lead = bytes[i++];
        if (LIKELY(lead > 0 && lead < 0x80)) continue;
        if (lead < 0xC0 || lead >= 0xF0) return false;
        bool is_pair = lead < 0xE0;
        unsigned character = lead & (is_pair ? 0x1F : 0x0F);
        for (int trailing = is_pair ? 1 : 2; trailing > 0; trailing--, i++) {
            if (i == length || (bytes[i] & 0xC0) != 0x80) return false;
            character = character << 6 | (bytes[i] & 0x3F);
        }
        // The zero character is the one that must be written long, so that no string has a zero byte.
        bool is_shortest = is_pair ? character == 0 || character >= 0x80 : character >= 0x800;
        if (!is_shortest && !allow_overlong) return false;
    }
    return true;
}

typedef struct {
    const uint8_t *at, *end;
    bool identifiers_only; // Before Java 5, a name had to be an identifier of the Java language.
} Scanner;

static bool scanner_accept(Scanner *scanner, char expected) {
    if (scanner->at == scanner->end || *scanner->at != expected) return false;
    scanner->at++;
    return true;
}

// Everything beyond ASCII passes for a letter, which spares the parser Unicode's tables.
static bool is_identifier_byte(uint8_t c, bool is_first) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c >= 0x80 ||
           (!is_first && c >= '0' && c <= '9');
}

static bool is_name_byte(uint8_t c, Syntax syntax) {
    return c != '.' && c != ';' && c != '[' && c != '/' && (syntax != SYNTAX_METHOD_NAME || (c != '<' && c != '>'));
}

static bool scan_unqualified_name(Scanner *scanner, Syntax syntax, bool is_first) {
    const uint8_t *start = scanner->at, *at = start;
    while (at < scanner->end &&
           (scanner->identifiers_only ? is_identifier_byte(*at, is_first && at == start) : is_name_byte(*at, syntax)))
        at++;
    scanner->at = at;
    return at > start;
}

static bool scan_binary_name(Scanner *scanner) {
    if (!scan_unqualified_name(scanner, SYNTAX_CLASS_NAME, true)) return false;
    while (scanner_accept(scanner, '/')) {
        if (!scan_unqualified_name(scanner, SYNTAX_CLASS_NAME, false)) return false;
    }
    return true;
}

// Returns the slots that a value of the type takes, or 0 if there is no legal type.
static unsigned scan_field_type(Scanner *scanner) {
    unsigned dimensions = 0;
    while (scanner_accept(scanner, '[')) dimensions++;
    if (dimensions > MOST_DIMENSIONS || scanner->at == scanner->end) return 0;
    switch (*scanner->at++) {
    case 'Z':
    case 'B':
    case 'C':
    case 'S':
    case 'I':
    case 'F': return 1;
    case 'J':
    case 'D': return dimensions > 0 ? 1 : 2;
    case 'L': return scan_binary_name(scanner) && scanner_accept(scanner, ';');
    default: return 0;
    }
}

static bool scan_class_name(Scanner *scanner) {
    if (scanner->at < scanner->end && *scanner->at == '[') return scan_field_type(scanner) > 0;
    return scan_binary_name(scanner);
}

static bool scan_method_descriptor(Scanner *scanner, uint32_t *parameter_slots) {
    if (!scanner_accept(scanner, '(')) return false;
    while (!scanner_accept(scanner, ')')) {
        unsigned slots = scan_field_type(scanner);
        if (slots == 0) return false;
        *parameter_slots += slots;
    }
    return scanner_accept(scanner, 'V') || scan_field_type(scanner) > 0;
}

bool classfile_is_class_name(const char *name) {
    size_t length = strlen(name);
    Scanner scanner = {.at = (const uint8_t *)name, .end = (const uint8_t *)name + length};
    return length <= UINT16_MAX && scan_class_name(&scanner) && scanner.at == scanner.end;
}

static bool has_syntax(Parser *parser, uint16_t index, Syntax syntax) {
    const ClassFile *file = parser->file;
    const uint8_t *text = constant_bytes(file, index);
    Scanner scanner = {text, text + file->constants[index].first, !parser_since(parser, JAVA_5)};
    if (syntax == SYNTAX_METHOD_NAME && constant_initial(file, index) == '<')
        return constant_spells(file, index, "<init>") || constant_spells(file, index, "<clinit>");
    bool matches = false;
    switch (syntax) {
    case SYNTAX_CLASS_NAME: matches = scan_class_name(&scanner); break;
    case SYNTAX_FIELD_NAME:
    case SYNTAX_METHOD_NAME: matches = scan_unqualified_name(&scanner, syntax, true); break;
    case SYNTAX_FIELD_DESCRIPTOR: matches = scan_field_type(&scanner) > 0; break;
    case SYNTAX_METHOD_DESCRIPTOR:
        matches = scan_method_descriptor(&scanner, &parser->checked_texts[index].parameter_slots);
        break;
    }
    return matches && scanner.at == scanner.end;
}

void syntax_check(Parser *parser, uint16_t index, Syntax syntax) {
    static const char *const titles[] = {
        [SYNTAX_CLASS_NAME] = "class name",
        [SYNTAX_FIELD_NAME] = "field name",
        [SYNTAX_METHOD_NAME] = "method name",
        [SYNTAX_FIELD_DESCRIPTOR] = "field descriptor",
        [SYNTAX_METHOD_DESCRIPTOR] = "method descriptor",
    };
    if (parser->options->trusted || (parser->checked_texts[index].legal_as & 1U << syntax)) return;
    if (!has_syntax(parser, index, syntax))
        parser_refuse(parser, "Illegal %s \"%s\"", titles[syntax], constant_utf8(parser->file, index));
    parser->checked_texts[index].legal_as |= 1U << syntax;
}

void syntax_check_method(Parser *parser, uint16_t name, uint16_t descriptor) {
    if (parser->options->trusted) return;
    syntax_check(parser, name, SYNTAX_METHOD_NAME);
    syntax_check(parser, descriptor, SYNTAX_METHOD_DESCRIPTOR);
    const ClassFile *file = parser->file;
    if (constant_initial(file, name) != '<') return;
    bool returns_void = constant_bytes(file, descriptor)[file->constants[descriptor].first - 1] == 'V';
    bool takes_nothing = parser_since(parser, JAVA_7) && constant_spells(file, name, "<clinit>");
    if (!returns_void || (takes_nothing && !constant_spells(file, descriptor, "()V")))
        parser_refuse(parser, "Method %s has illegal descriptor \"%s\"", constant_utf8(file, name),
                      constant_utf8(file, descriptor));
}
