// java.lang.reflect.Array: arrays whose type is known only at run time.
#include "classfile/bytecode.h"
#include "classfile/descriptor.h"
#include "native/jni/functions.h"
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "vm/objects/boxes.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

static const char ILLEGAL_ARGUMENT[] = "java/lang/IllegalArgumentException";

// The type of the elements, or 0 after throwing.
static char check_array(Thread *thread, Handle array, bool must_be_primitive) {
    if (!array) {
        throw_null_pointer(thread);
        return 0;
    }
    const Class *component = handle_class(array)->component;
    if (component && (!must_be_primitive || class_is_primitive(component))) return component->type;
    throw_new(thread, ILLEGAL_ARGUMENT, "Argument is not an array%s", component ? " of primitive type" : "");
    return 0;
}

// Where the element lies in the array, or 0 after throwing.
static size_t element_offset(Thread *thread, Handle array, int32_t index) {
    if (index >= 0 && index < array_length(handle_get(array)))
        return ARRAY_HEADER_SIZE + ((size_t)index << handle_class(array)->shape.element_shift);
    throw_plain(thread, "java/lang/ArrayIndexOutOfBoundsException");
    return 0;
}

JNIEXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array) {
    ENTER_VM(env);
    return check_array(thread, array, false) ? array_length(handle_get(array)) : 0;
}

JNIEXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index) {
    ENTER_VM(env);
    char type = check_array(thread, array, false);
    size_t offset = type ? element_offset(thread, array, index) : 0;
    return offset ? box_new(thread, type, value_load(handle_get(array), offset, type)) : NULL;
}

// libjava names a primitive type by the code that the newarray instruction has for it.
JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint wanted_code) {
    ENTER_VM(env);
    char type = check_array(thread, array, true);
    size_t offset = type ? element_offset(thread, array, index) : 0;
    if (!offset) return (jvalue){.j = 0};
    Slot value = value_load(handle_get(array), offset, type);
    reflect_widen(thread, type, bytecode_array_type(wanted_code), &value);
    return jvalue_of_primitive(value);
}

JNIEXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject element) {
    ENTER_VM(env);
    char type = check_array(thread, array, false);
    // A null for a primitive is refused before the index is looked at, as in HotSpot.
    if (type && type != 'L' && !element) throw_plain(thread, ILLEGAL_ARGUMENT);
    size_t offset = thread_failed(thread) ? 0 : element_offset(thread, array, index);
    if (!offset) return;
    Slot value = {.ref = handle_get(element)};
    if (type != 'L') {
        if (!reflect_unbox(thread, handle_get(element), type, &value)) return;
    } else if (element && !class_is_subtype(handle_class(element), handle_class(array)->component)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "array element type mismatch");
        return;
    }
    value_store(handle_get(array), offset, type, value);
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue element,
                                            unsigned char given_code) {
    ENTER_VM(env);
    char type = check_array(thread, array, true);
    size_t offset = type ? element_offset(thread, array, index) : 0;
    char given = bytecode_array_type(given_code);
    Slot value = slot_of_jvalue(given, element);
    if (offset && reflect_widen(thread, given, type, &value)) value_store(handle_get(array), offset, type, value);
}

// `lengths` has one entry for each dimension that is added to the component's own.
static Handle make_array(Thread *thread, Class *class, int32_t dimensions, const int32_t *lengths) {
    if (!class) return throw_null_pointer(thread);
    for (int32_t i = 0; i < dimensions; i++) {
        if (lengths[i] >= 0) continue;
        return throw_new(thread, "java/lang/NegativeArraySizeException", "%d", lengths[i]);
    }
    if (class->type == 'V' || strspn(class->name, "[") + (size_t)dimensions > MOST_DIMENSIONS)
        return throw_plain(thread, ILLEGAL_ARGUMENT);
    for (int32_t i = 0; class && i < dimensions; i++) class = class_array_of(thread, class);
    if (!class) return NULL;
    return dimensions == 1 ? array_new(thread, class, lengths[0]) : array_new_multi(thread, class, dimensions, lengths);
}

JNIEXPORT jobject JVM_NewArray(JNIEnv *env, jclass component, jint length) {
    ENTER_VM(env);
    return make_array(thread, class_of_mirror(component), 1, &length);
}

JNIEXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass component, jintArray length_array) {
    ENTER_VM(env);
    if (!check_array(thread, length_array, true)) return NULL;
    int32_t dimensions = array_length(handle_get(length_array));
    if (dimensions == 0 || dimensions > MOST_DIMENSIONS) return throw_plain(thread, ILLEGAL_ARGUMENT);
    int32_t lengths[MOST_DIMENSIONS];
    memcpy(lengths, array_elements(handle_get(length_array)), (size_t)dimensions * sizeof(int32_t));
    return make_array(thread, class_of_mirror(component), dimensions, lengths);
}
