// JNI: binding native methods by hand.
#include "native/jni/bridge.h"
#include "native/jni/functions.h"
#include "vm/classes/dispatch.h"
#include "vm/objects/class.h"
#include "vm/objects/exceptions.h"

// Native code may pass any text as a descriptor, so the message shows one that matches no method as it is.
static Method *find_native(Thread *thread, Class *class, const JNINativeMethod *wanted) {
    Method *method = class_find_method(class, symbol_of(wanted->name), symbol_of(wanted->signature));
    if (method && method->flags & ACC_NATIVE) return method;
    if (method) {
        AUTO_FREE char *description = method_describe(method);
        throw_new(thread, "java/lang/NoSuchMethodError", "Method '%s' is not declared as native", description);
    } else {
        throw_new(thread, "java/lang/NoSuchMethodError", "Method '%s.%s%s' name or signature does not match",
                  class_java_name(class), wanted->name, wanted->signature);
    }
    return NULL;
}

static jint register_natives(JNIEnv *env, jclass mirror, const JNINativeMethod *natives, jint count) {
    ENTER_JNI(env);
    for (jint i = 0; i < count; i++) {
        Method *method = find_native(thread, class_of_mirror(mirror), &natives[i]);
        if (!method) return JNI_ERR;
        bridge_bind(method, natives[i].fnPtr);
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].flags & ACC_NATIVE) bridge_bind(&class->methods[i], NULL);
    }
    return JNI_OK;
}

void jni_add_natives(JniFunctions *table) {
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
