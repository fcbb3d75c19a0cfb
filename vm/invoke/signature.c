// Conversions between descriptors, classes and MethodTypes.
#include "vm/invoke/signature.h"

#include "vm/classes/access_control.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/upcalls.h"

Class *signature_resolve_type(Thread *thread, Class *from, const char *at) {
    Class *class = class_load_type(thread, from->loader, at);
    return class && (class_is_primitive(class) || access_check_class(thread, from, class)) ? class : NULL;
}

bool signature_resolve(Thread *thread, Class *from, Symbol descriptor, Signature *signature) {
    signature->descriptor = descriptor;
    signature->count = 0;
    FOR_EACH_PARAMETER(at, descriptor) {
        if (signature->count == MAX_PARAMETERS)
            return throw_new(thread, "java/lang/IllegalArgumentException", "more than %d parameters", MAX_PARAMETERS);
        Class *parameter = signature_resolve_type(thread, from, at);
        if (!parameter) return false;
        signature->parameters[signature->count++] = parameter;
    }
    signature->result = signature_resolve_type(thread, from, descriptor_result(descriptor));
    return signature->result != NULL;
}

Handle method_type_new(Thread *thread, Class *from, Symbol descriptor) {
    Signature signature;
    if (!signature_resolve(thread, from, descriptor, &signature)) return NULL;
    Handle parameters =
        ARRAY_OF(thread, known_class.Class, signature.count, i, class_handle(thread, signature.parameters[i]));
    Result type = call_static(thread, "java/lang/invoke/MethodHandleNatives", "findMethodHandleType",
                              "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
                              class_handle(thread, signature.result), parameters);
    return type.handle;
}

typedef VECTOR(char) Text;

static void append_type(Text *text, Handle mirror) {
    const Class *class = class_of_mirror(mirror);
    if (!class_is_array(class)) VECTOR_PUSH(text, class->type);
    if (class_is_primitive(class)) return;
    for (const char *at = class->name; *at; at++) VECTOR_PUSH(text, *at);
    if (!class_is_array(class)) VECTOR_PUSH(text, ';');
}

Symbol descriptor_of_type_object(Thread *thread, Handle type) {
    if (handle_class(type) == known_class.String) return string_to_symbol(type);
    HANDLE_SCOPE(thread);
    Text text = {0};
    if (handle_class(type) == known_class.Class) {
        append_type(&text, type);
    } else {
        Handle parameters = field_get_ref(thread, type, "ptypes");
        VECTOR_PUSH(&text, '(');
        for (int32_t i = 0; i < array_length(handle_get(parameters)); i++)
            append_type(&text, array_get(thread, parameters, i));
        VECTOR_PUSH(&text, ')');
        append_type(&text, field_get_ref(thread, type, "rtype"));
    }
    Symbol descriptor = symbol_intern(text.items, text.count);
    free(text.items);
    return descriptor;
}
