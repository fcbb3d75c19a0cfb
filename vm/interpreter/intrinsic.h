// An intrinsic is C code that stands in for a method. It has no frame: the interpreter runs it as one instruction of
// the caller, and compiled code calls it as a function.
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

// What a compiler may assume of an intrinsic.
typedef enum {
    EFFECTS_ANY,
    EFFECTS_READS, // It writes nothing but objects that it has allocated itself.
    EFFECTS_NONE,  // Its result depends on its arguments alone.
} Effects;

// The arguments are laid out as the method's locals, and the result replaces the first.
typedef bool IntrinsicFunction(Slot *slots, const Method *method, Thread *thread);

struct Intrinsic {
    const char *id;
    IntrinsicFunction *function;
    Handler *handler; // The same function, specialised to find its arguments by an instruction's operands.
    Effects effects;
    bool polls; // Its function declines long work, which its handler does in pieces.
};

typedef struct {
    Instruction *ip;
    Slot *slots;
    Frame *frame; // NULL in a call of the function, which therefore declines whatever needs the caller's frame.
    Thread *thread;
    const Method *method; // NULL in the handler.
} Call;

// `slot` counts as the callee's locals do: the receiver is 0, and a long or a double takes two.
ALWAYS_INLINE Slot argument(Call call, int slot) {
    return call.slots[slot == 0 ? call.ip->b : slot == 1 ? call.ip->c : call.ip->d + slot];
}

ALWAYS_INLINE const Method *called_method(Call call) { return call.method ? call.method : call.ip->callee->method; }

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

ALWAYS_INLINE bool leave_frame(Call call) {
    if (!call.frame) return false;
    call.frame->ip = call.ip;
    call.thread->frame = call.frame;
    return true;
}

// FOR_EACH_PIECE, having left the frame as a collector must find it. The result may be set only after the last piece.
#define FOR_EACH_PIECE_OF(call, start, length, count)                       \
    if (!leave_frame(call) && (size_t)(count) > PIECE_LENGTH) return false; \
    FOR_EACH_PIECE((call).thread, start, length, count)

Handler intrinsic_declined;

// Defines `name`, from `name##_handler` and from a function that takes a Call. It is an array of one, so that tables
// can use the bare name as a pointer.
#define DEFINE_INTRINSIC(name, run, ...)                                             \
    static bool name##_function(Slot *slots, const Method *method, Thread *thread) { \
        static const Instruction in_order = {.a = 0, .b = 0, .c = 1, .d = 0};        \
        return run((Call){(Instruction *)&in_order, slots, NULL, thread, method});   \
    }                                                                                \
    static const Intrinsic name[1] = {{.id = #name, name##_function, name##_handler, __VA_ARGS__}}

// Its Effects, and `.polls = true`, may follow the name.
#define INTRINSIC(name, ...)                                                                                 \
    ALWAYS_INLINE bool name##_body(Call call);                                                               \
    static HANDLER(name##_handler) {                                                                         \
        if (UNLIKELY(!name##_body((Call){ip, slots, frame, thread, NULL}))) CONTINUE_IN(intrinsic_declined); \
        NEXT();                                                                                              \
    }                                                                                                        \
    DEFINE_INTRINSIC(name, name##_body, __VA_ARGS__);                                                        \
    ALWAYS_INLINE bool name##_body(UNUSED Call call)

// One with arrays or structs of its own, whose addresses a handler may not take.
#define LARGE_INTRINSIC(name, ...)                             \
    static NOINLINE bool name##_work(Call call);               \
    INTRINSIC(name, __VA_ARGS__) { return name##_work(call); } \
    static NOINLINE bool name##_work(Call call)
