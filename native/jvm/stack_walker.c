// java.lang.StackWalker. The JDK calls JVM_CallStackWalk, which fills a first batch of frames and calls back into Java.
// The user's code runs inside that call, so the frames below it stay as they are, and each further batch goes on from
// where the last one ended. The JDK keeps the address of that position as its "anchor".
//
// The entry points have other parameters in each JDK, so they read those that differ as variable arguments.
#include "native/jni/jni_env.h"
#include "native/jvm/stack_trace.h"
#include "vm/invoke/member_name.h"
#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/stack/continuation.h"
#include "vm/upcalls.h"

// The bits of a walk's mode, as StackStreamFactory declares them.
enum { WALK_CLASSES_ONLY = 0x2, WALK_FOR_CALLER = 0x4, WALK_SHOW_HIDDEN = 0x20, WALK_LIVE_FRAMES = 0x100 };

typedef struct {
    JavaFrame next;
    int32_t mode;
} Walk;

typedef struct {
    int32_t size; // As the JDK gave it: with or without the reserved elements before `start`.
    int32_t start, end;
    Handle buffer;
} Batch;

// ---- One frame. ----

// Java sees offsets in the class file, which differ from the interpreter's where subroutines were inlined.
static int32_t original_bci(const Method *method, uint32_t bci) {
    return method->bytecode && method->bytecode->origins ? method->bytecode->origins[bci] : (int32_t)bci;
}

// Any copy of a subroutine's instruction will do, since all have the same line.
static uint32_t inlined_bci(const Method *method, uint32_t original) {
    const MethodCode *code = method->bytecode;
    for (uint32_t bci = 0; code && code->origins && bci < code->length; bci++) {
        if (code->origins[bci] == original) return bci;
    }
    return original;
}

static bool fill_class_frame_info(Thread *thread, Handle info, Method *method, bool class_only) {
    Handle member = class_only ? class_handle(thread, method->owner) : resolved_method_name_new(thread, method);
    if (!member) return false;
    field_set_ref(info, "classOrMemberName", member);
    // Where a MemberName has its kind of reference, the walker keeps flags of its own.
    int32_t flags = member_flags_of_method(method, false) & ((1 << MEMBER_KIND_SHIFT) - 1);
    field_set_int(info, "flags", field_get_int(info, "flags") | flags | (method->hidden ? MEMBER_HIDDEN : 0));
    return true;
}

static bool fill_frame(Thread *thread, const Walk *walk, const Batch *batch) {
    assert(walk->next.method && batch->end < array_length(handle_get(batch->buffer)));
    HANDLE_SCOPE(thread);
    Method *method = walk->next.method;
    bool class_only = walk->mode & WALK_CLASSES_ONLY;
    if (class_only && !jdk->walk_counts_frames) {
        array_set(batch->buffer, batch->end, class_handle(thread, method->owner));
        return true;
    }
    Handle info = array_get(thread, batch->buffer, batch->end);
    if (!class_only) field_set_int(info, "bci", original_bci(method, frame_bci(&walk->next)));
    if (jdk->walk_counts_frames) return fill_class_frame_info(thread, info, method, class_only);
    return member_name_set_method(thread, field_get_ref(thread, info, "memberName"), method, false);
}

static Method *frame_info_method(Thread *thread, Handle info) {
    if (!jdk->walk_counts_frames) return member_name_target(field_get_ref(thread, info, "memberName"));
    Object *name = handle_get(field_get_ref(thread, info, "classOrMemberName"));
    return FIELD_AT(Method *, name, known_field.ResolvedMethodName_vmTarget);
}

JNIEXPORT void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject info) {
    ENTER_VM(env);
    const Method *method = frame_info_method(thread, info);
    Handle name = string_literal(thread, method->name);
    Handle descriptor = name ? string_literal(thread, method->descriptor) : NULL;
    if (!descriptor) return;
    field_set_ref(info, "name", name);
    if (!field_get_ref(thread, info, "type")) field_set_ref(info, "type", descriptor);
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject info) {
    ENTER_VM(env);
    const Method *method = frame_info_method(thread, info);
    uint32_t bci = inlined_bci(method, (uint32_t)field_get_int(info, "bci"));
    stack_trace_fill_element(thread, element, backtrace_entry(method, bci));
}

// ---- Batches. ----

static Batch read_batch(va_list *arguments) {
    Batch batch;
    batch.size = va_arg(*arguments, jint);
    batch.start = batch.end = va_arg(*arguments, jint);
    batch.buffer = va_arg(*arguments, jobjectArray);
    return batch;
}

static bool fill_batch(Thread *thread, Walk *walk, Batch *batch) {
    int32_t limit = jdk->walk_counts_frames ? batch->size : batch->start + batch->size;
    if (limit > array_length(handle_get(batch->buffer)))
        return throw_new(thread, "java/lang/IllegalArgumentException", "not enough space in buffers");
    bool for_caller = walk->mode & WALK_FOR_CALLER;
    for (; walk->next.method && batch->end < limit; frame_to_caller(&walk->next)) {
        const Method *method = walk->next.method;
        if (method->hidden && (for_caller || !(walk->mode & WALK_SHOW_HIDDEN))) continue;
        if (for_caller && batch->end == batch->start && method->caller_sensitive) {
            AUTO_FREE char *description = method_describe(method);
            return throw_new(thread, "java/lang/UnsupportedOperationException",
                             "StackWalker::getCallerClass called from @CallerSensitive %s method", description);
        }
        if (!fill_frame(thread, walk, batch)) return false;
        batch->end++;
    }
    return true;
}

static bool is_walker(const Class *class) {
    return class_extends_boot_class(class, SYMBOL("java/lang/StackWalker")) ||
           class_extends_boot_class(class, SYMBOL("java/lang/StackStreamFactory$AbstractStackWalker"));
}

// Then come a scope and a continuation in some JDKs, and the batch.
JNIEXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jint mode, jint skip, ...) {
    ENTER_VM(env);
    va_list arguments;
    va_start(arguments, skip);
    Handle continuation = NULL;
    if (jdk->walk_takes_continuation) {
        (void)va_arg(arguments, jobject);
        continuation = va_arg(arguments, jobject);
    }
    Batch batch = read_batch(&arguments);
    va_end(arguments);
    if (mode & WALK_LIVE_FRAMES) return throw_unsupported(thread, "LiveStackFrame");

    AUTO_FREE Thread *view = continuation ? view_of_frozen(thread, handle_get(continuation)) : NULL;
    Walk walk = {view ? frames_of(view) : continuation ? (JavaFrame){0} : frames_of(thread), mode};
    while (walk.next.method && is_walker(walk.next.method->owner)) frame_to_caller(&walk.next);
    for (jint i = 0; walk.next.method && i < skip; i++) frame_to_caller(&walk.next);
    if (!fill_batch(thread, &walk, &batch)) return NULL;
    int32_t count = jdk->walk_counts_frames ? batch.end - batch.start : batch.size;
    Result result = call_special(thread, walker, handle_class(walker), "doStackWalk", "(JIIII)Ljava/lang/Object;",
                                 (int64_t)(intptr_t)&walk, skip, count, batch.start, batch.end);
    return result.handle;
}

// Then come the number of frames in the last batch in some JDKs, and the batch.
JNIEXPORT jint JVM_MoreStackWalk(JNIEnv *env, UNUSED jobject walker, UNUSED jint mode, jlong anchor, ...) {
    ENTER_VM(env);
    va_list arguments;
    va_start(arguments, anchor);
    if (jdk->walk_counts_frames) (void)va_arg(arguments, jint);
    Batch batch = read_batch(&arguments);
    va_end(arguments);
    if (!fill_batch(thread, (Walk *)(intptr_t)anchor, &batch)) return 0;
    return jdk->walk_counts_frames ? batch.end - batch.start : batch.end;
}

JNIEXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, UNUSED jobject walker, UNUSED jlong anchor,
                                            UNUSED jobjectArray buffer, UNUSED jobject continuation) {
    ENTER_VM(env);
    throw_unsupported(thread, "Walking nested continuations");
}
