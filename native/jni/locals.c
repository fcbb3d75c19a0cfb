// Local frames, the reuse of deleted local references, and the scope of one JNI function.
#include "native/jni/locals.h"

#include "support/cpu.h"
#include "vm/objects/exceptions.h"

// An attached thread uses JNI without being in any native method.
static __thread LocalFrame outermost_frame;

static LocalFrame *newest_frame(Thread *thread) {
    if (UNLIKELY(!thread->jni_state)) {
        outermost_frame = (LocalFrame){.base = thread->handles};
        thread->jni_state = &outermost_frame;
    }
    return thread->jni_state;
}

static void drop_frame(Thread *thread, LocalFrame *frame) {
    assert(thread->jni_state == frame && frame->base <= thread->handles_top);
    thread->handles_top = frame->base;
    thread->jni_state = frame->outer;
}

void local_frame_close(Thread *thread, LocalFrame *frame) {
    while (UNLIKELY(thread->jni_state != frame)) local_frame_pop(thread);
    drop_frame(thread, frame);
}

void local_frame_push(Thread *thread) {
    LocalFrame *frame = allocate_zeroed(1, sizeof *frame);
    local_frame_open(thread, frame);
    frame->pushed = true;
}

bool local_frame_pop(Thread *thread) {
    LocalFrame *frame = thread->jni_state;
    if (!frame || !frame->pushed) return false;
    drop_frame(thread, frame);
    free(frame);
    return true;
}

jobject local_new(Thread *thread, Object *object) {
    LocalFrame *frame = newest_frame(thread);
    size_t size = (size_t)(thread->handles_top - frame->base);
    if (!object || frame->holes <= size / 2) return handle_new(thread, object);
    assert(frame->holes <= size && frame->cursor < size);
    while (frame->base[frame->cursor]) frame->cursor = (frame->cursor + 1) % size;
    frame->holes--;
    frame->base[frame->cursor] = object;
    return (jobject)&frame->base[frame->cursor];
}

void local_delete(Thread *thread, jobject local) {
    Object **entry = (Object **)local;
    if (entry < thread->handles || entry >= thread->handles_top || !*entry) return;
    *entry = NULL;
    LocalFrame *frame = newest_frame(thread);
    while (frame && entry < frame->base) frame = frame->outer;
    if (frame) frame->holes++;
}

JniScope jni_scope_open(JNIEnv *env) {
    Thread *thread = jni_thread(env);
    safepoint_leave(thread);
    JniScope scope = {
        .thread = thread, .top = thread->handles_top, .callers_float_mode = cpu_set_float_mode(CPU_JAVA_FLOAT_MODE)};
    if (UNLIKELY(thread_failed(thread))) scope.earlier_exception = exception_take(thread);
    return scope;
}

static void release_handles(JniScope *scope) {
    Thread *thread = scope->thread;
    if (UNLIKELY(scope->earlier_exception) && !thread_failed(thread))
        thread->exception = handle_get(scope->earlier_exception);
    scope->earlier_exception = NULL;
    thread->handles_top = scope->top;
}

jobject jni_scope_result(JniScope *scope, Handle result) {
    Object *object = handle_get(result);
    release_handles(scope);
    jobject local = local_new(scope->thread, object);
    scope->top = scope->thread->handles_top;
    return local;
}

void jni_scope_close(JniScope *scope) {
    cpu_set_float_mode(scope->callers_float_mode);
    release_handles(scope);
    safepoint_enter(scope->thread);
}
