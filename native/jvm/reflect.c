// The objects of java.lang.reflect that stand for members. The VM writes their fields directly and runs no constructor.
#include "native/jvm/reflect.h"

#include "vm/classes/loader.h"
#include "vm/objects/strings.h"

Handle reflect_class_array(Thread *thread, Class *const *classes, size_t count) {
    return ARRAY_OF(thread, known_class.Class, count, i, class_handle(thread, classes[i]));
}

Handle reflect_string_array(Thread *thread, const char *const *texts, size_t count) {
    return ARRAY_OF(thread, known_class.String, count, i, string_new(thread, texts[i]));
}

Handle reflect_attribute(Thread *thread, Attribute attribute) {
    return attribute.bytes ? byte_array_new(thread, attribute.bytes, attribute.length) : NULL;
}

Handle reflect_utf8(Thread *thread, const ClassFile *file, uint32_t index) {
    return index ? string_literal(thread, constant_utf8(file, index)) : NULL;
}

bool class_is_record(const Class *class) {
    return class->file && class->file->record_components && class->flags & ACC_FINAL && class->super &&
           class->super->name == SYMBOL("java/lang/Record");
}

bool field_is_trusted_final(const Field *field) {
    return field->flags & ACC_FINAL &&
           (field->flags & ACC_STATIC || field->owner->is_hidden || class_is_record(field->owner));
}

// ---- From members to objects. ----

// These return false if making the value has thrown, so that a chain of them stops there.
static bool set_reference(Thread *thread, Handle object, const char *name, Handle value) {
    if (value) field_set_ref(object, name, value);
    return !thread_failed(thread);
}

static bool set_type(Thread *thread, Handle object, const char *name, Loader *loader, const char *descriptor) {
    return set_reference(thread, object, name, class_handle(thread, class_load_type(thread, loader, descriptor)));
}

static bool set_attribute(Thread *thread, Handle object, const char *name, Attribute attribute) {
    return set_reference(thread, object, name, reflect_attribute(thread, attribute));
}

static Handle parameter_types(Thread *thread, const Method *method) {
    Class *types[method->argument_slots + 1];
    size_t count = 0;
    FOR_EACH_PARAMETER(at, method->descriptor) {
        types[count] = class_load_type(thread, method->owner->loader, at);
        if (!types[count++]) return NULL;
    }
    return reflect_class_array(thread, types, count);
}

static Handle exception_types(Thread *thread, const Method *method) {
    IndexList exceptions = method->info->exceptions;
    AUTO_FREE Class **types = allocate_zeroed(exceptions.count + 1U, sizeof(Class *));
    for (size_t i = 0; i < exceptions.count; i++) {
        types[i] = class_load(thread, method->owner->loader, constant_text(method->owner->file, exceptions.items[i]));
        if (!types[i]) return NULL;
    }
    return reflect_class_array(thread, types, exceptions.count);
}

Handle reflect_method_new(Thread *thread, Method *method) {
    bool is_constructor = method_is_constructor(method);
    Handle object =
        object_new_named(thread, is_constructor ? "java/lang/reflect/Constructor" : "java/lang/reflect/Method");
    if (!object) return NULL;
    HANDLE_SCOPE(thread);
    Class *owner = method->owner;
    const MethodInfo *info = method->info;
    field_set_ref(object, "clazz", class_handle(thread, owner));
    field_set_int(object, "slot", method - owner->methods);
    field_set_int(object, "modifiers", info->flags);
    bool done = set_reference(thread, object, "parameterTypes", parameter_types(thread, method)) &&
                set_reference(thread, object, "exceptionTypes", exception_types(thread, method)) &&
                set_reference(thread, object, "signature", reflect_utf8(thread, owner->file, info->signature)) &&
                set_attribute(thread, object, "annotations", info->annotations) &&
                set_attribute(thread, object, "parameterAnnotations", info->parameter_annotations);
    if (done && !is_constructor) {
        done = set_reference(thread, object, "name", string_literal(thread, method->name)) &&
               set_type(thread, object, "returnType", owner->loader, descriptor_result(method->descriptor)) &&
               set_attribute(thread, object, "annotationDefault", info->annotation_default);
    }
    return done ? object : NULL;
}

// A Field and a RecordComponent have these in common.
static bool describe_variable(Thread *thread, Handle object, Class *owner, const FieldInfo *info) {
    field_set_ref(object, "clazz", class_handle(thread, owner));
    return set_reference(thread, object, "name", string_literal(thread, info->name)) &&
           set_type(thread, object, "type", owner->loader, info->descriptor) &&
           set_reference(thread, object, "signature", reflect_utf8(thread, owner->file, info->signature)) &&
           set_attribute(thread, object, "annotations", info->annotations);
}

Handle reflect_field_new(Thread *thread, Field *field) {
    Handle object = object_new_named(thread, "java/lang/reflect/Field");
    if (!object) return NULL;
    HANDLE_SCOPE(thread);
    field_set_int(object, "slot", field_position(field));
    field_set_int(object, "modifiers", field->flags);
    field_set_int(object, "trustedFinal", field_is_trusted_final(field));
    FieldInfo info = field_info(field);
    return describe_variable(thread, object, field->owner, &info) ? object : NULL;
}

Handle reflect_record_component_new(Thread *thread, Class *record, const FieldInfo *info) {
    Handle object = object_new_named(thread, "java/lang/reflect/RecordComponent");
    if (!object) return NULL;
    HANDLE_SCOPE(thread);
    AUTO_FREE char *descriptor = text_format("()%s", info->descriptor);
    Method *accessor = class_declared_method(record, info->name, symbol_of(descriptor));
    bool done = describe_variable(thread, object, record, info) &&
                set_attribute(thread, object, "typeAnnotations", info->type_annotations) &&
                set_reference(thread, object, "accessor", accessor ? reflect_method_new(thread, accessor) : NULL);
    return done ? object : NULL;
}

// ---- From objects to members. Every reflective call comes this way. ----

// Method, Constructor and Field are final, and each declares these fields among its first.
static uint32_t own_offset(const Object *member, Symbol name) {
    return class_declared_field(object_class(member), name, NULL)->offset;
}

static Class *member_owner(Object *member) {
    Object *mirror = object_load(member, own_offset(member, SYMBOL("clazz")));
    return FIELD_AT(Class *, mirror, known_field.Class_vmClass);
}

static int32_t member_slot(Object *member) { return FIELD_AT(int32_t, member, own_offset(member, SYMBOL("slot"))); }

Method *reflect_method_of(Handle executable) {
    Object *member = handle_get(executable);
    assert((uint32_t)member_slot(member) < member_owner(member)->method_count);
    return &member_owner(member)->methods[member_slot(member)];
}

Field *reflect_field_of(Handle field) {
    Object *member = handle_get(field);
    assert((uint32_t)member_slot(member) < member_owner(member)->field_count);
    return &member_owner(member)->fields[member_slot(member)];
}

Object *reflect_parameter_types(Handle executable) {
    Object *member = handle_get(executable);
    return object_load(member, own_offset(member, SYMBOL("parameterTypes")));
}
