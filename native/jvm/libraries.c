// Loading native libraries, and the small services that the JDK's own expect of a VM.
#include "native/jvm/libraries.h"

#include <dlfcn.h>
#include <stdio.h>

#include "native/jni/functions.h"
#include "support/cpu.h"
#include "vm/objects/exceptions.h"
#include "vm/options/options.h"

static void *libjava;

// By its full path, because the system may have another library of the same name.
static void *open_jdk_library(const char *file_name) {
    AUTO_FREE char *path = text_format("%s/lib/%s", options.jdk_path, file_name);
    return dlopen(path, RTLD_LAZY);
}

void libjava_load(void) {
    libjava = open_jdk_library("libjava.so");
    if (!libjava) fail("cannot load libjava.so of the JDK in %s: %s", options.jdk_path, dlerror());
}

void *libjava_find(const char *name) { return dlsym(libjava, name); }

JNIEXPORT void *JVM_LoadZipLibrary(void) { return open_jdk_library("libzip.so"); }

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure) {
    void *library = dlopen(path, RTLD_LAZY);
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE); // The library's constructors have run.
    if (!library && throw_on_failure) {
        AUTO_FREE char *message = text_format("%s: %s", path, dlerror());
        ENTER_VM(jni_env(current_thread));
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s", message);
    }
    return library;
}

JNIEXPORT void JVM_UnloadLibrary(void *library) { dlclose(library); }
JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name) { return dlsym(library, name); }
JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return jni_version_is_supported(version); }

// Only Windows spells paths differently.
JNIEXPORT char *JVM_NativePath(char *path) { return path; }

// ---- Raw monitors: locks for native code, which is safe while it waits for one. ----

JNIEXPORT void *JVM_RawMonitorCreate(void) {
    pthread_mutex_t *lock = allocate_zeroed(1, sizeof(pthread_mutex_t));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return lock;
}

JNIEXPORT void JVM_RawMonitorDestroy(void *lock) {
    pthread_mutex_destroy(lock);
    free(lock);
}

JNIEXPORT jint JVM_RawMonitorEnter(void *lock) { return pthread_mutex_lock(lock); }
JNIEXPORT void JVM_RawMonitorExit(void *lock) { pthread_mutex_unlock(lock); }

// ---- Formatting. Unlike C's functions, these answer -1 when the text does not fit. ----

JNIEXPORT int jio_vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
    if ((ptrdiff_t)size <= 0) return -1;
    int length = vsnprintf(out, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length;
}

JNIEXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
