// Which conversions exist (JLS 5.3), and the bytecode for each.
#include "vm/invoke/conversion.h"

#include "vm/objects/boxes.h"
#include "vm/threads/thread.h"

// The primitive type that a class is the box of, or 0.
static char boxed_type(const Class *class) {
    for (const char *type = "ZBCSIJFD"; *type; type++) {
        if (text_equals(class->name, box_class_name(*type))) return *type;
    }
    return 0;
}

bool conversion_is_safe(Thread *thread, Class *from, Class *to) {
    if (class_is_primitive(to)) {
        char type = (char)(class_is_primitive(from) ? from->type : boxed_type(from));
        return type && type_widens(type, to->type);
    }
    if (thread_failed(thread)) return false;
    Class *reference = class_is_primitive(from) ? class_load_boot(thread, box_class_name(from->type)) : from;
    return reference && class_is_subtype(reference, to);
}

bool conversion_is_possible(Thread *thread, Class *from, Class *to) {
    if (class_is_primitive(from) || (class_is_primitive(to) && boxed_type(from)))
        return conversion_is_safe(thread, from, to);
    return true;
}

static void emit_widening(ClassWriter *writer, char from, char to) {
    if (from == to) return;
    if (to == 'J') emit(writer, OP_I2L);
    if (to == 'F') emit(writer, from == 'J' ? OP_L2F : OP_I2F);
    if (to == 'D') emit(writer, from == 'J' ? OP_L2D : from == 'F' ? OP_F2D : OP_I2D);
}

static void emit_boxing(ClassWriter *writer, char type) {
    AUTO_FREE char *descriptor = text_format("(%c)L%s;", type, box_class_name(type));
    emit_call(writer, OP_INVOKESTATIC, box_class_name(type), "valueOf", descriptor);
}

static void emit_unboxing(ClassWriter *writer, const char *class_name, char type) {
    AUTO_FREE char *name = text_format("%sValue", type_keyword(type));
    emit_call(writer, OP_INVOKEVIRTUAL, class_name, name, (char[]){'(', ')', type, 0});
}

void emit_conversion(ClassWriter *writer, Class *from, Class *to) {
    assert(from->type != 'V' && to->type != 'V');
    if (class_is_primitive(from) && class_is_primitive(to)) {
        emit_widening(writer, from->type, to->type);
    } else if (class_is_primitive(from)) {
        emit_boxing(writer, from->type);
    } else if (!class_is_primitive(to)) {
        if (!class_is_subtype(from, to)) emit_with_class(writer, OP_CHECKCAST, to->name);
    } else if (boxed_type(from)) {
        emit_unboxing(writer, from->name, boxed_type(from));
        emit_widening(writer, boxed_type(from), to->type);
    } else {
        const char *box = to->type == 'Z' || to->type == 'C' ? box_class_name(to->type) : "java/lang/Number";
        emit_with_class(writer, OP_CHECKCAST, box);
        emit_unboxing(writer, box, to->type);
    }
}
