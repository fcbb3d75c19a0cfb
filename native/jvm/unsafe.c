// The methods of jdk.internal.misc.Unsafe that can throw, block or allocate. Its Java code has checked most arguments.
// Loads and stores are in native/intrinsics/unsafe.c.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/jvm/reflect.h"
#include "native/jvm/threads.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/java_thread.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"

// ---- Memory outside the heap. ----

static jlong allocate_memory(UNUSED JNIEnv *env, UNUSED jobject self, jlong size) {
    return (jlong)malloc((size_t)size);
}

static jlong reallocate_memory(UNUSED JNIEnv *env, UNUSED jobject self, jlong address, jlong size) {
    return (jlong)realloc((void *)address, (size_t)size);
}

static void free_memory(UNUSED JNIEnv *env, UNUSED jobject self, jlong address) { free((void *)address); }

// The native form of a load, store or copy is reached only when its intrinsic has declined: see native/mapped_fault.h.
static jlong throw_fault(JNIEnv *env) {
    ENTER_VM(env);
    throw_new(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
    return 0;
}

// ---- Where fields and elements lie. ----

static Field *field_of_kind(Thread *thread, jobject reflected, bool is_static) {
    Field *field = reflect_field_of(reflected);
    if (!!(field->flags & ACC_STATIC) == is_static) return field;
    return throw_plain(thread, "java/lang/IllegalArgumentException");
}

static jlong object_field_offset(JNIEnv *env, UNUSED jobject self, jobject reflected) {
    ENTER_VM(env);
    Field *field = field_of_kind(thread, reflected, false);
    return field ? field->offset : 0;
}

static jlong static_field_offset(JNIEnv *env, UNUSED jobject self, jobject reflected) {
    ENTER_VM(env);
    Field *field = field_of_kind(thread, reflected, true);
    return field ? field->offset : 0;
}

static jobject static_field_base(JNIEnv *env, UNUSED jobject self, jobject reflected) {
    ENTER_VM(env);
    Field *field = field_of_kind(thread, reflected, true);
    return field ? class_handle(thread, field->owner) : NULL;
}

static jlong named_field_offset(JNIEnv *env, UNUSED jobject self, jclass mirror, jstring string) {
    ENTER_VM(env);
    Symbol name = string_to_symbol(string);
    Field *field = class_declared_field(class_of_mirror(mirror), name, NULL);
    if (field) return field->offset;
    throw_new(thread, "java/lang/InternalError", "%s", name);
    return 0;
}

static bool check_array_class(Thread *thread, const Class *class) {
    if (class_is_array(class)) return true;
    return throw_new(thread, "java/lang/IllegalArgumentException", "%s is not an array class", class_java_name(class));
}

static jint array_base_offset(JNIEnv *env, UNUSED jobject self, jclass mirror) {
    ENTER_VM(env);
    return check_array_class(thread, class_of_mirror(mirror)) ? ARRAY_HEADER_SIZE : 0;
}

static jint array_index_scale(JNIEnv *env, UNUSED jobject self, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    return check_array_class(thread, class) ? 1 << class->shape.element_shift : 0;
}

// ---- Classes and objects. ----

static jboolean should_be_initialized(JNIEnv *env, UNUSED jobject self, jclass mirror) {
    ENTER_VM(env);
    Class *class = class_of_mirror(mirror);
    return class->file && !class_is_initialized(class);
}

static void ensure_initialized(JNIEnv *env, UNUSED jobject self, jclass mirror) {
    ENTER_VM(env);
    class_initialize(thread, class_of_mirror(mirror));
}

static jclass define_class(JNIEnv *env, UNUSED jobject self, jstring name, jbyteArray array, jint offset, jint length,
                           jobject loader, jobject protection_domain) {
    ENTER_VM(env);
    if (offset < 0 || length < 0 || offset > array_length(handle_get(array)) - length)
        return throw_plain(thread, "java/lang/ArrayIndexOutOfBoundsException");
    AUTO_FREE uint8_t *bytes = allocate_zeroed((size_t)length + 1, 1);
    memcpy(bytes, (uint8_t *)array_elements(handle_get(array)) + offset, (size_t)length);
    ClassDefinition definition = {
        .loader = loader_of(loader),
        .name = name ? string_to_internal_name(name) : NULL,
        .bytes = bytes,
        .length = (size_t)length,
        .protection_domain = protection_domain,
    };
    return class_handle(thread, class_define(thread, &definition));
}

static jobject allocate_instance(JNIEnv *env, UNUSED jobject self, jclass mirror) {
    ENTER_VM(env);
    if (mirror) return object_new(thread, class_of_mirror(mirror));
    return throw_null_pointer(thread);
}

static void throw_exception(JNIEnv *env, UNUSED jobject self, jthrowable exception) {
    ENTER_VM(env);
    if (exception)
        throw_object(thread, exception);
    else
        throw_null_pointer(thread);
}

// ---- Threads and the system. ----

// An absolute time is in milliseconds of the wall clock. A relative one is in nanoseconds, and 0 means for ever.
static int64_t park_deadline(bool is_absolute, int64_t time) {
    if (is_absolute) {
        int64_t now = clock_wall() / NANOS_PER_MILLI;
        return deadline_after_millis(time > now ? time - now : 0);
    }
    return time == 0 ? NO_DEADLINE : deadline_after(MAX(time, 0));
}

static void park(JNIEnv *env, UNUSED jobject self, jboolean is_absolute, jlong time) {
    ENTER_VM(env);
    thread_park(thread, park_deadline(is_absolute, time));
}

static void unpark(JNIEnv *env, UNUSED jobject self, jobject object) {
    ENTER_VM(env);
    Thread *target = object ? thread_of(handle_get(object)) : NULL;
    if (target) thread_unpark(target);
}

static jint get_load_average(JNIEnv *env, UNUSED jobject self, jdoubleArray array, jint wanted) {
    double averages[3];
    int count = getloadavg(averages, MIN(wanted, (int)COUNT_OF(averages)));
    if (count > 0) (*env)->SetDoubleArrayRegion(env, array, 0, count, averages);
    return count;
}

static jobject get_uncompressed_object(JNIEnv *env, UNUSED jobject self, UNUSED jlong address) {
    ENTER_VM(env);
    return throw_unsupported(thread, "Unsafe.getUncompressedObject");
}

#define UNSAFE "jdk/internal/misc/Unsafe"

// The writeback methods are absent: the JDK calls them only if the VM reports a size for flushing cache lines.
const Builtin unsafe_builtins[] = {
    {UNSAFE, "allocateMemory0", NULL, allocate_memory},
    {UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {UNSAFE, "freeMemory0", NULL, free_memory},
    {UNSAFE, "objectFieldOffset0", NULL, object_field_offset},
    {UNSAFE, "objectFieldOffset1", NULL, named_field_offset},
    {UNSAFE, "staticFieldOffset0", NULL, static_field_offset},
    {UNSAFE, "staticFieldBase0", NULL, static_field_base},
    {UNSAFE, "arrayBaseOffset0", NULL, array_base_offset},
    {UNSAFE, "arrayIndexScale0", NULL, array_index_scale},
    {UNSAFE, "shouldBeInitialized0", NULL, should_be_initialized},
    {UNSAFE, "ensureClassInitialized0", NULL, ensure_initialized},
    {UNSAFE, "defineClass0", NULL, define_class},
    {UNSAFE, "allocateInstance", NULL, allocate_instance},
    {UNSAFE, "throwException", NULL, throw_exception},
    {UNSAFE, "park", NULL, park},
    {UNSAFE, "unpark", NULL, unpark},
    {UNSAFE, "getLoadAverage0", NULL, get_load_average},
    {UNSAFE, "getUncompressedObject", NULL, get_uncompressed_object},
    {UNSAFE, NULL, NULL, throw_fault},
    {0},
};
