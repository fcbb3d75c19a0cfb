// JNI: critical sections on arrays. Native code gets a copy, so it never holds a collection off.
//
// Such code is written for VMs that hand out the array itself, and two rules keep up that appearance. A thread that
// takes one array twice gets the same copy. And only the bytes that native code has changed are written back, so what
// other threads store in the rest of the array meanwhile is not lost. They are found by comparing with a second,
// untouched copy: the "twin" of Carter, Bennett and Zwaenepoel's Munin (1991).
//
// The JDK's zip library takes a whole array for every few hundred bytes that it works on, which would make copying
// quadratic. It is known neither to block nor to call JNI in between, so it gets the array itself, and its thread
// counts as running until the release: no safepoint comes, and so nothing moves.
#include "native/jni/functions.h"
#include "vm/classes/loader.h"
#include "vm/interpreter/code.h"

typedef struct CriticalArray {
    struct CriticalArray *next;
    Handle array; // Global.
    size_t size;
    unsigned holds;
    _Alignas(max_align_t) uint8_t bytes[]; // The copy, then its twin.
} CriticalArray;

static __thread CriticalArray *held_arrays;

// The link that points to the array's record, or the NULL at the end of the list.
static CriticalArray **link_to(jarray array) {
    CriticalArray **link = &held_arrays;
    while (*link && !handle_equals((*link)->array, array)) link = &(*link)->next;
    return link;
}

static CriticalArray *copy_array(Thread *thread, Object *array) {
    size_t size = (size_t)array_length(array) << object_shape(array)->element_shift;
    CriticalArray *held = jni_allocate_copy(thread, sizeof *held + 2 * size);
    if (!held) return NULL;
    *held = (CriticalArray){.array = global_new(array, HANDLE_GLOBAL), .size = size};
    memcpy(held->bytes, array_elements(array), size);
    memcpy(held->bytes + size, held->bytes, size);
    return held;
}

static void write_changes_back(CriticalArray *held) {
    enum { BLOCK_SIZE = 512 };
    uint8_t *elements = array_elements(handle_get(held->array)), *copy = held->bytes, *twin = copy + held->size;
    for (size_t start = 0; start < held->size; start += BLOCK_SIZE) {
        size_t end = MIN(start + BLOCK_SIZE, held->size);
        if (memcmp(copy + start, twin + start, end - start) == 0) continue;
        for (size_t i = start; i < end; i++) {
            if (copy[i] != twin[i]) elements[i] = twin[i] = copy[i];
        }
    }
}

static void *take_copy(JNIEnv *env, jarray array) {
    ENTER_JNI(env);
    CriticalArray **link = link_to(array);
    if (!*link) *link = copy_array(thread, handle_get(array));
    if (!*link) return NULL;
    (*link)->holds++;
    return (*link)->bytes;
}

static void release_copy(JNIEnv *env, jarray array, jint mode) {
    ENTER_VM(env);
    CriticalArray **link = link_to(array), *held = *link;
    if (!held) return;
    if (mode != JNI_ABORT) write_changes_back(held);
    if (mode == JNI_COMMIT || --held->holds > 0) return;
    *link = held->next;
    global_delete(held->array);
    free(held);
}

static __thread unsigned direct_holds;

static bool is_in_zip_library(const Thread *thread) {
    const Frame *frame = frame_skip_to_java(thread, thread->frame);
    const Class *class = frame ? frame_method(frame)->owner : NULL;
    return class && class->loader == &boot_loader && text_starts_with(class->name, "java/util/zip/");
}

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    Thread *thread = jni_thread(env);
    bool direct = is_in_zip_library(thread);
    if (is_copy) *is_copy = !direct;
    if (!direct) return take_copy(env, array);
    if (direct_holds++ == 0) safepoint_leave(thread);
    return array_elements(handle_get(array));
}

static void release_critical(JNIEnv *env, jarray array, UNUSED void *bytes, jint mode) {
    if (direct_holds == 0)
        release_copy(env, array, mode);
    else if (--direct_holds == 0)
        safepoint_enter(jni_thread(env));
}

void jni_add_critical(JniFunctions *table) {
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
}
