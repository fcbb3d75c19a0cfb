// Resolving a field or a method of a given class (JVMS 5.4.3.2 to 5.4.3.4).
#include "vm/classes/access_control.h"
#include "vm/classes/construction.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/resolve.h"
#include "vm/objects/exceptions.h"

Field *resolve_field_in(Thread *thread, Class *from, Class *named, Symbol name, Symbol descriptor) {
    Field *field = class_find_field(named, name, descriptor);
    if (!field) {
        AUTO_FREE char *type = descriptor_to_java(descriptor);
        return throw_new(thread, "java/lang/NoSuchFieldError", "Class %s does not have member field '%s %s'",
                         class_java_name(named), type, name);
    }
    if (!from) return field;
    bool allowed = access_check_field(thread, from, named, field) &&
                   constraints_impose(thread, from, field->owner, name, descriptor);
    return allowed ? field : NULL;
}

Method *resolve_method_in(Thread *thread, Class *from, Class *named, Symbol name, Symbol descriptor,
                          bool as_interface) {
    if (class_is_interface(named) != as_interface)
        return throw_new(thread, "java/lang/IncompatibleClassChangeError", "Found %s %s, but %s was expected",
                         as_interface ? "class" : "interface", class_java_name(named),
                         as_interface ? "interface" : "class");
    // Constructors are not inherited.
    Method *method =
        name[0] == '<' ? class_declared_method(named, name, descriptor) : class_find_method(named, name, descriptor);
    if (!method) {
        AUTO_FREE char *description = descriptor_method_to_java(named->name, name, descriptor);
        return throw_new(thread, "java/lang/NoSuchMethodError", "'%s'", description);
    }
    if (!from) return method;
    bool allowed = access_check_method(thread, from, named, method) &&
                   constraints_impose(thread, from, method->owner, name, descriptor);
    return allowed ? method : NULL;
}

Method *resolve_special(Thread *thread, Class *from, Class *named, Method *resolved) {
    if (method_is_constructor(resolved)) return resolved;
    // A call to super finds the nearest implementation, even if that is newer than the caller.
    bool to_super = from && from != named && !class_is_interface(named) && class_is_subtype(from, named);
    Class *start = to_super ? from->super : named;
    Method *method = class_find_method(start, resolved->name, resolved->descriptor), *rival = NULL;
    if (method_is_static(method)) method = resolved;
    if (class_is_interface(method->owner) && method->owner != start)
        method = class_find_interface_method(start, resolved->name, resolved->descriptor, &rival);
    if (rival) {
        throw_conflicting_defaults(thread, method, rival);
        return NULL;
    }
    // A private method on the way overrides nothing, so no constraint ties it to the resolved one.
    if (from && method != resolved &&
        !constraints_impose(thread, from, method->owner, method->name, method->descriptor))
        return NULL;
    if (!(method->flags & ACC_ABSTRACT)) return method;
    return throw_about_method(thread, "java/lang/AbstractMethodError", method);
}

// ---- Signature polymorphism. ----

Method *polymorphic_declaration(const Class *named, Symbol name) {
    bool is_handle =
        named->name == SYMBOL("java/lang/invoke/MethodHandle") || named->name == SYMBOL("java/lang/invoke/VarHandle");
    for (uint32_t i = 0; is_handle && i < named->method_count; i++) {
        Method *method = &named->methods[i];
        if (method->name == name && method->flags & ACC_NATIVE && method->flags & ACC_VARARGS) return method;
    }
    return NULL;
}

Method polymorphic_instance(const Method *declaration, Symbol descriptor) {
    return (Method){
        .entry = declaration->entry,
        .owner = declaration->owner,
        .file = declaration->file,
        .name = declaration->name,
        .descriptor = symbol_keep(descriptor),
        .dispatch_index = NO_DISPATCH,
        .flags = (declaration->flags & ~ACC_VARARGS) | ACC_SYNTHETIC,
        .argument_slots = (uint16_t)(descriptor_parameter_slots(descriptor) + !method_is_static(declaration)),
        .result_type = descriptor_type(descriptor_result(descriptor)),
        .hidden = true,
        .lambda_form = true,
    };
}

Method *polymorphic_linker(const Method *declaration, Symbol descriptor) {
    static const char *const names[] = {
        [LINKER_INVOKE_BASIC] = "invokeBasic",     [LINKER_TO_STATIC] = "linkToStatic",
        [LINKER_TO_SPECIAL] = "linkToSpecial",     [LINKER_TO_VIRTUAL] = "linkToVirtual",
        [LINKER_TO_INTERFACE] = "linkToInterface", [LINKER_TO_NATIVE] = "linkToNative",
    };
    static Map linkers[COUNT_OF(names)]; // By descriptor.

    size_t kind = LINKER_INVOKE_BASIC;
    while (kind < COUNT_OF(names) && !text_equals(names[kind], declaration->name)) kind++;
    if (kind == COUNT_OF(names)) return NULL;
    pthread_mutex_lock(&classes_lock);
    Method *linker = map_get(&linkers[kind], descriptor);
    if (!linker) {
        linker = ARENA_NEW(&declaration->owner->arena, Method, 1);
        *linker = polymorphic_instance(declaration, descriptor);
        linker->linker = (uint8_t)kind;
        map_put(&linkers[kind], descriptor, linker);
    }
    pthread_mutex_unlock(&classes_lock);
    return linker;
}
