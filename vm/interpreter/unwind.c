#include "vm/interpreter/unwind.h"

#include "vm/classes/resolve.h"
#include "vm/concurrency/monitor.h"
#include "vm/events.h"
#include "vm/interpreter/locking.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/stack/continuation.h"
#include "vm/stack/frames.h"

// Needed before any safepoint. The frame's reference map still lists the arguments of the call that threw, but the
// callee was free to overwrite them.
static void clear_operands(Frame *frame) {
    const Code *code = frame->code;
    memset(frame->slots + code->stack_start, 0, (size_t)(code->slot_count - code->stack_start) * sizeof(Slot));
}

// If the class cannot be loaded, that error takes the place of the exception.
static Class *load_catch_type(Thread *thread, Frame *frame, uint16_t index) {
    clear_operands(frame);
    HANDLE_SCOPE(thread);
    Handle exception = exception_take(thread);
    Class *type = resolve_class(thread, method_pool(frame->code->method), index);
    if (type) throw_object(thread, exception);
    return type;
}

static bool catches(Thread *thread, Frame *frame, const CatchEntry *entry) {
    uint32_t bci = instruction_info(frame->code, frame->ip)->bci;
    if (bci < entry->start || bci >= entry->end) return false;
    if (entry->catch_type == 0) return true;
    Class *type = resolved_class(method_pool(frame->code->method), entry->catch_type);
    if (!type) type = load_catch_type(thread, frame, entry->catch_type);
    return type && class_is_subtype(object_class(thread->exception), type);
}

static void unlock_method(Thread *thread, Frame *frame) {
    Object *lock = frame->slots[frame->code->stack_start - 1].ref;
    if (monitor_try_exit(thread, lock)) return;
    clear_operands(frame);
    HANDLE_SCOPE(thread);
    monitor_exit(thread, handle_new(thread, lock));
}

// If the frame's locking is unbalanced, IllegalMonitorStateException takes the place of the exception.
static void unlock_all(Thread *thread, Frame *frame) {
    clear_operands(frame);
    locking_check_end(thread, frame);
    locking_release_all(thread, frame);
}

static NOINLINE void announce(Thread *thread, VmEventKind kind) {
    HANDLE_SCOPE(thread);
    Handle exception = exception_take(thread);
    VM_EVENT(kind, thread, .object = exception);
    throw_object(thread, exception);
}

bool unwind(Thread *thread) {
    assert(thread_failed(thread));
    if (vm_is_listening(VM_EXCEPTION_THROWN)) announce(thread, VM_EXCEPTION_THROWN);
    for (;;) {
        Frame *frame = thread->frame;
        const Code *code = frame->code;
        if (code == &thaw_barrier) {
            continuation_thaw_more(frame);
            continue;
        }
        if (!code->method) {
            if (!code->foreign) return false;
            if (code->foreign->unwind(thread)) return true;
            continue;
        }
        for (uint32_t i = 0; i < code->catch_count; i++) {
            if (!catches(thread, frame, &code->catches[i])) continue;
            frame->ip = code->catches[i].target;
            frame->slots[code->stack_start].ref = thread->exception;
            if (vm_is_listening(VM_EXCEPTION_CAUGHT)) announce(thread, VM_EXCEPTION_CAUGHT);
            thread->exception = NULL;
            return true;
        }
        if (vm_is_listening(VM_FRAME_UNWOUND)) {
            clear_operands(frame);
            announce(thread, VM_FRAME_UNWOUND);
        }
        if (UNLIKELY(code->checks_locking))
            unlock_all(thread, frame);
        else if (code->method->flags & ACC_SYNCHRONIZED)
            unlock_method(thread, frame);
        if (frame == thread->mount) thread->mount = NULL;
        thread->frame = frame + 1;
    }
}
