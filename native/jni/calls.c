// JNI: calling Java. Ten result types, three kinds of call and three ways to pass arguments make ninety functions, and
// NewObject adds three. All end in `call`, with their arguments in an array.
#include "vm/upcalls.h"

#include "native/jni/functions.h"
#include "vm/classes/dispatch.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_CONSTRUCTOR } CallKind;

static Method *select_target(Thread *thread, CallKind kind, Handle receiver, Method *method) {
    if (kind == CALL_STATIC) return method;
    if (!receiver) return throw_null_pointer(thread);
    if (kind == CALL_VIRTUAL && method->dispatch_index != NO_DISPATCH)
        return class_select_method(thread, handle_class(receiver), method);
    if (!(method->flags & ACC_ABSTRACT)) return method;
    return throw_about_method(thread, "java/lang/AbstractMethodError", method);
}

static Slot run(Thread *thread, Method *method, Handle receiver, const jvalue *arguments) {
    Slot slots[method->argument_slots + 1], *next = slots;
    memset(slots, 0, sizeof slots);
    if (!method_is_static(method)) next++->ref = handle_get(receiver);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        *next = slot_of_jvalue(descriptor_type(at), *arguments++);
        next += type_slots(*at);
    }
    return call_with_slots(thread, method, slots);
}

// `subject` is the receiver; for a static method or a constructor it is the class.
static jvalue call(JNIEnv *env, CallKind kind, jobject subject, jmethodID id, const jvalue *arguments) {
    ENTER_JNI(env);
    const jvalue nothing = {.j = 0};
    Handle receiver = kind == CALL_CONSTRUCTOR ? object_new(thread, class_of_mirror(subject))
                                               : handle_new(thread, handle_get(subject));
    if (thread_failed(thread)) return nothing;
    Method *method = select_target(thread, kind, receiver, (Method *)id);
    if (!method) return nothing;
    Slot result = run(thread, method, receiver, arguments);
    if (thread_failed(thread)) return nothing;
    if (kind == CALL_CONSTRUCTOR) return (jvalue){.l = JNI_RESULT(receiver)};
    if (method->result_type == 'L') return (jvalue){.l = JNI_RESULT(handle_new(thread, result.ref))};
    return jvalue_of_primitive(result);
}

// C promotes what is narrower than an int to int, and float to double.
static jvalue call_with_list(JNIEnv *env, CallKind kind, jobject subject, jmethodID id, va_list list) {
    const Method *method = (Method *)id;
    jvalue arguments[method->argument_slots + 1], *next = arguments;
    memset(arguments, 0, sizeof arguments);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        switch (descriptor_type(at)) {
        case 'L': next++->l = va_arg(list, jobject); break;
        case 'J': next++->j = va_arg(list, jlong); break;
        case 'F': next++->f = (jfloat)va_arg(list, double); break;
        case 'D': next++->d = va_arg(list, double); break;
        default: next++->i = va_arg(list, jint);
        }
    }
    return call(env, kind, subject, id, arguments);
}

// The three forms of one function. `finish` is the statement that returns `result`; the macro's last arguments are the
// parameters between the JNIEnv and the method.
#define DEFINE_FORMS(name, Type, kind, finish, ...)                                         \
    static Type name##_array(JNIEnv *env, __VA_ARGS__, jmethodID id, const jvalue *array) { \
        UNUSED jvalue result = call(env, kind, subject, id, array);                         \
        finish;                                                                             \
    }                                                                                       \
    static Type name##_list(JNIEnv *env, __VA_ARGS__, jmethodID id, va_list list) {         \
        UNUSED jvalue result = call_with_list(env, kind, subject, id, list);                \
        finish;                                                                             \
    }                                                                                       \
    static Type name(JNIEnv *env, __VA_ARGS__, jmethodID id, ...) {                         \
        va_list list;                                                                       \
        va_start(list, id);                                                                 \
        UNUSED jvalue result = call_with_list(env, kind, subject, id, list);                \
        va_end(list);                                                                       \
        finish;                                                                             \
    }

#define DEFINE_KINDS(Name, Type, finish)                                                                       \
    DEFINE_FORMS(call_virtual_##Name, Type, CALL_VIRTUAL, finish, jobject subject)                             \
    DEFINE_FORMS(call_nonvirtual_##Name, Type, CALL_NONVIRTUAL, finish, jobject subject, UNUSED jclass mirror) \
    DEFINE_FORMS(call_static_##Name, Type, CALL_STATIC, finish, jclass subject)

#define X(Name, Type, type, member) DEFINE_KINDS(Name, Type, return result.member)
JNI_TYPES(X)
#undef X
DEFINE_KINDS(Void, void, return )
DEFINE_FORMS(new_object, jobject, CALL_CONSTRUCTOR, return result.l, jclass subject)

#define ADD_FORMS(Function, name)     \
    table->Function = name;           \
    table->Function##V = name##_list; \
    table->Function##A = name##_array;

#define ADD_KINDS(Name, ...)                                        \
    ADD_FORMS(Call##Name##Method, call_virtual_##Name)              \
    ADD_FORMS(CallNonvirtual##Name##Method, call_nonvirtual_##Name) \
    ADD_FORMS(CallStatic##Name##Method, call_static_##Name)

void jni_add_calls(JniFunctions *table) {
    JNI_TYPES(ADD_KINDS)
    ADD_KINDS(Void)
    ADD_FORMS(NewObject, new_object)
}
