// Which access flags go together (JVMS 4.1, 4.5, 4.6). The rules tightened over the years, and a file is held to
// those of its own version. Bits that mean nothing in their place are dropped.
#include "classfile/parser.h"

enum {
    VISIBILITY_FLAGS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_FLAGS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    INNER_CLASS_FLAGS = CLASS_FLAGS | VISIBILITY_FLAGS | ACC_STATIC,
    FIELD_FLAGS = VISIBILITY_FLAGS | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | ACC_SYNTHETIC | ACC_ENUM,
    METHOD_FLAGS = VISIBILITY_FLAGS | ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS |
                   ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT | ACC_SYNTHETIC,
};

static bool has_all(unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; }
static bool has_none(unsigned flags, unsigned unwanted) { return (flags & unwanted) == 0; }
static bool has_two_visibilities(unsigned flags) { return __builtin_popcount(flags & VISIBILITY_FLAGS) > 1; }

static unsigned since_java_5(const Parser *parser, unsigned flags) { return parser_since(parser, JAVA_5) ? flags : 0; }

// Since Java 17 all arithmetic is strict, and the flag has no meaning.
static unsigned strict_flag(const Parser *parser) { return parser_since(parser, JAVA_17) ? 0 : ACC_STRICT; }

static bool is_legal_class(const Parser *parser, unsigned flags) {
    if (has_all(flags, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (flags & ACC_INTERFACE)
        return has_all(flags, ACC_ABSTRACT) && has_none(flags, since_java_5(parser, ACC_SUPER | ACC_ENUM));
    return has_none(flags, since_java_5(parser, ACC_ANNOTATION));
}

static uint16_t check_class(Parser *parser, uint16_t flags) {
    // Old compilers left it unsaid that an interface is abstract.
    if ((flags & ACC_INTERFACE) && !parser_since(parser, JAVA_6)) flags |= ACC_ABSTRACT;
    if (!parser->options->trusted && !is_legal_class(parser, flags))
        parser_refuse(parser, "Illegal class modifiers 0x%X", flags);
    return flags;
}

uint16_t flags_of_class(Parser *parser, uint16_t flags) {
    if ((flags & ACC_MODULE) && parser_since(parser, JAVA_9))
        parser_throw(parser, "java/lang/NoClassDefFoundError",
                     "%s is not a class because access_flag ACC_MODULE is set", parser_class_name(parser));
    return check_class(parser, flags & CLASS_FLAGS);
}

uint16_t flags_of_inner_class(Parser *parser, uint16_t flags) {
    if ((flags & ACC_MODULE) && parser_since(parser, JAVA_9))
        parser_refuse(parser, "Illegal inner class modifiers 0x%X", flags);
    return check_class(parser, flags & INNER_CLASS_FLAGS);
}

static bool is_legal_field(const Parser *parser, unsigned flags) {
    if (has_two_visibilities(flags) || has_all(flags, ACC_FINAL | ACC_VOLATILE)) return false;
    if (!(parser->file->flags & ACC_INTERFACE)) return true;
    return has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
           has_none(flags, ACC_TRANSIENT | since_java_5(parser, ACC_ENUM));
}

uint16_t flags_of_field(Parser *parser, uint16_t flags, Symbol name) {
    flags &= FIELD_FLAGS;
    if (!parser->options->trusted && !is_legal_field(parser, flags))
        parser_refuse(parser, "Field %s has illegal modifiers 0x%X", name, flags);
    return flags;
}

static bool is_legal_interface_method(const Parser *parser, unsigned flags) {
    if (!parser_since(parser, JAVA_8))
        return has_all(flags, ACC_PUBLIC | ACC_ABSTRACT) && has_none(flags, ACC_STATIC | ACC_FINAL | ACC_NATIVE) &&
               has_none(flags, since_java_5(parser, ACC_PRIVATE | ACC_PROTECTED | ACC_SYNCHRONIZED | ACC_STRICT));
    unsigned visibility = flags & VISIBILITY_FLAGS;
    if (visibility != ACC_PUBLIC && visibility != ACC_PRIVATE) return false;
    if (flags & (ACC_NATIVE | ACC_FINAL | ACC_SYNCHRONIZED)) return false;
    return !(flags & ACC_ABSTRACT) || has_none(flags, ACC_PRIVATE | ACC_STATIC | strict_flag(parser));
}

static bool is_legal_method(const Parser *parser, unsigned flags, Symbol name) {
    bool is_constructor = name == SYMBOL("<init>");
    if (parser->file->flags & ACC_INTERFACE) return !is_constructor && is_legal_interface_method(parser, flags);
    if (has_two_visibilities(flags)) return false;
    if (is_constructor)
        return has_none(flags, ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                                   since_java_5(parser, ACC_BRIDGE));
    if (!(flags & ACC_ABSTRACT)) return true;
    return has_none(flags, ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC |
                               since_java_5(parser, ACC_SYNCHRONIZED | strict_flag(parser)));
}

uint16_t flags_of_method(Parser *parser, uint16_t flags, Symbol name) {
    if (name == SYMBOL("<clinit>")) {
        // Only the VM calls a class initialiser, so its other flags say nothing.
        if (!parser_since(parser, JAVA_7)) return ACC_STATIC;
        if (!(flags & ACC_STATIC)) parser_refuse(parser, "Method <clinit> is not static");
        return flags & (ACC_STATIC | strict_flag(parser));
    }
    flags &= METHOD_FLAGS;
    if (!parser->options->trusted && !is_legal_method(parser, flags, name))
        parser_refuse(parser, "Method %s has illegal modifiers 0x%X", name, flags);
    return flags;
}
