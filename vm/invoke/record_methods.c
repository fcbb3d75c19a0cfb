// A record's toString, hashCode and equals: what ObjectMethods.bootstrap does. The static arguments are the record's
// class, the names of its components joined by semicolons, and a getter for each component's field.
#include "vm/classes/resolve.h"
#include "vm/invoke/call_site.h"
#include "vm/invoke/concat.h"
#include "vm/invoke/signature.h"
#include "vm/jdk/version.h"
#include "vm/objects/boxes.h"
#include "vm/objects/strings.h"
#include "vm/upcalls.h"

enum { CLASS_ARGUMENT, NAMES_ARGUMENT, FIRST_GETTER_ARGUMENT };

typedef struct {
    Class *class;
    Symbol names;
    int count;
    const Field *fields[MAX_PARAMETERS];
} Record;

static bool read_record(Thread *thread, const CallSite *site, Record *record) {
    Class *caller = site->caller;
    record->class = caller;
    record->names = call_site_text(site, NAMES_ARGUMENT, CONSTANT_STRING);
    record->count = site->arguments.count - FIRST_GETTER_ARGUMENT;
    if (call_site_text(site, CLASS_ARGUMENT, CONSTANT_CLASS) != caller->name) return false;
    if (!record->names || record->count > MAX_PARAMETERS) return false;

    for (int i = 0; i < record->count; i++) {
        uint32_t index = call_site_argument(site, FIRST_GETTER_ARGUMENT + i, CONSTANT_METHOD_HANDLE);
        const Constant *getter = &site->pool.file->constants[index];
        if (!index || getter->first != REF_GET_FIELD) return false;
        const Field *field = resolve_field(thread, site->pool, getter->second);
        if (!field || field->owner != caller || field->flags & ACC_STATIC) return false;
        record->fields[i] = field;
    }
    return true;
}

static void emit_component(ClassWriter *writer, unsigned slot, const Field *field) {
    emit_load(writer, 'L', slot);
    emit_field(writer, OP_GETFIELD, field->owner->name, field_name(field), field_info(field).descriptor);
}

// ---- hashCode ----

static void emit_hash(ClassWriter *writer, char type) {
    if (type == 'L')
        emit_call(writer, OP_INVOKESTATIC, "java/util/Objects", "hashCode", "(Ljava/lang/Object;)I");
    else if (!strchr("BCSI", type)) // These are their own hash codes.
        emit_call(writer, OP_INVOKESTATIC, box_class_name(type), "hashCode", (char[]){'(', type, ')', 'I', 0});
}

static void emit_hash_code(ClassWriter *writer, const Record *record) {
    if (record->count == 0) emit_int(writer, 0);
    for (int i = 0; i < record->count; i++) {
        if (i > 0) {
            emit_int(writer, 31);
            emit(writer, OP_IMUL);
        }
        emit_component(writer, 0, record->fields[i]);
        emit_hash(writer, record->fields[i]->type);
        if (i > 0) emit(writer, OP_IADD);
    }
    emit_return(writer, 'I');
}

// ---- equals ----

static void emit_return_unless(ClassWriter *writer, Opcode condition, bool result) {
    Branch go_on = emit_branch(writer, condition);
    emit_int(writer, result);
    emit_return(writer, 'Z');
    emit_target(writer, go_on);
}

// Compares the two values on the stack, and returns the branch that is taken if they are equal. Floats are compared
// by their boxes' rule: NaN equals itself, and the two zeros differ.
static Opcode emit_comparison(ClassWriter *writer, char type) {
    switch (type) {
    case 'L':
        emit_call(writer, OP_INVOKESTATIC, "java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
        return OP_IFNE;
    case 'F':
    case 'D':
        emit_call(writer, OP_INVOKESTATIC, box_class_name(type), "compare", (char[]){'(', type, type, ')', 'I', 0});
        return OP_IFEQ;
    case 'J': emit(writer, OP_LCMP); return OP_IFEQ;
    default: return OP_IF_ICMPEQ;
    }
}

// The JDK compares the last component first, which a component's own `equals` can observe.
static void emit_equals(ClassWriter *writer, const Record *record) {
    emit_load(writer, 'L', 0);
    emit_load(writer, 'L', 1);
    emit_return_unless(writer, OP_IF_ACMPNE, true);
    emit_load(writer, 'L', 1);
    emit_with_class(writer, OP_INSTANCEOF, record->class->name);
    emit_return_unless(writer, OP_IFNE, false);
    for (int i = record->count - 1; i >= 0; i--) {
        emit_component(writer, 0, record->fields[i]);
        emit_component(writer, 1, record->fields[i]);
        emit_return_unless(writer, emit_comparison(writer, record->fields[i]->type), false);
    }
    emit_int(writer, true);
    emit_return(writer, 'Z');
}

// ---- toString ----

static void add_text(ConcatParts *parts, char *text) {
    VECTOR_PUSH(parts, (ConcatPart){.text = symbol_of(text)});
    free(text);
}

// "Point[x=", x, ", y=", y, "]". There must be one name for each component.
static bool plan_to_string(Thread *thread, const Record *record, ConcatParts *parts) {
    Result result = call_virtual(thread, class_handle(thread, record->class), "getSimpleName", "()Ljava/lang/String;");
    if (!result.handle) return false;
    add_text(parts, text_format("%s[", string_to_symbol(result.handle)));
    const char *name = record->names;
    for (int i = 0; i < record->count; i++) {
        int length = (int)strcspn(name, ";");
        if (length == 0) return false;
        add_text(parts, text_format("%s%.*s=", i > 0 ? ", " : "", length, name));
        VECTOR_PUSH(parts, (ConcatPart){.type = record->fields[i]->type});
        name += length + (name[length] == ';');
    }
    VECTOR_PUSH(parts, (ConcatPart){.text = SYMBOL("]")});
    return *name == 0;
}

// The choice shows in the stack trace of a component's toString.
static void emit_stringifier(ClassWriter *writer, const Field *field) {
    if (jdk->records_use_objects && field->type == 'L')
        emit_call(writer, OP_INVOKESTATIC, "java/util/Objects", "toString", "(Ljava/lang/Object;)Ljava/lang/String;");
    else
        concat_emit_stringifier(writer, field_info(field).descriptor);
}

static bool link_to_string(Thread *thread, const CallSite *site, const Record *record, ClassWriter *writer,
                           Linkage *linkage) {
    ConcatParts parts __attribute__((cleanup(concat_parts_release))) = {0};
    if (!plan_to_string(thread, record, &parts)) return false;
    Symbol joiner = concat_write_joiner(writer, &parts);
    for (int i = 0; i < record->count; i++) {
        emit_component(writer, 0, record->fields[i]);
        emit_stringifier(writer, record->fields[i]);
    }
    concat_emit_join(writer, joiner);
    emit_return(writer, 'L');
    writer_add_method(writer, GENERATED_METHOD_FLAGS, site->name, site->descriptor);

    Class *class = call_site_define(thread, record->class, record->class, writer);
    return class && concat_speed_up_joiner(thread, class, &parts) && call_site_link_to(class, linkage);
}

// ---- Linking. ----

// `rest` is what follows the record itself in the descriptor.
static bool site_is(const CallSite *site, const char *name, const char *rest) {
    AUTO_FREE char *descriptor = text_format("(L%s;%s", site->caller->name, rest);
    return text_equals(site->name, name) && text_equals(site->descriptor, descriptor);
}

bool record_method_link(Thread *thread, const CallSite *site, Linkage *linkage) {
    Record record;
    if (!read_record(thread, site, &record)) return false;
    AUTO_FREE char *name = text_format("%s$$RecordMethod", site->caller->name);
    CLASS_WRITER(writer, name, GENERATED_CLASS_FLAGS);
    if (site_is(site, "toString", ")Ljava/lang/String;"))
        return link_to_string(thread, site, &record, &writer, linkage);

    if (site_is(site, "hashCode", ")I"))
        emit_hash_code(&writer, &record);
    else if (site_is(site, "equals", "Ljava/lang/Object;)Z"))
        emit_equals(&writer, &record);
    else
        return false;
    writer_add_method(&writer, GENERATED_METHOD_FLAGS, site->name, site->descriptor);
    return call_site_link_to(call_site_define(thread, site->caller, site->caller, &writer), linkage);
}
