// HotSpotDiagnosticMXBean: heap dumps, and the values of flags.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "vm/diagnostics/heap_dump.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/options/flags.h"
#include "vm/options/options.h"
#include "vm/upcalls.h"

// A file's name is in standard UTF-8, which differs from the VM's beyond U+FFFF. To be freed; NULL after throwing.
static char *file_name(Thread *thread, Handle file, const char *exception_class) {
    Handle bytes = call_virtual(thread, file, "getBytes", "(Ljava/lang/String;)[B", string_new(thread, "UTF-8")).handle;
    if (!bytes) return NULL;
    int length = array_length(handle_get(bytes));
    const char *text = array_elements(handle_get(bytes));
    if (!memchr(text, 0, (size_t)length)) return text_format("%.*s", length, text);
    return throw_new(thread, exception_class, "Invalid file path");
}

static void dump_heap(JNIEnv *env, UNUSED jobject bean, jstring file, jboolean live_only) {
    ENTER_VM(env);
    AUTO_FREE char *path = file_name(thread, file, "java/io/IOException");
    AUTO_FREE char *problem = path ? heap_dump_write(thread, path, live_only) : NULL;
    if (problem) throw_new(thread, "java/io/IOException", "%s", problem);
}

static void set_dump_switch(UNUSED JNIEnv *env, UNUSED jclass class, jboolean on) {
    STORE_RELAXED(&options.heap_dump_on_out_of_memory, on);
}

// The former text stays, since another thread may be reading it.
static void set_dump_path(JNIEnv *env, UNUSED jclass class, jstring file) {
    ENTER_VM(env);
    const char *path = file_name(thread, file, "java/lang/IllegalArgumentException");
    if (path) STORE_RELEASE(&options.heap_dump_path, path);
}

static jstring get_value(JNIEnv *env, UNUSED jclass class, jstring name) {
    ENTER_VM(env);
    AUTO_FREE char *text = string_to_text(name);
    AUTO_FREE char *value = flag_value(text);
    return string_new(thread, value);
}

static jboolean was_given(JNIEnv *env, UNUSED jclass class, jstring name) {
    ENTER_VM(env);
    AUTO_FREE char *text = string_to_text(name);
    return flag_was_given(text);
}

const Builtin diagnostic_bean_builtins[] = {
    {"com/sun/management/internal/HotSpotDiagnostic", "dumpHeap0", NULL, dump_heap},
    {"com/sun/management/internal/Flag", "valueOf", NULL, get_value},
    {"com/sun/management/internal/Flag", "wasGiven", NULL, was_given},
    {"com/sun/management/internal/Flag", "setDumpSwitch", NULL, set_dump_switch},
    {"com/sun/management/internal/Flag", "setDumpPath", NULL, set_dump_path},
    {0},
};
