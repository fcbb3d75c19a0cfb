// What the parts of the class file parser share. The rest of gari uses classfile.h.
//
// The parser reads the file once, from front to back. Its first complaint ends the parse with a longjmp, which loses
// nothing: results live in the caller's arena, and working memory belongs to the Parser.
//
// There are two sorts of check. Those of structure (lengths, indices, kinds of constant) keep readers inside the
// file, and always apply. Those of meaning (names, descriptors, flags, duplicates) are skipped for a trusted file.
// Where HotSpot is more lenient than the specification, so is gari, because such files are in circulation.
#pragma once

#include <setjmp.h>

#include "classfile/reader.h"

// Whatever identifies an item among its fellows. Sorting keys finds duplicates without comparing every pair.
typedef struct {
    uint64_t high, low;
} ItemKey;
typedef VECTOR(ItemKey) ItemKeys;

// What is known of one UTF8 constant. Thousands of entries may share a long one, which must be scanned only once.
typedef struct {
    uint8_t legal_as; // A bit for each Syntax that it has passed.
    uint32_t parameter_slots;
} CheckedText;

typedef struct {
    Reader reader;         // Narrowed to an attribute's body while that is read.
    const char *attribute; // That attribute's name, or NULL.
    Arena *arena;
    ClassFile *file;
    const ParseOptions *options;
    uint32_t bootstraps_needed; // One more than the highest bootstrap index in the constant pool.
    uint8_t module_tag;         // The tag of some constant that only a module descriptor may have, or 0.

    CheckedText *checked_texts; // One for each constant.
    ItemKeys keys, local_type_keys;

    ClassError *error;
    jmp_buf *escape;
} Parser;

// ---- Complaining and reading (reading.c) ----

const char *parser_class_name(const Parser *parser);
_Noreturn void parser_throw(Parser *parser, const char *error, const char *format, ...) PRINTF_LIKE(3);

// Throws a ClassFormatError whose message goes on to name the class.
_Noreturn void parser_refuse(Parser *parser, const char *format, ...) PRINTF_LIKE(2);

// Complains that the file, or the attribute being read, has the wrong length for its contents.
_Noreturn void parser_refuse_length(Parser *parser);
_Noreturn void parser_refuse_index(Parser *parser, uint16_t index, const char *role);

static inline bool parser_since(const Parser *parser, int version) { return parser->file->major_version >= version; }

static inline const uint8_t *parser_take(Parser *parser, size_t length) {
    const uint8_t *bytes = reader_take(&parser->reader, length);
    if (UNLIKELY(!bytes)) parser_refuse_length(parser);
    return bytes;
}

static inline uint8_t parser_u1(Parser *parser) { return *parser_take(parser, 1); }
static inline uint16_t parser_u2(Parser *parser) { return big_endian_u2(parser_take(parser, 2)); }
static inline uint32_t parser_u4(Parser *parser) { return big_endian_u4(parser_take(parser, 4)); }

// Reads a table's count. The table must fit in what is left, so a false count never allocates memory.
static inline uint16_t parser_count(Parser *parser, size_t smallest_item) {
    uint16_t count = parser_u2(parser);
    if (UNLIKELY(count * smallest_item > reader_remaining(&parser->reader))) parser_refuse_length(parser);
    return count;
}

// Returns `index` if it leads to a constant of that kind. `role` says what the index is for.
static inline uint16_t parser_expect(Parser *parser, uint16_t index, ConstantTag tag, const char *role) {
    if (UNLIKELY(constant_tag(parser->file, index) != tag)) parser_refuse_index(parser, index, role);
    return index;
}

static inline uint16_t parser_index(Parser *parser, ConstantTag tag, const char *role) {
    return parser_expect(parser, parser_u2(parser), tag, role);
}

static inline uint16_t parser_index_or_zero(Parser *parser, ConstantTag tag, const char *role) {
    uint16_t index = parser_u2(parser);
    return index ? parser_expect(parser, index, tag, role) : 0;
}

// Reads a count and that many indices of CONSTANT_Class.
IndexList parser_class_list(Parser *parser, const char *role);

// Sorts the keys, and tells whether two are equal.
bool item_keys_repeat(ItemKeys *keys);
bool item_keys_include(const ItemKeys *sorted_keys, ItemKey key);

// ---- Names and descriptors (syntax.c) ----

typedef enum {
    SYNTAX_CLASS_NAME,
    SYNTAX_FIELD_NAME,
    SYNTAX_METHOD_NAME,
    SYNTAX_FIELD_DESCRIPTOR,
    SYNTAX_METHOD_DESCRIPTOR,
} Syntax;

// Refuses an untrusted file unless the UTF8 constant at `index` has that syntax.
void syntax_check(Parser *parser, uint16_t index, Syntax syntax);

// Checks a method's name and descriptor, each alone and as a pair.
void syntax_check_method(Parser *parser, uint16_t name, uint16_t descriptor);

bool syntax_is_modified_utf8(const uint8_t *bytes, size_t length, bool allow_overlong);

// The first byte of a UTF8 constant, or 0 if it is empty.
static inline uint8_t constant_initial(const ClassFile *file, uint16_t index) {
    return file->constants[index].first > 0 ? *constant_bytes(file, index) : 0;
}

static inline bool constant_is_array_class(const ClassFile *file, uint16_t index) {
    return constant_initial(file, file->constants[index].first) == '[';
}

// Compares a UTF8 constant without interning it.
static inline bool constant_spells(const ClassFile *file, uint16_t index, const char *text) {
    size_t length = strlen(text);
    return file->constants[index].first == length && memcmp(constant_bytes(file, index), text, length) == 0;
}

// ---- Access flags (flags.c). Each takes the file's flags, checks them, and returns the VM's. ----

uint16_t flags_of_class(Parser *parser, uint16_t flags);
uint16_t flags_of_inner_class(Parser *parser, uint16_t flags);
uint16_t flags_of_field(Parser *parser, uint16_t flags, Symbol name);
uint16_t flags_of_method(Parser *parser, uint16_t flags, Symbol name);

// ---- The parts of a file ----

void parse_constant_pool(Parser *parser);
void parse_fields(Parser *parser);
void parse_methods(Parser *parser);
const MethodCode *parse_code(Parser *parser);
void parse_record_components(Parser *parser);
void parse_inner_classes(Parser *parser);
void parse_class_attributes(Parser *parser);
