// JNI: critical sections. Native code gets the address of the elements themselves, and the array is pinned until it is
// released. Meanwhile the thread is in native code like any other, and collections go on. See gc/heap/pins.h.
#include "native/jni/functions.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

static void *pin(Thread *thread, Object *array, jboolean *is_copy) {
    assert(object_shape(array)->kind == SHAPE_PRIMITIVE_ARRAY);
    if (is_copy) *is_copy = JNI_FALSE;
    return array_elements(gc_pin(&thread->mutator, (Object **)handle_new(thread, array)));
}

static void *get_array(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_JNI(env);
    if (handle_class(array)->shape.kind == SHAPE_PRIMITIVE_ARRAY) return pin(thread, handle_get(array), is_copy);
    return throw_new(thread, "java/lang/IllegalArgumentException", "%s is not an array of primitives",
                     class_java_name(handle_class(array)));
}

// The mode says what to do with a copy, so it means nothing here. HotSpot too ends the section after JNI_COMMIT.
static void release_array(JNIEnv *env, jarray array, UNUSED void *elements, UNUSED jint mode) {
    ENTER_VM(env);
    gc_unpin(&thread->mutator, handle_get(array));
}

static bool is_utf16(JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return string_coder(handle_get(string)) == CODER_UTF16;
}

// Latin-1 characters have to be widened, which takes a copy.
static const jchar *get_string(JNIEnv *env, jstring string, jboolean *is_copy) {
    if (!is_utf16(env, string)) return (*env)->GetStringChars(env, string, is_copy);
    ENTER_JNI(env);
    return pin(thread, string_bytes(handle_get(string)), is_copy);
}

static void release_string(JNIEnv *env, jstring string, const jchar *chars) {
    if (!is_utf16(env, string)) return (*env)->ReleaseStringChars(env, string, chars);
    ENTER_VM(env);
    gc_unpin(&thread->mutator, string_bytes(handle_get(string)));
}

void jni_add_critical(JniFunctions *table) {
    table->GetPrimitiveArrayCritical = get_array;
    table->ReleasePrimitiveArrayCritical = release_array;
    table->GetStringCritical = get_string;
    table->ReleaseStringCritical = release_string;
}
