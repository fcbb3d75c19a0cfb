#include "vm/objects/boxes.h"

#include "vm/objects/objects.h"

static const struct {
    char type;
    const char *class_name;
} boxes[] = {
    {'I', "java/lang/Integer"},   {'J', "java/lang/Long"}, {'Z', "java/lang/Boolean"}, {'D', "java/lang/Double"},
    {'C', "java/lang/Character"}, {'B', "java/lang/Byte"}, {'S', "java/lang/Short"},   {'F', "java/lang/Float"},
};

const char *box_class_name(char type) {
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        if (boxes[i].type == type) return boxes[i].class_name;
    }
    return NULL;
}

static uint32_t value_offset(const Class *box_class) {
    return class_declared_field(box_class, SYMBOL("value"), NULL)->offset;
}

Handle box_new(Thread *thread, char type, Slot value) {
    if (type == 'L') return handle_new(thread, value.ref);
    if (type == 'V') return NULL;
    Handle box = object_new_named(thread, box_class_name(type));
    if (box) value_store(handle_get(box), value_offset(handle_class(box)), type, value);
    return box;
}

char box_open(Object *box, Slot *value) {
    const Class *class = box ? object_class(box) : NULL;
    for (size_t i = 0; class && class->loader == &boot_loader && i < COUNT_OF(boxes); i++) {
        if (!text_equals(class->name, boxes[i].class_name)) continue;
        *value = value_load(box, value_offset(class), boxes[i].type);
        return boxes[i].type;
    }
    return 0;
}
