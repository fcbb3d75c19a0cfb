// Method.invoke and Constructor.newInstance. The JDK has checked access; the VM checks and converts the arguments.
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/classes/dispatch.h"
#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/upcalls.h"

static const char ILLEGAL_ARGUMENT[] = "java/lang/IllegalArgumentException";

static bool throw_mismatch(Thread *thread) { return throw_new(thread, ILLEGAL_ARGUMENT, "argument type mismatch"); }

bool reflect_widen(Thread *thread, char from, char to, Slot *value) {
    if (from == to) return true;
    if (!type_widens(from, to)) return throw_mismatch(thread);
    // A slot holds every integral type as a long already.
    if (to == 'F') *value = slot_of_float((float)value->i);
    if (to == 'D') value->d = from == 'F' ? (double)value->f : (double)value->i;
    return true;
}

bool reflect_unbox(Thread *thread, Object *box, char to, Slot *value) {
    if (!box) return throw_plain(thread, ILLEGAL_ARGUMENT);
    return reflect_widen(thread, box_open(box, value), to, value);
}

static bool check_argument_count(Thread *thread, Handle executable, Handle arguments) {
    int32_t given = arguments ? array_length(handle_get(arguments)) : 0;
    int32_t expected = array_length(reflect_parameter_types(executable));
    if (given == expected) return true;
    if (!jdk->reflection_counts_arguments) return throw_new(thread, ILLEGAL_ARGUMENT, "wrong number of arguments");
    return throw_new(thread, ILLEGAL_ARGUMENT, "wrong number of arguments: %d expected: %d", given, expected);
}

static bool check_receiver(Thread *thread, Handle receiver, Class *owner) {
    if (!receiver) return throw_null_pointer(thread);
    Class *class = handle_class(receiver);
    if (class_is_subtype(class, owner)) return true;
    if (!jdk->reflection_names_receiver)
        return throw_new(thread, ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
    return throw_new(thread, ILLEGAL_ARGUMENT, "object of type %s is not an instance of %s", class_java_name(class),
                     class_java_name(owner));
}

// Lays the arguments out as locals. These hold raw pointers, so it reaches no safepoint unless it throws.
static bool unpack_arguments(Thread *thread, Handle executable, Handle arguments, Slot *slot) {
    Object *types = reflect_parameter_types(executable);
    for (size_t i = 0; i < (size_t)array_length(types); i++) {
        Class *type = FIELD_AT(Class *, access_load(array_slot(types, i)), known_field.Class_vmClass);
        Object *argument = access_load(array_slot(handle_get(arguments), i));
        if (class_is_primitive(type)) {
            if (!reflect_unbox(thread, argument, type->type, slot)) return false;
        } else {
            if (argument && !class_is_subtype(object_class(argument), type)) return throw_mismatch(thread);
            slot->ref = argument;
        }
        slot += type_slots(type->type);
    }
    return true;
}

// The caller must be able to tell what the method threw from its own mistakes.
static void wrap_exception(Thread *thread) {
    Handle cause = exception_take(thread);
    Handle wrapper = call_new(thread, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", cause);
    if (wrapper) throw_object(thread, wrapper);
}

// Runs exactly `target`, and returns its result boxed.
static Handle invoke(Thread *thread, Handle executable, Method *target, Handle receiver, Handle arguments) {
    if (!check_argument_count(thread, executable, arguments)) return NULL;
    Slot slots[target->argument_slots + 1];
    memset(slots, 0, sizeof slots);
    slots[0].ref = handle_get(receiver);
    if (!unpack_arguments(thread, executable, arguments, receiver ? slots + 1 : slots)) return NULL;
    Slot result = call_with_slots(thread, target, slots);
    if (!thread_failed(thread)) return box_new(thread, target->result_type, result);
    wrap_exception(thread);
    return NULL;
}

JNIEXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject executable, jobject receiver, jobjectArray arguments) {
    ENTER_VM(env);
    Method *method = reflect_method_of(executable);
    if (!class_is_initialized(method->owner) && !class_initialize(thread, method->owner)) return NULL;
    if (method_is_static(method)) return invoke(thread, executable, method, NULL, arguments);
    if (!check_receiver(thread, receiver, method->owner)) return NULL;
    if (method->dispatch_index != NO_DISPATCH) method = class_select_method(thread, handle_class(receiver), method);
    if (method) return invoke(thread, executable, method, receiver, arguments);
    wrap_exception(thread);
    return NULL;
}

JNIEXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject executable, jobjectArray arguments) {
    ENTER_VM(env);
    Method *constructor = reflect_method_of(executable);
    Handle object = object_new(thread, constructor->owner);
    if (object) invoke(thread, executable, constructor, object, arguments);
    return thread_failed(thread) ? NULL : object;
}
