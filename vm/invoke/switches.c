// Switches over patterns: what SwitchBootstraps does. The static arguments are the labels. The site takes a value and a
// restart index, and gives the number of the first label from there on that matches: -1 for null, and the count of
// labels if none does. The caller restarts behind a label whose guard has failed.
#include "vm/classes/resolve.h"
#include "vm/invoke/call_site.h"
#include "vm/invoke/signature.h"

enum { VALUE_SLOT, RESTART_SLOT };

// Ends a label's test, which has left on the stack what `mismatch` needs. Most tests fail, so the restart index is
// looked at only after a match.
static void emit_outcome(ClassWriter *writer, Opcode mismatch, int label) {
    Branch no_match = emit_branch(writer, mismatch);
    emit_load(writer, 'I', RESTART_SLOT);
    emit_int(writer, label);
    Branch passed = emit_branch(writer, OP_IF_ICMPGT);
    emit_int(writer, label);
    emit_return(writer, 'I');
    emit_target(writer, no_match);
    emit_target(writer, passed);
}

static void emit_instance_test(ClassWriter *writer, const char *class_name) {
    emit_load(writer, 'L', VALUE_SLOT);
    emit_with_class(writer, OP_INSTANCEOF, class_name);
}

// An enum's constant is known by its name, so a label for one that no longer exists never matches.
static void emit_text_label(ClassWriter *writer, Symbol text, bool is_enum, int label) {
    emit_string(writer, text);
    emit_load(writer, 'L', VALUE_SLOT);
    if (is_enum) emit_call(writer, OP_INVOKEVIRTUAL, "java/lang/Enum", "name", "()Ljava/lang/String;");
    emit_call(writer, OP_INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    emit_outcome(writer, OP_IFEQ, label);
}

static void emit_boxed_label(ClassWriter *writer, const char *box, const char *getter, const char *descriptor,
                             int32_t value, int label) {
    emit_instance_test(writer, box);
    Branch other_class = emit_branch(writer, OP_IFEQ);
    emit_load(writer, 'L', VALUE_SLOT);
    emit_call(writer, OP_INVOKEVIRTUAL, box, getter, descriptor);
    emit_int(writer, value);
    emit_outcome(writer, OP_IF_ICMPNE, label);
    emit_target(writer, other_class);
}

// `enum_class` is NULL for a type switch. Labels that are dynamic constants are left to the JDK.
static bool emit_label(Thread *thread, ClassWriter *writer, const CallSite *site, const Class *enum_class, int label) {
    Symbol text = call_site_text(site, label, CONSTANT_STRING);
    uint32_t class_index = call_site_argument(site, label, CONSTANT_CLASS);
    int32_t value;
    if (text) {
        emit_text_label(writer, text, enum_class != NULL, label);
    } else if (class_index) {
        const Class *class = resolve_class(thread, site->pool, class_index);
        if (!class || (enum_class && class != enum_class)) return false;
        emit_instance_test(writer, class->name);
        emit_outcome(writer, OP_IFEQ, label);
    } else if (!enum_class && call_site_int(site, label, &value)) {
        emit_boxed_label(writer, "java/lang/Number", "intValue", "()I", value, label);
        emit_boxed_label(writer, "java/lang/Character", "charValue", "()C", value, label);
    } else {
        return false;
    }
    return true;
}

static void emit_argument_checks(ClassWriter *writer, int label_count) {
    emit_load(writer, 'I', RESTART_SLOT);
    Branch first_attempt = emit_branch(writer, OP_IFEQ);
    emit_load(writer, 'I', RESTART_SLOT);
    emit_int(writer, label_count + 1);
    emit_call(writer, OP_INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
    emit(writer, OP_POP);
    emit_target(writer, first_attempt);

    emit_load(writer, 'L', VALUE_SLOT);
    Branch not_null = emit_branch(writer, OP_IFNONNULL);
    emit_int(writer, -1);
    emit_return(writer, 'I');
    emit_target(writer, not_null);
}

// The class of the value, if the site's type is (reference, int) to int.
static Class *selector_class(Thread *thread, const CallSite *site) {
    const char *first = site->descriptor + 1;
    if (descriptor_type(first) != 'L' || !text_equals(descriptor_skip(first), "I)I")) return NULL;
    return signature_resolve_type(thread, site->caller, first);
}

static bool link_switch(Thread *thread, const CallSite *site, const Class *enum_class, Linkage *linkage) {
    AUTO_FREE char *name = text_format("%s$$TypeSwitch", site->caller->name);
    CLASS_WRITER(writer, name, GENERATED_CLASS_FLAGS);
    emit_argument_checks(&writer, site->arguments.count);
    for (int label = 0; label < site->arguments.count; label++) {
        if (!emit_label(thread, &writer, site, enum_class, label)) return false;
    }
    emit_int(&writer, site->arguments.count);
    emit_return(&writer, 'I');
    writer_add_method(&writer, GENERATED_METHOD_FLAGS, "typeSwitch", site->descriptor);
    return call_site_link_to(call_site_define(thread, site->caller, site->caller, &writer), linkage);
}

bool type_switch_link(Thread *thread, const CallSite *site, Linkage *linkage) {
    return selector_class(thread, site) && link_switch(thread, site, NULL, linkage);
}

bool enum_switch_link(Thread *thread, const CallSite *site, Linkage *linkage) {
    const Class *class = selector_class(thread, site);
    bool is_enum = class && class->flags & ACC_ENUM && class->super->name == SYMBOL("java/lang/Enum");
    return is_enum && link_switch(thread, site, class, linkage);
}
