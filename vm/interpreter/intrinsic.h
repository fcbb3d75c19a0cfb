// An intrinsic is C code that stands in for a method. It runs as one instruction of the caller, with no frame.
//
//     INTRINSIC(string_is_empty) {
//         Object *string = argument(call, 0).ref;
//         return string && give_int(call, string_length(string) == 0);
//     }
//
// It may read, write and allocate with object_try_new, but must not throw, block or reach a safepoint. When it cannot
// do the job it declines: it returns false, having changed nothing, and the real method is called instead. So
// exceptions come from the real method, with their real stack traces. It must decline a null receiver, too.
//
// The one exception is long work, which polls with FOR_EACH_PIECE_OF and then reads its arguments again.
#pragma once

#include "vm/interpreter/handler.h"
#include "vm/threads/pieces.h"

typedef struct {
    Instruction *ip;
    Slot *slots;
    Frame *frame;
    Thread *thread;
} Call;

// `slot` counts as the callee's locals do: the receiver is 0, and a long or a double takes two.
ALWAYS_INLINE Slot argument(Call call, int slot) {
    return call.slots[slot == 0 ? call.ip->b : slot == 1 ? call.ip->c : call.ip->d + slot];
}

ALWAYS_INLINE const Method *called_method(Call call) { return call.ip->callee->method; }

// These set the result, which may lie where an argument was, and return true. A void method just returns true.
ALWAYS_INLINE bool give(Call call, Slot result) {
    call.slots[call.ip->a] = result;
    return true;
}

ALWAYS_INLINE bool give_int(Call call, int32_t value) { return give(call, (Slot){.i = value}); }
ALWAYS_INLINE bool give_long(Call call, int64_t value) { return give(call, (Slot){.i = value}); }
ALWAYS_INLINE bool give_float(Call call, float value) { return give(call, slot_of_float(value)); }
ALWAYS_INLINE bool give_double(Call call, double value) { return give(call, (Slot){.d = value}); }
ALWAYS_INLINE bool give_ref(Call call, Object *value) { return give(call, (Slot){.ref = value}); }

// FOR_EACH_PIECE, having left the frame as a collector must find it. The result may be set only after the last piece.
#define FOR_EACH_PIECE_OF(call, start, length, count) \
    (call).frame->ip = (call).ip;                     \
    (call).thread->frame = (call).frame;              \
    FOR_EACH_PIECE((call).thread, start, length, count)

Handler intrinsic_declined;

#define INTRINSIC(name)                                                                                \
    ALWAYS_INLINE bool name##_body(Call call);                                                         \
    static HANDLER(name) {                                                                             \
        if (UNLIKELY(!name##_body((Call){ip, slots, frame, thread}))) CONTINUE_IN(intrinsic_declined); \
        NEXT();                                                                                        \
    }                                                                                                  \
    ALWAYS_INLINE bool name##_body(UNUSED Call call)
