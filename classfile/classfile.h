// A class file, parsed and checked (JVMS chapter 4). Knows nothing of the VM or the heap.
#pragma once

#include "support/arena.h"
#include "support/symbol.h"

#define CLASSFILE_MAGIC 0xCAFEBABEU
enum { LONGEST_CODE = 65535 }; // The bytes of one method.
enum { CLASSFILE_OLDEST_VERSION = 45, CLASSFILE_NEWEST_VERSION = 69 };

// The major version that each Java release introduced.
enum {
    JAVA_1_4 = 48,
    JAVA_5 = 49,
    JAVA_6 = 50,
    JAVA_7 = 51,
    JAVA_8 = 52,
    JAVA_9 = 53,
    JAVA_11 = 55,
    JAVA_12 = 56,
    JAVA_16 = 60,
    JAVA_17 = 61,
};

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SUPER = 0x20,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

typedef enum {
    CONSTANT_UNUSABLE = 0, // Entry 0, and the one behind a long or a double.
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELDREF,
    CONSTANT_METHODREF,
    CONSTANT_INTERFACE_METHODREF,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE,
} ConstantTag;

// The kinds of method handle (JVMS 5.4.3.5).
typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef struct {
    uint8_t tag;
    uint16_t first; // The entry's first item. UTF8: the length.
    union {
        uint16_t second; // Its second item.
        uint32_t offset; // UTF8: of the text in the file.
    };
    union {
        uint64_t bits;  // Numbers. An integer is sign-extended, a float zero-extended.
        Symbol symbol;  // UTF8: constant_utf8 interns it on first use.
        void *resolved; // Any other entry: NULL, for the VM to keep what it has resolved the entry to.
    };
} Constant;

// The body of an attribute, inside the file's bytes. `bytes` is NULL if the attribute is absent.
typedef struct {
    const uint8_t *bytes;
    uint32_t length;
} Attribute;

// Constant pool indices. `items` is NULL if the attribute is absent.
typedef struct {
    const uint16_t *items;
    uint16_t count;
} IndexList;

typedef struct {
    uint32_t start, end, handler;
    uint16_t catch_type; // 0 catches everything.
} ExceptionHandler;

typedef struct MethodCode {
    const uint8_t *bytes;
    uint32_t length;
    uint16_t max_stack, max_locals;
    uint32_t handler_count;
    const ExceptionHandler *handlers;
    Attribute stack_map;
    Attribute attributes; // All of the Code attribute's own, from their count on. Debug tables are read on demand.
    // NULL, unless subroutines were inlined: then the offset in the class file's code for each offset in `bytes`.
    const uint16_t *origins;
} MethodCode;

typedef struct {
    uint16_t flags;
    uint16_t constant_value; // 0 if there is none.
    uint16_t signature;      // The index of its generic signature, or 0.
    Symbol name, descriptor;
    Attribute annotations, type_annotations; // The runtime-visible ones.
} FieldInfo;

typedef struct {
    uint16_t flags;
    uint16_t signature;
    Symbol name, descriptor;
    const MethodCode *code; // NULL if it is abstract or native.
    IndexList exceptions;
    Attribute annotations, parameter_annotations, type_annotations, annotation_default, parameters;
} MethodInfo;

typedef struct {
    uint16_t inner_class, outer_class, inner_name, flags;
} InnerClass;

typedef struct {
    uint16_t method_handle;
    IndexList arguments;
} BootstrapMethod;

typedef struct ClassFile {
    const uint8_t *bytes;
    size_t length;
    uint16_t major_version, minor_version;
    uint16_t flags;
    uint16_t this_class, super_class; // Indices; the second is 0 for java.lang.Object.
    Symbol name;
    uint16_t constant_count, field_count, method_count, inner_class_count, bootstrap_count, record_component_count;
    Constant *constants;
    IndexList interfaces;
    const uint32_t *field_starts; // Where each field lies in `bytes`, and then where the last one ends.
    const MethodInfo *methods;

    const InnerClass *inner_classes;
    const BootstrapMethod *bootstrap_methods;
    const FieldInfo *record_components; // NULL unless there is a Record attribute.
    uint16_t source_file, signature, nest_host, enclosing_class, enclosing_method; // Indices, or 0.
    IndexList nest_members, permitted_subclasses;
    Attribute annotations, type_annotations, debug_extension;
    bool has_annotated_fields;
} ClassFile;

// Why a class was refused.
typedef struct {
    const char *error; // The Java error to throw, such as "java/lang/ClassFormatError".
    char *message;     // To be freed.
} ClassError;

typedef struct {
    const char *name;        // For messages; may be NULL.
    uint16_t newest_version; // That of the JDK in use.
    bool preview_enabled;
    bool trusted; // The JDK's own, or made by the VM: names, descriptors and flags are taken as they are.
} ParseOptions;

// The result lives in `arena` and points into `bytes`, which must stay. Returns NULL and fills `error` for a bad file.
ClassFile *classfile_parse(Arena *arena, const uint8_t *bytes, size_t length, const ParseOptions *options,
                           ClassError *error);

// The file holds the symbols of its constant pool until this call, which comes before its arena is released.
void classfile_release_symbols(const ClassFile *file);

// Whether `name` is legal in a CONSTANT_Class: a binary name with slashes, or an array's descriptor.
bool classfile_is_class_name(const char *name);

// ---- The constant pool. Except for constant_tag, the entry must be of a fitting kind. ----

// CONSTANT_UNUSABLE for an index out of range.
static inline ConstantTag constant_tag(const ClassFile *file, uint32_t index) {
    return index < file->constant_count ? file->constants[index].tag : CONSTANT_UNUSABLE;
}

Symbol constant_utf8(const ClassFile *file, uint32_t index);

// The same text where it lies in the file, with no zero behind it.
static inline const uint8_t *constant_bytes(const ClassFile *file, uint32_t index) {
    return file->bytes + file->constants[index].offset;
}

// The text behind a CONSTANT_Class, CONSTANT_String or CONSTANT_MethodType.
static inline Symbol constant_text(const ClassFile *file, uint32_t index) {
    return constant_utf8(file, file->constants[index].first);
}

// The same, for a text that is needed once and is not worth interning. To be freed.
char *constant_copy_text(const ClassFile *file, uint32_t index);

typedef struct {
    Symbol name, descriptor;
} NameAndType;

// Of a CONSTANT_NameAndType, or of a member reference or dynamic entry that points to one.
NameAndType constant_name_and_type(const ClassFile *file, uint32_t index);

// ---- Fields, by their position in the file. ----

// A generated class may have thousands of fields, and a FieldInfo is seven times as large as a plain field in the file.
// So none is kept: the field is parsed again for whoever asks.
FieldInfo classfile_field(const ClassFile *file, uint32_t position);

// The quick way to its name, whose index follows two bytes of flags. The parser has interned it.
static inline Symbol classfile_field_name(const ClassFile *file, uint32_t position) {
    const uint8_t *index = file->bytes + file->field_starts[position] + 2;
    return file->constants[index[0] << 8 | index[1]].symbol;
}

// ---- Attributes that are read on demand. `bci` is an offset in code->bytes. ----

// The source line, or -1.
int code_line_number(const ClassFile *file, const MethodCode *code, uint32_t bci);

// The name of a local variable there, or NULL.
Symbol code_local_name(const ClassFile *file, const MethodCode *code, uint32_t bci, uint32_t slot);

// All rows of a method's tables of one kind, each where it lies in the file. The caller frees the items.
typedef enum { LINE_NUMBERS, LOCAL_VARIABLES, LOCAL_VARIABLE_TYPES } DebugTableKind;
typedef VECTOR(const uint8_t *) DebugTable;
DebugTable code_debug_table(const ClassFile *file, const MethodCode *code, DebugTableKind kind);

// Whether the annotations include one of this type, such as "Ljdk/internal/reflect/CallerSensitive;".
bool annotations_include(const ClassFile *file, Attribute annotations, const char *descriptor);

// The string that is the first element of such an annotation; "" if it has none, and NULL without the annotation.
Symbol annotation_text(const ClassFile *file, Attribute annotations, const char *descriptor);
