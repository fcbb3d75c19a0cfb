// libmanagement and libmanagement_ext call HotSpot through a private table of functions, and do not load without one.
// gari's built-in methods come before theirs, so its table only has to give a version, and to refuse all else.
#include "native/jni/locals.h"
#include "vm/objects/exceptions.h"
#include "vm/stack/frames.h"

enum { GET_VERSION = 2, TABLE_SIZE = 64 };

static jint requested_version;

static jint get_version(UNUSED JNIEnv *env) { return requested_version; }

static jlong refuse(void) {
    ENTER_JNI(jni_env(current_thread));
    AUTO_FREE char *description = method_describe(frames_of(thread).method);
    throw_unsupported(thread, description);
    return 0;
}

JNIEXPORT void *JVM_GetManagement(jint version) {
    static void *table[TABLE_SIZE];
    requested_version = version;
    for (size_t i = 0; i < TABLE_SIZE; i++) table[i] = i == GET_VERSION ? (void *)get_version : (void *)refuse;
    return table;
}
