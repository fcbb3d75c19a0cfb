// The outline of a class file (JVMS 4.1): its version, its place among classes, and the order of its parts.
#include "classfile/parser.h"

#define PREVIEW_MINOR_VERSION 0xFFFF
#define VERSION_ERROR "java/lang/UnsupportedClassVersionError"

// Java 5 has major version 49, and each release since adds one.
static unsigned java_release(unsigned major_version) { return major_version - JAVA_5 + 5; }

static void check_version(Parser *parser) {
    const char *name = parser_class_name(parser);
    unsigned major = parser->file->major_version, minor = parser->file->minor_version;
    unsigned newest = MIN(parser->options->newest_version, CLASSFILE_NEWEST_VERSION);
    if (major < CLASSFILE_OLDEST_VERSION)
        parser_throw(parser, VERSION_ERROR, "%s has class file version %u.%u, but the oldest version is %d.0", name,
                     major, minor, CLASSFILE_OLDEST_VERSION);
    if (major > newest)
        parser_throw(parser, VERSION_ERROR,
                     "%s was compiled for Java %u (class file version %u.%u), but gari on JDK %u reads class file "
                     "versions up to %u.0",
                     name, java_release(major), major, minor, java_release(newest), newest);
    if (major < JAVA_12 || minor == 0) return;
    if (minor != PREVIEW_MINOR_VERSION)
        parser_throw(parser, VERSION_ERROR, "%s has class file version %u.%u, whose minor version must be 0 or %d",
                     name, major, minor, PREVIEW_MINOR_VERSION);
    if (major != newest)
        parser_throw(parser, VERSION_ERROR,
                     "%s uses the preview features of Java %u (class file version %u.%u), but gari on JDK %u has only "
                     "those of version %u.%u",
                     name, java_release(major), major, minor, java_release(newest), newest, minor);
    if (!parser->options->preview_enabled)
        parser_throw(parser, VERSION_ERROR,
                     "Preview features are not enabled for %s (class file version %u.%u); run with --enable-preview",
                     name, major, minor);
}

static void parse_header(Parser *parser) {
    uint32_t magic = parser_u4(parser);
    if (magic != CLASSFILE_MAGIC) parser_refuse(parser, "Incompatible magic value %u", magic);
    parser->file->minor_version = parser_u2(parser);
    parser->file->major_version = parser_u2(parser);
    check_version(parser);
}

static void parse_identity(Parser *parser) {
    ClassFile *file = parser->file;
    uint16_t flags = parser_u2(parser);
    file->this_class = parser_index(parser, CONSTANT_CLASS, "this class");
    file->name = constant_text(file, file->this_class);
    file->flags = flags_of_class(parser, flags);
    // This complaint waits for the flags, so that a real module descriptor is refused for being one.
    if (parser->module_tag) parser_refuse(parser, "Unknown constant tag %u", parser->module_tag);
    if (file->name[0] == '[') parser_refuse(parser, "Bad class name \"%s\"", file->name);
}

static void parse_superclass(Parser *parser) {
    ClassFile *file = parser->file;
    file->super_class = parser_index_or_zero(parser, CONSTANT_CLASS, "the superclass");
    if (file->super_class == 0) {
        if (file->name != SYMBOL("java/lang/Object")) parser_refuse(parser, "Invalid superclass index 0");
        return;
    }
    if (constant_is_array_class(file, file->super_class)) parser_refuse(parser, "Bad superclass name");
    if ((file->flags & ACC_INTERFACE) &&
        !constant_spells(file, file->constants[file->super_class].first, "java/lang/Object"))
        parser_refuse(parser, "Interfaces must have java.lang.Object as superclass");
}

static void parse_interfaces(Parser *parser) {
    ClassFile *file = parser->file;
    file->interfaces = parser_class_list(parser, "an interface");
    if (parser->options->trusted) return;
    if (file->super_class == 0 && file->interfaces.count > 0)
        parser_refuse(parser, "java.lang.Object cannot implement an interface");
    parser->keys.count = 0;
    for (unsigned i = 0; i < file->interfaces.count; i++) {
        Symbol name = constant_text(file, file->interfaces.items[i]);
        if (name[0] == '[') parser_refuse(parser, "Bad interface name \"%s\"", name);
        VECTOR_PUSH(&parser->keys, (ItemKey){.low = (uintptr_t)name});
    }
    if (item_keys_repeat(&parser->keys)) parser_refuse(parser, "Duplicate interface name");
}

// This frame holds nothing that changes, since a longjmp would leave such variables undefined.
static NOINLINE bool parse_file(Parser *parser) {
    if (setjmp(*parser->escape)) return false;
    parse_header(parser);
    parse_constant_pool(parser);
    parse_identity(parser);
    parse_superclass(parser);
    parse_interfaces(parser);
    parse_fields(parser);
    parse_methods(parser);
    parse_class_attributes(parser);
    if (reader_remaining(&parser->reader) > 0)
        parser_throw(parser, "java/lang/ClassFormatError", "Extra bytes at the end of class file %s",
                     parser_class_name(parser));
    return true;
}

ClassFile *classfile_parse(Arena *arena, const uint8_t *bytes, size_t length, const ParseOptions *options,
                           ClassError *error) {
    jmp_buf escape;
    Parser parser = {
        .reader = {.at = bytes, .end = bytes ? bytes + length : NULL},
        .arena = arena,
        .file = ARENA_NEW(arena, ClassFile, 1),
        .options = options,
        .error = error,
        .escape = &escape,
    };
    parser.file->bytes = bytes;
    parser.file->length = length;
    bool parsed = parse_file(&parser);
    free(parser.checked_texts);
    free(parser.keys.items);
    free(parser.local_type_keys.items);
    if (!parsed) classfile_release_symbols(parser.file);
    return parsed ? parser.file : NULL;
}
