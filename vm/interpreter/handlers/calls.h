// The commonest calls and returns. A call pushes a Frame and jumps; C's stack is not involved.
#pragma once

#include "vm/interpreter/handlers/handlers.h"

Handler op_no_room;

// Starts `callee` at its instruction number `start`.
ALWAYS_INLINE void enter(Instruction *ip, Slot *slots, Frame *frame, Thread *thread, Code *callee, size_t start) {
    Slot first = slots[ip->b], second = slots[ip->c], *locals = slots + ip->d;
    if (UNLIKELY(!frame_fits(frame, locals, callee, LOAD_RELAXED(&thread->poll)))) CONTINUE_IN(op_no_room);
    locals[0] = first;
    locals[1] = second;
    frame->ip = ip;
    frame--;
    frame->slots = slots = locals;
    frame->code = callee;
    GO_TO(callee->instructions + start);
}

#define ENTER(callee, start) return enter(ip, slots, frame, thread, callee, start)

OPERATION(call_static) { ENTER(ip->callee, 0); }

OPERATION(call_direct) {
    if (UNLIKELY(!slots[ip->b].ref)) CONTINUE_IN(op_throw_null);
    ENTER(ip->callee, 0);
}

// An inline cache (Deutsch and Schiffman, 1984): most call sites only ever see one class of receiver.
ALWAYS_INLINE bool cache_hits(const Instruction *ip, const Object *receiver) {
    return LIKELY(receiver) && LIKELY(header_shape_id(object_header(receiver)) == (uint32_t)ip->x);
}

OPERATION(call_cached) {
    if (!cache_hits(ip, slots[ip->b].ref)) CONTINUE_IN(op_call_dispatched);
    ENTER(ip->callee, 0);
}

// ---- Returns. The caller's instruction says where the result goes. ----

OPERATION(return_void) {
    frame++;
    slots = frame->slots;
    GO_TO(frame->ip + 1);
}

#define RETURN_VALUE(expression)       \
    do {                               \
        int64_t result = (expression); \
        frame++;                       \
        ip = frame->ip;                \
        slots = frame->slots;          \
        slots[ip->a].i = result;       \
        NEXT();                        \
    } while (0)

OPERATION(return ) { RETURN_VALUE(slots[ip->b].i); }
