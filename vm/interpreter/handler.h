// How an instruction's handler is written.
//
// The interpreter has no loop. Each handler is a C function that ends by calling the next instruction's handler with
// the same four arguments, and the compiler turns that call into a jump. So the interpreter's state stays in four
// registers, and each handler has its own indirect branch for the processor to predict.
//
// For that to hold, files with handlers are always compiled with optimisation, and a handler lets no address of its own
// variables escape. Whatever is rare or needs C's stack goes into another function.
#pragma once

#include "vm/code/code.h"

#define HANDLER(name) void name(UNUSED Instruction *ip, UNUSED Slot *slots, UNUSED Frame *frame, UNUSED Thread *thread)

// Goes on with the same instruction in another handler.
#define CONTINUE_IN(handler) return (handler)(ip, slots, frame, thread)

#define GO_TO(instruction)                       \
    do {                                         \
        ip = (instruction);                      \
        CONTINUE_IN(LOAD_ACQUIRE(&ip->handler)); \
    } while (0)

#define NEXT() GO_TO(ip + 1)

// An operation is the body of a handler, with what follows it left open: it ends in THEN(then). Followed by `dispatch`
// it is the handler op_NAME. Followed by another operation it is a superinstruction: see handlers/pairs.c.
#define OPERATION(name) \
    ALWAYS_INLINE void do_##name(UNUSED Handler *then, Instruction *ip, Slot *slots, Frame *frame, Thread *thread)

#define THEN(next) return (next)(ip + 1, slots, frame, thread)

ALWAYS_INLINE HANDLER(dispatch) { GO_TO(ip); }

#define HANDLER_OF(name) \
    HANDLER(op_##name) { do_##name(dispatch, ip, slots, frame, thread); }

// A slow path is ordinary VM code: it may collect, throw and call Java, and has a scope for its handles. It returns the
// handler to go on in, usually op_next or op_retry. If it leaves an exception pending, that is thrown instead.
typedef Handler *SlowPath(Instruction *ip, Slot *slots, Thread *thread);

Handler *slow_path_run(Instruction *ip, SlowPath *path, Frame *frame, Thread *thread);

#define SLOW_PATH(name)                                                                    \
    static SlowPath name##_path;                                                           \
    NOINLINE HANDLER(name) { CONTINUE_IN(slow_path_run(ip, name##_path, frame, thread)); } \
    static Handler *name##_path(UNUSED Instruction *ip, UNUSED Slot *slots, UNUSED Thread *thread)
