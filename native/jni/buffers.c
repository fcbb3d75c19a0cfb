// JNI: direct buffers, which wrap memory outside the heap.
#include "native/jni/functions.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/upcalls.h"

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER_JNI(env);
    if (capacity < 0 || capacity > INT32_MAX)
        return throw_new(thread, "java/lang/IllegalArgumentException",
                         "JNI NewDirectByteBuffer passed capacity %s: (%lld)",
                         capacity < 0 ? "< 0" : "> Integer.MAX_VALUE", (long long)capacity);
    Class *class = class_load_boot(thread, "java/nio/DirectByteBuffer");
    if (!class) return NULL;
    // The constructor that the JDK keeps for JNI takes the capacity as an int or as a long, by version.
    if (class_declared_method(class, SYMBOL("<init>"), SYMBOL("(JJ)V")))
        return JNI_RESULT(call_new(thread, class->name, "(JJ)V", (int64_t)address, (int64_t)capacity));
    return JNI_RESULT(call_new(thread, class->name, "(JI)V", (int64_t)address, (int)capacity));
}

static bool is_direct_buffer(jobject handle) {
    Object *object = handle_get(handle);
    Class *direct = class_find_loaded(&boot_loader, SYMBOL("sun/nio/ch/DirectBuffer"));
    return object && direct && class_is_subtype(object_class(object), direct);
}

static void *get_address(JNIEnv *env, jobject buffer) {
    ENTER_VM(env);
    return is_direct_buffer(buffer) ? (void *)(intptr_t)field_get_int(buffer, "address") : NULL;
}

static jlong get_capacity(JNIEnv *env, jobject buffer) {
    ENTER_VM(env);
    return is_direct_buffer(buffer) ? field_get_int(buffer, "capacity") : -1;
}

void jni_add_buffers(JniFunctions *table) {
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_address;
    table->GetDirectBufferCapacity = get_capacity;
}
