// The constant pool (JVMS 4.4). An entry may point to a later one, so the pool takes three passes: read the entries,
// check that each points to the right kinds, and then check the text that they lead to.
#include "classfile/parser.h"

Symbol constant_utf8(const ClassFile *file, uint32_t index) {
    Constant *constant = &file->constants[index];
    Symbol symbol = LOAD_ACQUIRE(&constant->symbol);
    if (symbol) return symbol;
    Symbol own = symbol_intern_kept((const char *)constant_bytes(file, index), constant->first);
    // Threads that race here have the same symbol, and the file holds it once.
    if (!COMPARE_AND_SWAP(&constant->symbol, &symbol, own)) symbol_release(own);
    return own;
}

char *constant_copy_text(const ClassFile *file, uint32_t index) {
    uint16_t text = file->constants[index].first;
    size_t length = file->constants[text].first;
    char *copy = reallocate(NULL, length + 1, 1);
    copy[length] = '\0';
    return memcpy(copy, constant_bytes(file, text), length);
}

void classfile_release_symbols(const ClassFile *file) {
    for (size_t i = 0; file->constants && i < file->constant_count; i++)
        if (file->constants[i].tag == CONSTANT_UTF8) symbol_release(file->constants[i].symbol);
}

NameAndType constant_name_and_type(const ClassFile *file, uint32_t index) {
    const Constant *constant = &file->constants[index];
    if (constant->tag != CONSTANT_NAME_AND_TYPE) constant = &file->constants[constant->second];
    return (NameAndType){constant_utf8(file, constant->first), constant_utf8(file, constant->second)};
}

// ---- Reading ----

static void require_version(Parser *parser, uint8_t tag, int version) {
    if (!parser_since(parser, version))
        parser_refuse(parser, "Version %u does not support constant tag %u", parser->file->major_version, tag);
}

static void read_utf8(Parser *parser, Constant *constant) {
    constant->first = parser_u2(parser);
    const uint8_t *text = parser_take(parser, constant->first);
    constant->offset = (uint32_t)(text - parser->file->bytes);
    if (!parser->options->trusted && !syntax_is_modified_utf8(text, constant->first, !parser_since(parser, JAVA_1_4)))
        parser_refuse(parser, "Illegal UTF8 string in constant pool");
}

static void read_two_items(Parser *parser, Constant *constant) {
    const uint8_t *bytes = parser_take(parser, 4);
    constant->first = big_endian_u2(bytes);
    constant->second = big_endian_u2(bytes + 2);
}

// Returns how many indices the constant takes.
static unsigned read_constant(Parser *parser, Constant *constant) {
    uint8_t tag = constant->tag = parser_u1(parser);
    switch (tag) {
    case CONSTANT_UTF8: read_utf8(parser, constant); return 1;
    case CONSTANT_INTEGER: constant->bits = (uint64_t)(int64_t)(int32_t)parser_u4(parser); return 1;
    case CONSTANT_FLOAT: constant->bits = parser_u4(parser); return 1;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        constant->bits = (uint64_t)parser_u4(parser) << 32;
        constant->bits |= parser_u4(parser);
        return 2;
    case CONSTANT_CLASS:
    case CONSTANT_STRING: constant->first = parser_u2(parser); return 1;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE: read_two_items(parser, constant); return 1;
    case CONSTANT_METHOD_HANDLE:
        require_version(parser, tag, JAVA_7);
        constant->first = parser_u1(parser);
        constant->second = parser_u2(parser);
        return 1;
    case CONSTANT_METHOD_TYPE:
        require_version(parser, tag, JAVA_7);
        constant->first = parser_u2(parser);
        return 1;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        require_version(parser, tag, tag == CONSTANT_DYNAMIC ? JAVA_11 : JAVA_7);
        read_two_items(parser, constant);
        parser->bootstraps_needed = MAX(parser->bootstraps_needed, constant->first + 1U);
        return 1;
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        require_version(parser, tag, JAVA_9);
        constant->first = parser_u2(parser);
        parser->module_tag = tag;
        return 1;
    default: parser_refuse(parser, "Unknown constant tag %u", tag);
    }
}

// ---- Kinds ----

static ConstantTag method_handle_target(Parser *parser, const Constant *handle) {
    switch (handle->first) {
    case REF_GET_FIELD:
    case REF_GET_STATIC:
    case REF_PUT_FIELD:
    case REF_PUT_STATIC: return CONSTANT_FIELDREF;
    case REF_INVOKE_VIRTUAL:
    case REF_NEW_INVOKE_SPECIAL: return CONSTANT_METHODREF;
    case REF_INVOKE_STATIC:
    case REF_INVOKE_SPECIAL:
        // Interfaces have had methods with bodies since Java 8.
        if (parser_since(parser, JAVA_8) && constant_tag(parser->file, handle->second) == CONSTANT_INTERFACE_METHODREF)
            return CONSTANT_INTERFACE_METHODREF;
        return CONSTANT_METHODREF;
    case REF_INVOKE_INTERFACE: return CONSTANT_INTERFACE_METHODREF;
    default: parser_refuse(parser, "Bad method handle kind %u", handle->first);
    }
}

static void check_kinds(Parser *parser, const Constant *constant) {
    switch (constant->tag) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: parser_expect(parser, constant->first, CONSTANT_UTF8, "a constant's text"); break;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        parser_expect(parser, constant->first, CONSTANT_CLASS, "a member's class");
        parser_expect(parser, constant->second, CONSTANT_NAME_AND_TYPE, "a member's name and type");
        break;
    case CONSTANT_NAME_AND_TYPE:
        parser_expect(parser, constant->first, CONSTANT_UTF8, "a name");
        parser_expect(parser, constant->second, CONSTANT_UTF8, "a descriptor");
        break;
    case CONSTANT_METHOD_HANDLE:
        parser_expect(parser, constant->second, method_handle_target(parser, constant), "a method handle's member");
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        parser_expect(parser, constant->second, CONSTANT_NAME_AND_TYPE, "a dynamic entry's name and type");
        break;
    default: break;
    }
}

// ---- Text ----

static void check_as_field(Parser *parser, const Constant *name_and_type) {
    syntax_check(parser, name_and_type->first, SYNTAX_FIELD_NAME);
    syntax_check(parser, name_and_type->second, SYNTAX_FIELD_DESCRIPTOR);
}

static void check_as_method(Parser *parser, const Constant *name_and_type) {
    syntax_check(parser, name_and_type->first, SYNTAX_METHOD_NAME);
    syntax_check(parser, name_and_type->second, SYNTAX_METHOD_DESCRIPTOR);
}

// Only the VM calls a class initializer, and an interface has no constructor.
static void check_methodref(Parser *parser, const Constant *name_and_type, bool of_interface) {
    uint16_t name = name_and_type->first;
    syntax_check_method(parser, name, name_and_type->second);
    if (constant_initial(parser->file, name) == '<' && (of_interface || !constant_spells(parser->file, name, "<init>")))
        parser_refuse(parser, "Bad method name %s in %s method reference", constant_utf8(parser->file, name),
                      of_interface ? "an interface" : "a");
}

static void check_method_handle(Parser *parser, const Constant *handle) {
    if (handle->first < REF_INVOKE_VIRTUAL) return;
    const Constant *pool = parser->file->constants;
    uint16_t name = pool[pool[handle->second].second].first;
    bool fits = handle->first == REF_NEW_INVOKE_SPECIAL ? constant_spells(parser->file, name, "<init>")
                                                        : constant_initial(parser->file, name) != '<';
    if (!fits)
        parser_refuse(parser, "Bad method name %s for a method handle of kind %u", constant_utf8(parser->file, name),
                      handle->first);
}

static void check_text(Parser *parser, const Constant *constant) {
    const Constant *pool = parser->file->constants;
    switch (constant->tag) {
    case CONSTANT_CLASS: syntax_check(parser, constant->first, SYNTAX_CLASS_NAME); break;
    case CONSTANT_METHOD_TYPE: syntax_check(parser, constant->first, SYNTAX_METHOD_DESCRIPTOR); break;
    case CONSTANT_NAME_AND_TYPE:
        if (constant_initial(parser->file, constant->second) == '(')
            check_as_method(parser, constant);
        else
            check_as_field(parser, constant);
        break;
    case CONSTANT_FIELDREF:
    case CONSTANT_DYNAMIC: check_as_field(parser, &pool[constant->second]); break;
    case CONSTANT_METHODREF: check_methodref(parser, &pool[constant->second], false); break;
    case CONSTANT_INTERFACE_METHODREF: check_methodref(parser, &pool[constant->second], true); break;
    case CONSTANT_INVOKE_DYNAMIC: check_as_method(parser, &pool[constant->second]); break;
    case CONSTANT_METHOD_HANDLE: check_method_handle(parser, constant); break;
    default: break;
    }
}

void parse_constant_pool(Parser *parser) {
    enum { SMALLEST_CONSTANT = 3 };
    unsigned count = parser_u2(parser);
    if (count == 0) parser_refuse(parser, "Illegal constant pool size 0");
    if ((size_t)(count - 1) * SMALLEST_CONSTANT > reader_remaining(&parser->reader)) parser_refuse_length(parser);
    Constant *pool = parser->file->constants = ARENA_NEW(parser->arena, Constant, count);
    parser->file->constant_count = (uint16_t)count;

    unsigned index = 1;
    while (index < count) index += read_constant(parser, &pool[index]);
    if (index > count) parser_refuse(parser, "A long or double overhangs the constant pool");
    for (index = 1; index < count; index++) check_kinds(parser, &pool[index]);
    if (parser->options->trusted) return;
    parser->checked_texts = allocate_zeroed(count, sizeof(CheckedText));
    for (index = 1; index < count; index++) check_text(parser, &pool[index]);
}
