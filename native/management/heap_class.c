// The native methods of gari.Heap.
#include "gc/layout.h"
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "vm/diagnostics/explain.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

// NULL after throwing.
static Object *required(Thread *thread, Handle handle) {
    Object *object = handle_get(handle);
    if (!object) throw_null_pointer(thread);
    return object;
}

static jlong address_of(JNIEnv *env, UNUSED jclass class, jobject handle) {
    ENTER_VM(env);
    return (jlong)required(thread, handle);
}

static jlong size_of(JNIEnv *env, UNUSED jclass class, jobject handle) {
    ENTER_VM(env);
    Object *object = required(thread, handle);
    return object ? (jlong)object_size(object) : 0;
}

static jstring space_of(JNIEnv *env, UNUSED jclass class, jobject handle) {
    ENTER_VM(env);
    Object *object = required(thread, handle);
    return object ? string_new(thread, layout_part_of(object).name) : NULL;
}

static jint age_of(JNIEnv *env, UNUSED jclass class, jobject handle) {
    ENTER_VM(env);
    Object *object = required(thread, handle);
    return object ? (jint)layout_age_of(object) : 0;
}

static jstring path_to(JNIEnv *env, UNUSED jclass class, jobject handle) {
    ENTER_VM(env);
    AUTO_FREE char *path = required(thread, handle) ? explain_path(thread, handle) : NULL;
    return path ? string_new(thread, path) : NULL;
}

static void collect_young(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    gc_collect_young(&thread->mutator, GC_CAUSE_YOUNG_REQUEST);
}

static void collect_full(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    gc_collect(&thread->mutator, GC_CAUSE_SYSTEM_GC);
}

const Builtin heap_class_builtins[] = {
    {"gari/Heap", "addressOf", NULL, address_of},     {"gari/Heap", "sizeOf", NULL, size_of},
    {"gari/Heap", "spaceOf", NULL, space_of},         {"gari/Heap", "ageOf", NULL, age_of},
    {"gari/Heap", "pathTo", NULL, path_to},           {"gari/Heap", "collectYoung", NULL, collect_young},
    {"gari/Heap", "collectFull", NULL, collect_full}, {0},
};
