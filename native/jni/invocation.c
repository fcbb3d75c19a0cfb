// JNI's invocation interface: the JavaVM, through which a thread that C code has started joins Java and leaves it.
#include "native/jni/invocation.h"

#include "native/jni/functions.h"
#include "vm/concurrency/java_thread.h"
#include "vm/jdk/version.h"
#include "vm/stack/frames.h"
#include "vm/tools_door.h"

// The libraries' destructors run after the VM's end, with the world stopped for good. One may well wait for a thread of
// its own that detaches itself, so the functions here must then fail rather than wait for the world.
static bool destroyed;

void jni_destroy_vm(Thread *thread) {
    vm_destroy(thread);
    STORE_RELEASE(&destroyed, true);
}

bool jni_version_is_supported(jint version) {
    static const jint versions[] = {0x00010001, 0x00010002, 0x00010004, 0x00010006, 0x00010008, 0x00090000,
                                    0x000A0000, 0x00130000, 0x00140000, 0x00150000, 0x00180000};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (versions[i] == version) return version <= jdk->jni_version;
    }
    return false;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon) {
    if (LOAD_ACQUIRE(&destroyed)) return JNI_ERR;
    // The arguments of JNI 1.1 have another layout, and carry neither a name nor a group.
    bool described = arguments && arguments->version != JNI_VERSION_1_1 && jni_version_is_supported(arguments->version);
    Thread *thread = current_thread;
    if (!thread)
        thread = thread_attach(described ? arguments->name : NULL, described ? arguments->group : NULL, daemon);
    *env = thread ? jni_env(thread) : NULL;
    return thread ? JNI_OK : JNI_ERR;
}

static jint attach_thread(UNUSED JavaVM *vm, void **env, void *arguments) { return attach(env, arguments, false); }
static jint attach_daemon(UNUSED JavaVM *vm, void **env, void *arguments) { return attach(env, arguments, true); }

static bool is_in_native_method(Thread *thread) { return frames_of(thread).method != NULL; }

static jint detach_thread(UNUSED JavaVM *vm) {
    Thread *thread = current_thread;
    if (LOAD_ACQUIRE(&destroyed)) return JNI_ERR;
    if (!thread) return JNI_OK;
    if (is_in_native_method(thread)) return JNI_ERR;
    safepoint_leave(thread);
    while (local_frame_pop(thread)) continue;
    thread->jni_state = NULL;
    safepoint_enter(thread);
    thread_detach(thread);
    return JNI_OK;
}

static jint destroy_vm(UNUSED JavaVM *vm) {
    if (LOAD_ACQUIRE(&destroyed)) return JNI_ERR;
    Thread *thread = current_thread ? current_thread : thread_attach("DestroyJavaVM", NULL, false);
    if (!thread || is_in_native_method(thread)) return JNI_ERR;
    jni_destroy_vm(thread);
    return JNI_OK;
}

// JVMTI is asked for by a version number of its own, even before there is a thread.
static jint get_env(UNUSED JavaVM *vm, void **env, jint version) {
    enum { INTERFACE_MASK = 0x70000000, JVMTI_INTERFACE = 0x30000000 };
    *env = NULL;
    if ((version & INTERFACE_MASK) == JVMTI_INTERFACE && vm_tools) return vm_tools->get_env(env, version);
    // The debugger's agent may still be in a command when the program ends, and takes a refusal for a fatal error.
    if (!current_thread || (LOAD_ACQUIRE(&destroyed) && !current_thread->runs_agent)) return JNI_EDETACHED;
    if (!jni_version_is_supported(version)) return JNI_EVERSION;
    *env = jni_env(current_thread);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_table = {
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};

JavaVM java_vm = &invocation_table;
static bool has_started;

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = has_started && !LOAD_ACQUIRE(&destroyed);
    if (exists && capacity > 0) vms[0] = &java_vm;
    if (count) *count = exists;
    return JNI_OK;
}

static jint get_java_vm(UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &java_vm;
    return JNI_OK;
}

static jint get_version(UNUSED JNIEnv *env) { return jdk->jni_version; }

void jni_add_invocation(JniFunctions *table) {
    has_started = true;
    table->GetJavaVM = get_java_vm;
    table->GetVersion = get_version;
}
