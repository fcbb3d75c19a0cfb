// The instructions that mount and unmount continuations. vm/stack/continuation.h has the idea.
#include "vm/classes/dispatch.h"
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/events.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/translate.h"
#include "vm/jdk/known.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/stack/continuation.h"

// For a slow path that has changed the thread's top frame.
static HANDLER(op_go_on_at_top) {
    frame = thread->frame;
    slots = frame->slots;
    GO_TO(frame->ip);
}

static Waiter **waiter_of(const Frame *entry) {
    return &FIELD_AT(Waiter *, entry->slots[ENTRY_CONTINUATION].ref, known_field.Continuation_vmWaiter);
}

// ---- Mounting. ----

// A method has returned to the barrier. Its real caller takes the barrier's place, and gets the result.
static HANDLER(op_pass_barrier) {
    Slot result = slots[ENTRY_RESULT];
    continuation_thaw_more(frame);
    ip = frame->ip;
    slots = frame->slots;
    if (!frame->code->method || instruction_info(frame->code, ip)->method->result_type != 'V') slots[ip->a] = result;
    NEXT();
}

static Code *code_of_enter(Thread *thread, const Class *continuation) {
    static Code *code;
    if (LOAD_ACQUIRE(&code)) return code;
    STORE_RELAXED(&thaw_barrier.instructions[1].handler, op_pass_barrier);
    Method *enter = class_find_method(continuation, SYMBOL("enter"), SYMBOL("(Ljdk/internal/vm/Continuation;Z)V"));
    STORE_RELEASE(&code, method_code(thread, enter));
    return code;
}

static bool push_first_frame(Thread *thread, Code *code) {
    Frame *entry = thread->frame;
    Slot *slots = entry->slots + entry->ip->d;
    if (!frame_fits(entry, slots, code, 0)) return false;
    slots[0] = entry->slots[ENTRY_CONTINUATION];
    slots[1].i = false;
    *--thread->frame = (Frame){code->instructions, slots, code};
    return true;
}

SLOW_PATH(op_enter_continuation) {
    Frame *entry = thread->frame;
    Code *enter = code_of_enter(thread, entry->code->method->owner);
    if (!enter) return op_unwind;
    continuation_mark_entry(thread, slots[2].i);
    bool is_frozen = object_load(slots[ENTRY_CONTINUATION].ref, known_field.Continuation_vmFrames);
    if (!(is_frozen ? continuation_resume(thread) : push_first_frame(thread, enter)))
        return throw_stack_overflow(thread);
    if (*waiter_of(entry)) monitor_stop_waiting(thread, *waiter_of(entry));
    *waiter_of(entry) = NULL;
    VM_EVENT(VM_THREAD_SWITCHED, thread);
    return op_go_on_at_top;
}

// ---- Unmounting. ----

SLOW_PATH(op_announce_leaving) {
    VM_EVENT(VM_THREAD_SWITCHED, thread);
    return op_next;
}

HANDLER(op_leave_continuation) {
    if (frame == thread->mount) thread->mount = NULL;
    if (vm_is_listening(VM_THREAD_SWITCHED)) CONTINUE_IN(op_announce_leaving);
    NEXT();
}

static Handler *unmount(Thread *thread, Frame *entry, Handle frozen, Waiter *waiter) {
    continuation_suspend(thread, entry, frozen);
    *waiter_of(entry) = waiter;
    if (entry == thread->mount) thread->mount = NULL;
    entry->ip++;
    return op_go_on_at_top;
}

// The method's result is zero once the continuation runs again, or else why it could not yield.
SLOW_PATH(op_yield) {
    Pinned pinned;
    Frame *entry = continuation_find_entry(thread, &pinned);
    slots[ip->a].i = NOT_PINNED;
    thread->frame->ip++;
    Handle frozen = pinned ? NULL : continuation_freeze(thread, entry, NULL);
    if (frozen) return unmount(thread, entry, frozen, NULL);
    slots[ip->a].i = pinned ? pinned : PINNED_BY_NATIVE;
    return op_next;
}

// ---- Monitors. A virtual thread that cannot unmount, even for lack of memory, waits on its carrier. ----

// It will go on at `resume`.
static Handle freeze_for_monitor(Thread *thread, Handle object, Instruction *resume) {
    Pinned pinned;
    if (!thread_may_unmount_for_monitor(thread) || continuation_find_entry(thread, &pinned) != thread->mount || pinned)
        return NULL;
    Instruction *ip = thread->frame->ip;
    thread->frame->ip = resume;
    Handle frozen = continuation_freeze(thread, thread->mount, object);
    thread->frame->ip = ip;
    exception_take(thread);
    return frozen;
}

// Returns NULL with the monitor locked. Otherwise the thread has unmounted, and will run the instruction again.
static Handler *lock_or_unmount(Thread *thread, Handle object) {
    while (!monitor_spin_to_lock(handle_get(object))) {
        Handle frozen = freeze_for_monitor(thread, object, thread->frame->ip);
        if (!frozen) {
            monitor_lock(thread, object);
            break;
        }
        Waiter *waiter = monitor_enter_unmounted(thread, object);
        if (waiter) return unmount(thread, thread->mount, frozen, waiter);
    }
    return NULL;
}

SLOW_PATH(op_enter_unmounted) {
    Handler *unmounted = lock_or_unmount(thread, handle_new(thread, slots[ip->b].ref));
    if (unmounted) return unmounted;
    thread_push_monitor(thread, (HeldMonitor){slots[ip->b].ref, false});
    return op_next;
}

// The slots have the object and the milliseconds. Whatever would throw is left to the native method behind.
SLOW_PATH(op_wait_unmounted) {
    if (!thread->mount || !monitor_is_held(thread, slots[0].ref) || thread_is_interrupted(thread)) return op_next;
    Handle object = handle_new(thread, slots[0].ref), frozen = freeze_for_monitor(thread, object, ip + ip->x);
    return frozen ? unmount(thread, thread->mount, frozen, monitor_wait_unmounted(thread, object, slots[1].i))
                  : op_next;
}

// As in monitor_wait, the monitor has stayed in the thread's stack of them.
SLOW_PATH(op_end_wait) {
    Handler *unmounted = lock_or_unmount(thread, handle_new(thread, slots[0].ref));
    if (unmounted) return unmounted;
    if (!field_get_int(handle_new(thread, thread->current), "notified")) thread_throw_if_interrupted(thread, NULL);
    return op_next;
}
