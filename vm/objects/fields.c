// Reading and writing fields from C, by offset and type or by name.
#include "vm/objects/objects.h"

Slot value_load(Object *object, size_t offset, char type) {
    switch (type) {
    case 'Z':
    case 'B': return (Slot){.i = FIELD_AT(volatile int8_t, object, offset)};
    case 'C': return (Slot){.i = FIELD_AT(volatile uint16_t, object, offset)};
    case 'S': return (Slot){.i = FIELD_AT(volatile int16_t, object, offset)};
    case 'I':
    case 'F': return (Slot){.i = FIELD_AT(volatile int32_t, object, offset)};
    case 'J':
    case 'D': return (Slot){.i = FIELD_AT(volatile int64_t, object, offset)};
    default: return (Slot){.ref = object_load(object, offset)};
    }
}

void value_store(Object *object, size_t offset, char type, Slot value) {
    switch (type) {
    case 'Z': FIELD_AT(volatile int8_t, object, offset) = (int8_t)(value.i & 1); break;
    case 'B': FIELD_AT(volatile int8_t, object, offset) = (int8_t)value.i; break;
    case 'C':
    case 'S': FIELD_AT(volatile int16_t, object, offset) = (int16_t)value.i; break;
    case 'I':
    case 'F': FIELD_AT(volatile int32_t, object, offset) = (int32_t)value.i; break;
    case 'J':
    case 'D': FIELD_AT(volatile int64_t, object, offset) = value.i; break;
    default: object_store(object, offset, value.ref);
    }
}

static const Field *find_instance_field(const Class *class, const char *name) {
    const Field *inherited = class->super ? find_instance_field(class->super, name) : NULL;
    if (inherited) return inherited;
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field->flags & ACC_STATIC) continue;
        Symbol own = field_name(field);
        if (own[0] == name[0] && text_equals(own, name)) return field;
    }
    return NULL;
}

static const Field *field_named(Handle object, const char *name) {
    const Field *field = find_instance_field(handle_class(object), name);
    if (!field) panic("the JDK's class %s has no field %s", handle_class(object)->name, name);
    return field;
}

Handle field_get_ref(Thread *thread, Handle object, const char *name) {
    return handle_new(thread, object_load(handle_get(object), field_named(object, name)->offset));
}

void field_set_ref(Handle object, const char *name, Handle value) {
    object_store(handle_get(object), field_named(object, name)->offset, handle_get(value));
}

int64_t field_get_int(Handle object, const char *name) {
    const Field *field = field_named(object, name);
    return value_load(handle_get(object), field->offset, field->type).i;
}

void field_set_int(Handle object, const char *name, int64_t value) {
    const Field *field = field_named(object, name);
    value_store(handle_get(object), field->offset, field->type, (Slot){.i = value});
}
