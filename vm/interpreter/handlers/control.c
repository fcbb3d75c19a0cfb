// The ways between the handlers and the rest of the VM: slow paths, linking, safepoints and exceptions.
#include "support/races.h"
#include "vm/classes/resolve.h"
#include "vm/events.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/unwind.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/threads/safepoint.h"

// Once the frame is written back, the collector and stack traces see the thread as it is.
NOINLINE Handler *slow_path_run(Instruction *ip, SlowPath *path, Frame *frame, Thread *thread) {
    RACES_ACQUIRE(op_link); // The thread has loaded the handler of each linked instruction that led it here.
    assert(thread_is_running(thread) && frame < thread->stack_base);
    frame->ip = ip;
    thread->frame = frame;
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    Handler *next = path(ip, frame->slots, thread);
    return thread_failed(thread) ? op_unwind : next;
}

HANDLER(op_next) { NEXT(); }
HANDLER(op_retry) { GO_TO(ip); }
HANDLER(op_leave) {}

SLOW_PATH(op_link_slowly) { return link_instruction(thread, thread->frame); }

HANDLER(op_link) {
    const ProvisionalLink *links = LOAD_ACQUIRE(&frame->code->provisional_links);
    if (!links) CONTINUE_IN(op_link_slowly);
    const ProvisionalLink *link = &links[ip - frame->code->instructions];
    const Class *class = LOAD_RELAXED(&link->initializing);
    if (!class || LOAD_RELAXED(&class->initializer) != thread) CONTINUE_IN(op_link_slowly);
    CONTINUE_IN(link->handler);
}

// Null is the result of checkcast, and reads as the false of instanceof.
HANDLER(op_link_unless_null) {
    if (UNLIKELY(slots[ip->b].ref)) CONTINUE_IN(op_link_slowly);
    slots[ip->a].ref = NULL;
    NEXT();
}

SLOW_PATH(op_safepoint) {
    safepoint_poll(thread);
    safepoint_answer_summons(thread);
    return op_retry;
}

SLOW_PATH(op_trace) {
    VM_EVENT(VM_BYTECODE, thread);
    return op_next;
}

SLOW_PATH(op_throw) {
    thread->exception = slots[ip->b].ref;
    return op_throw_null;
}

SLOW_PATH(op_throw_null) {
    throw_null_pointer(thread);
    return op_unwind;
}

SLOW_PATH(op_throw_again) {
    throw_again(thread, class_get_constant(thread, ip->class, ip->x));
    return op_unwind;
}

HANDLER(op_unwind) {
    if (!unwind(thread)) return;
    frame = thread->frame;
    slots = frame->slots;
    GO_TO(frame->ip);
}
