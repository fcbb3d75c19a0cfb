// What agents ask about fields and methods.
#include "classfile/reader.h"
#include "vm/tools/jvmti/environment.h"

static void give_names(const ClassFile *file, Symbol own_name, Symbol descriptor, uint16_t signature, char **name,
                       char **type, char **generic) {
    if (name) *name = give_text(own_name);
    if (type) *type = give_text(descriptor);
    if (generic) *generic = signature ? give_text(constant_utf8(file, signature)) : NULL;
}

// ---- Fields. ----

#define TAKE_FIELD(id)          \
    ENTER_JVMTI();              \
    CHECK(id, INVALID_FIELDID); \
    const Field *field = (const Field *)(id)

static jvmtiError get_field_name(UNUSED jvmtiEnv *env, UNUSED jclass class, jfieldID id, char **name, char **type,
                                 char **generic) {
    TAKE_FIELD(id);
    FieldInfo info = field_info(field);
    give_names(field->owner->file, info.name, info.descriptor, info.signature, name, type, generic);
    return JVMTI_ERROR_NONE;
}

#define FIELD_GETTER(name, Type, value)                                                             \
    static jvmtiError name(UNUSED jvmtiEnv *env, UNUSED jclass class, jfieldID id, Type(*result)) { \
        TAKE_FIELD(id);                                                                             \
        CHECK(result, NULL_POINTER);                                                                \
        *result = (value);                                                                          \
        return JVMTI_ERROR_NONE;                                                                    \
    }

FIELD_GETTER(get_field_class, jclass, RESULT(class_handle(thread, field->owner)))
FIELD_GETTER(get_field_modifiers, jint, field->flags)
FIELD_GETTER(is_field_synthetic, jboolean, (field->flags & ACC_SYNTHETIC) != 0)

// ---- Methods. ----

#define TAKE_METHOD(id)          \
    ENTER_JVMTI();               \
    CHECK(id, INVALID_METHODID); \
    const Method *method = (const Method *)(id)

// Also declares `code`, which is the class file's own, and NULL in an abstract method.
#define TAKE_BYTECODE(id)                                \
    TAKE_METHOD(id);                                     \
    CHECK(!(method->flags & ACC_NATIVE), NATIVE_METHOD); \
    const MethodCode *code = method->info->code

static jvmtiError get_method_name(UNUSED jvmtiEnv *env, jmethodID id, char **name, char **type, char **generic) {
    TAKE_METHOD(id);
    give_names(method->file, method->name, method->descriptor, method->info->signature, name, type, generic);
    return JVMTI_ERROR_NONE;
}

#define METHOD_GETTER(name, Type, take, value)                                  \
    static jvmtiError name(UNUSED jvmtiEnv *env, jmethodID id, Type(*result)) { \
        take(id);                                                               \
        CHECK(result, NULL_POINTER);                                            \
        *result = (value);                                                      \
        return JVMTI_ERROR_NONE;                                                \
    }

METHOD_GETTER(get_method_class, jclass, TAKE_METHOD, RESULT(class_handle(thread, method->owner)))
METHOD_GETTER(get_method_modifiers, jint, TAKE_METHOD, method->flags)
METHOD_GETTER(is_native, jboolean, TAKE_METHOD, (method->flags & ACC_NATIVE) != 0)
METHOD_GETTER(is_method_synthetic, jboolean, TAKE_METHOD, (method->flags & ACC_SYNTHETIC) != 0)
METHOD_GETTER(is_obsolete, jboolean, TAKE_METHOD, method->is_obsolete)
METHOD_GETTER(get_max_locals, jint, TAKE_BYTECODE, code ? code->max_locals : method->argument_slots)
METHOD_GETTER(get_arguments_size, jint, TAKE_METHOD, method->argument_slots)

static jvmtiError get_extent(UNUSED jvmtiEnv *env, jmethodID id, jlocation *start, jlocation *end) {
    TAKE_BYTECODE(id);
    CHECK(start && end, NULL_POINTER);
    *start = code ? 0 : -1;
    *end = code ? (jlocation)code->length - 1 : -1;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_bytecodes(jvmtiEnv *env, jmethodID id, jint *length, unsigned char **bytes) {
    TAKE_BYTECODE(id);
    REQUIRE(can_get_bytecodes);
    CHECK(length && bytes, NULL_POINTER);
    *length = code ? (jint)code->length : 0;
    *bytes = code ? memcpy(GIVE_ARRAY(unsigned char, code->length), code->bytes, code->length) : NULL;
    return JVMTI_ERROR_NONE;
}

// ---- Debug tables (JVMS 4.7.12 to 4.7.14). Each row is a few 16-bit items. ----

enum { ITEM_START, ITEM_LINE, ITEM_LENGTH = 1, ITEM_NAME, ITEM_TYPE, ITEM_SLOT };

static uint16_t item(const uint8_t *row, size_t which) { return big_endian_u2(row + 2 * which); }

// The tables of the JDK's own classes are not checked.
static char *give_item(const ClassFile *file, const uint8_t *row, size_t which) {
    return give_text(constant_tag(file, item(row, which)) == CONSTANT_UTF8 ? constant_utf8(file, item(row, which))
                                                                           : "");
}

static jvmtiError get_lines(jvmtiEnv *env, jmethodID id, jint *count, jvmtiLineNumberEntry **result) {
    TAKE_BYTECODE(id);
    REQUIRE(can_get_line_numbers);
    CHECK(count && result, NULL_POINTER);
    DebugTable rows = code ? code_debug_table(method->file, code, LINE_NUMBERS) : (DebugTable){0};
    CHECK(rows.items, ABSENT_INFORMATION);
    *count = (jint)rows.count;
    *result = GIVE_ARRAY(jvmtiLineNumberEntry, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        (*result)[i] = (jvmtiLineNumberEntry){item(rows.items[i], ITEM_START), item(rows.items[i], ITEM_LINE)};
    free(rows.items);
    return JVMTI_ERROR_NONE;
}

static char *give_generic_type(const ClassFile *file, const DebugTable *types, const uint8_t *variable) {
    for (size_t i = 0; i < types->count; i++) {
        const uint8_t *row = types->items[i];
        if (item(row, ITEM_START) == item(variable, ITEM_START) && item(row, ITEM_SLOT) == item(variable, ITEM_SLOT))
            return give_item(file, row, ITEM_TYPE);
    }
    return NULL;
}

// javac -g writes no table for a method without variables, and debuggers know that.
static jvmtiError get_variables(jvmtiEnv *env, jmethodID id, jint *count, jvmtiLocalVariableEntry **result) {
    TAKE_BYTECODE(id);
    REQUIRE(can_access_local_variables);
    CHECK(count && result, NULL_POINTER);
    const ClassFile *file = method->file;
    DebugTable rows = code ? code_debug_table(file, code, LOCAL_VARIABLES) : (DebugTable){0};
    CHECK(rows.items || (code && code->max_locals == 0), ABSENT_INFORMATION);
    DebugTable types = code_debug_table(file, code, LOCAL_VARIABLE_TYPES);
    *count = (jint)rows.count;
    *result = GIVE_ARRAY(jvmtiLocalVariableEntry, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        const uint8_t *row = rows.items[i];
        (*result)[i] = (jvmtiLocalVariableEntry){item(row, ITEM_START),
                                                 item(row, ITEM_LENGTH),
                                                 give_item(file, row, ITEM_NAME),
                                                 give_item(file, row, ITEM_TYPE),
                                                 give_generic_type(file, &types, row),
                                                 item(row, ITEM_SLOT)};
    }
    free(rows.items);
    free(types.items);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_members(JvmtiFunctions *table) {
    table->GetFieldName = get_field_name;
    table->GetFieldDeclaringClass = get_field_class;
    table->GetFieldModifiers = get_field_modifiers;
    table->IsFieldSynthetic = is_field_synthetic;
    table->GetMethodName = get_method_name;
    table->GetMethodDeclaringClass = get_method_class;
    table->GetMethodModifiers = get_method_modifiers;
    table->IsMethodNative = is_native;
    table->IsMethodSynthetic = is_method_synthetic;
    table->IsMethodObsolete = is_obsolete;
    table->GetMaxLocals = get_max_locals;
    table->GetArgumentsSize = get_arguments_size;
    table->GetMethodLocation = get_extent;
    table->GetBytecodes = get_bytecodes;
    table->GetLineNumberTable = get_lines;
    table->GetLocalVariableTable = get_variables;
}
