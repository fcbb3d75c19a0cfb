// JNI: objects, their monitors, and the three kinds of reference to them.
#include "vm/objects/objects.h"

#include "native/jni/functions.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/objects/exceptions.h"

static jobject alloc_object(JNIEnv *env, jclass mirror) {
    ENTER_JNI(env);
    return JNI_RESULT(object_new(thread, class_of_mirror(mirror)));
}

static jclass get_object_class(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return local_new(thread, class_mirror(handle_class(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject handle, jclass mirror) {
    ENTER_VM(env);
    Object *object = handle_get(handle);
    return !object || class_is_subtype(object_class(object), class_of_mirror(mirror));
}

// Asking whether a weak reference is cleared must not keep its object alive.
static Object *peek(jobject handle) {
    return handle_kind(handle) == HANDLE_WEAK ? root_peek_weak(handle_root(handle)) : handle_get(handle);
}

static jboolean is_same_object(JNIEnv *env, jobject first, jobject second) {
    ENTER_VM(env);
    return peek(first) == peek(second);
}

static jboolean is_virtual_thread(JNIEnv *env, jobject handle) {
    ENTER_VM(env);
    Object *object = handle_get(handle);
    return object && object_is_virtual_thread(object);
}

// ---- Monitors. ----

static jint use_monitor(JNIEnv *env, jobject handle, void (*operation)(Thread *, Handle)) {
    ENTER_JNI(env);
    Handle object = handle_new(thread, handle_get(handle));
    if (object)
        operation(thread, object);
    else
        throw_null_pointer(thread);
    return thread_failed(thread) ? JNI_ERR : JNI_OK;
}

static jint enter_monitor(JNIEnv *env, jobject object) { return use_monitor(env, object, monitor_enter); }
static jint exit_monitor(JNIEnv *env, jobject object) { return use_monitor(env, object, monitor_exit); }

// ---- Local references. ----

static jobject new_local_ref(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return local_new(thread, handle_get(object));
}

static void delete_local_ref(JNIEnv *env, jobject local) {
    ENTER_VM(env);
    local_delete(thread, local);
}

// The error's own construction takes handles, so a request must leave some.
static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
    enum { KEPT_FOR_THE_VM = 1024 };
    if (capacity < 0) return JNI_ERR;
    if (capacity <= MOST_HANDLES - (jni_thread(env)->handles_top - jni_thread(env)->handles) - KEPT_FOR_THE_VM)
        return JNI_OK;
    ENTER_JNI(env);
    throw_new(thread, "java/lang/OutOfMemoryError", "no room for %d more local JNI references", capacity);
    return JNI_ENOMEM;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    jint status = ensure_local_capacity(env, capacity);
    if (status != JNI_OK) return status;
    ENTER_VM(env);
    local_frame_push(thread);
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    ENTER_VM(env);
    Object *object = handle_get(result);
    local_frame_pop(thread);
    return local_new(thread, object);
}

// ---- Global references, strong and weak. ----

static jobject new_global_ref(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return global_new(handle_get(object), HANDLE_GLOBAL);
}

static jweak new_weak_global_ref(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return global_new(handle_get(object), HANDLE_WEAK);
}

static void delete_global_ref(JNIEnv *env, jobject global) {
    ENTER_VM(env);
    if (handle_kind(global) == HANDLE_GLOBAL || handle_kind(global) == HANDLE_WEAK) global_delete(global);
}

static jobjectRefType get_object_ref_type(UNUSED JNIEnv *env, jobject handle) {
    if (!handle) return JNIInvalidRefType;
    switch (handle_kind(handle)) {
    case HANDLE_GLOBAL: return JNIGlobalRefType;
    case HANDLE_WEAK: return JNIWeakGlobalRefType;
    default: return JNILocalRefType;
    }
}

void jni_add_objects(JniTable *table) {
    table->named.AllocObject = alloc_object;
    table->named.GetObjectClass = get_object_class;
    table->named.IsInstanceOf = is_instance_of;
    table->named.IsSameObject = is_same_object;
    table->numbered[JNI_IS_VIRTUAL_THREAD] = is_virtual_thread;
    table->named.MonitorEnter = enter_monitor;
    table->named.MonitorExit = exit_monitor;
    table->named.NewLocalRef = new_local_ref;
    table->named.DeleteLocalRef = delete_local_ref;
    table->named.EnsureLocalCapacity = ensure_local_capacity;
    table->named.PushLocalFrame = push_local_frame;
    table->named.PopLocalFrame = pop_local_frame;
    table->named.NewGlobalRef = new_global_ref;
    table->named.NewWeakGlobalRef = new_weak_global_ref;
    table->named.DeleteGlobalRef = delete_global_ref;
    table->named.DeleteWeakGlobalRef = delete_global_ref;
    table->named.GetObjectRefType = get_object_ref_type;
}
