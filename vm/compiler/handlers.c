// The interpreter's side of the compiler: the handlers that count, profile, and lead into machine code and out of it.
#include "vm/compiler/policy.h"
#include "vm/compiler/runtime/code_cache.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/compiler/runtime/runtime.h"
#include "vm/interpreter/binding.h"
#include "vm/interpreter/handlers/calls.h"
#include "vm/interpreter/intrinsic.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/translate.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/stack/frames.h"
#include "vm/upcalls.h"

// ---- Counting. ----

SLOW_PATH(op_budget_spent) {
    policy_budget_spent(thread, thread->frame->code, instruction_number(thread->frame->code, ip));
    return op_profile;
}

#define SPEND(cost)                                               \
    int32_t budget = LOAD_RELAXED(&frame->code->budget) - (cost); \
    STORE_RELAXED(&frame->code->budget, budget);                  \
    if (UNLIKELY(budget < 0)) CONTINUE_IN(op_budget_spent)

HANDLER(op_count_call) {
    SPEND(CALL_COST);
    CONTINUE_IN(own_handler(frame->code, ip));
}

HANDLER(op_count_round) {
    SPEND(1);
    CONTINUE_IN(own_handler(frame->code, ip));
}

HANDLER(op_profile_call) {
    SPEND(CALL_COST);
    CONTINUE_IN(op_profile);
}

HANDLER(op_profile_round) {
    SPEND(1);
    CONTINUE_IN(op_profile);
}

// ---- Profiling. Each looks at the instruction's operands before it runs. ----

ALWAYS_INLINE bool will_branch(Operation operation, const Instruction *ip, const Slot *slots) {
    // For less, equal and greater, a bit for each Condition that holds.
    static const uint8_t holding[] = {1 << IF_NE | 1 << IF_LT | 1 << IF_LE, 1 << IF_EQ | 1 << IF_GE | 1 << IF_LE,
                                      1 << IF_NE | 1 << IF_GE | 1 << IF_GT};
    Comparison comparison = operation_comparison(operation);
    Slot left = slots[ip->b], right = slots[ip->c];
    if (comparison >= COUNT_TO_SLOT && comparison <= COUNT_TO_LENGTH) left.i = (int32_t)left.i + ip->y;
    if (comparison == COMPARE_CONSTANT || comparison == COUNT_TO_CONSTANT) right.i = ip->x;
    if (comparison == COMPARE_LENGTH || comparison == COUNT_TO_LENGTH)
        right.i = right.ref ? array_length(right.ref) : 0;
    int order = comparison == COMPARE_FLOAT    ? (left.f >= right.f) + (left.f > right.f)
                : comparison == COMPARE_DOUBLE ? (left.d >= right.d) + (left.d > right.d)
                                               : (left.i >= right.i) + (left.i > right.i);
    return holding[order] >> operation_condition(operation) & 1;
}

ALWAYS_INLINE uint32_t find_case(const Instruction *ip, int64_t key) {
    const SwitchEntry *entries = ip->table;
    int32_t low = 0;
    for (int32_t high = ip->x; low < high;) {
        int32_t middle = (low + high) / 2;
        if (entries[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)(low < ip->x && entries[low].key == key ? low : ip->x);
}

// The first classes that come get the rows.
ALWAYS_INLINE void note_receiver(Counts *counts, const Object *receiver) {
    if (!receiver) return (void)counts->nulls++;
    uint32_t id = header_shape_id(object_header(receiver));
    for (int i = 0; i < RECEIVER_ROWS; i++) {
        if (counts->rows[i].count == 0) counts->rows[i].shape_id = id;
        if (counts->rows[i].shape_id == id) return (void)counts->rows[i].count++;
    }
}

// Where the compiler would rather inline a method than call its intrinsic, the method has to have run.
HANDLER(op_profile) {
    enum { MOST_VISITS = 1 << 30 };
    const Code *code = frame->code;
    Operation operation = instruction_operation(code, ip);
    Counts *counts = profile_counts(code, instruction_number(code, ip));
    if (!counts || counts->visits >= MOST_VISITS) CONTINUE_IN(own_handler(code, ip));
    switch (operation.kind) {
    case DO_BRANCH: counts->taken += will_branch(operation, ip, slots); break;
    case DO_TABLE_SWITCH:
    case DO_LOOKUP_SWITCH: counts->cases[find_case(ip, slots[ip->b].i)]++; break;
    case DO_LINK: CONTINUE_IN(op_link); // What it becomes will be counted from its next run on.
    case DO_STORE_ELEMENT:
        if (operation_type(operation) != 'L') break;
        __attribute__((fallthrough));
    case DO_CALL_CACHED ... DO_CACHED_GETTER:
    case DO_CHECK_CAST:
    case DO_INSTANCE_OF:
    case DO_LINK_UNLESS_NULL: note_receiver(counts, slots[ip->b].ref); break;
    default: break;
    }
    counts->visits++;
    bool calls_intrinsic = operation.kind == DO_CALL_INTRINSIC ||
                           (operation.kind == DO_CALL_CACHED_INTRINSIC && cache_hits(ip, slots[ip->b].ref));
    if (calls_intrinsic && ip->callee->prefers_bytecode) CONTINUE_IN(intrinsic_declined);
    CONTINUE_IN(operation_handlers[operation.kind][operation.variant]);
}

// ---- Into machine code. Its frames stay in the upper half of the stack, and the slots in the lower. The margins are
// for the largest frame, for those that it may turn into, and for a signal's handler. ----

ALWAYS_INLINE void enter_if_room(const CompiledCode *compiled, Instruction *ip, Slot *slots, Frame *frame,
                                 Thread *thread) {
    bool has_room = (uintptr_t)frame >= thread->frame_floor + (MOST_FRAME_SLOTS + 8) * sizeof(Slot) &&
                    (uintptr_t)slots + STACK_MARGIN <= thread->frame_floor;
    if (UNLIKELY(!compiled || !has_room)) CONTINUE_IN(own_handler(frame->code, ip));
    return stubs.enter[frame->code->method->result_type == 'V']((Instruction *)compiled->start, slots, frame, thread);
}

HANDLER(op_enter_method) {
    return enter_if_room(LOAD_ACQUIRE(&frame->code->profile->compiled), ip, slots, frame, thread);
}

// On-stack replacement: the compiled code starts by loading the frame's slots.
HANDLER(op_enter_loop) {
    const CompiledCode *loop = LOAD_ACQUIRE(&frame->code->profile->loops);
    while (loop && loop->osr_instruction != (int32_t)instruction_number(frame->code, ip))
        loop = LOAD_ACQUIRE(&loop->next_loop);
    return enter_if_room(loop, ip, slots, frame, thread);
}

// ---- Out of it. ----

// The method may need translating, or be abstract, or find no room. For the second, the caller's instruction knows
// what to say.
static NOINLINE bool prepare_call(Method *method, Frame *boundary, Thread *thread) {
    thread->frame = boundary;
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    JavaFrame caller = frames_of(thread);
    if (method->flags & ACC_ABSTRACT && instruction_operation(caller.code, caller.ip).kind >= DO_CALL_CACHED)
        link_select(thread, &(Frame){(Instruction *)caller.ip, boundary->slots, (Code *)caller.code},
                    object_class(boundary->slots[0].ref));
    const Code *code = thread_failed(thread) ? NULL : method_code_for_call(thread, method, boundary->slots);
    if (code && !frame_fits(boundary, boundary->slots, code, 0)) throw_stack_overflow(thread);
    return !thread_failed(thread);
}

// A native method with a lock to take, or an intrinsic to try, stays the interpreter's.
static NOINLINE void consider_native_stub(Method *method) {
    pthread_mutex_lock(&code_lock);
    if (method->native_call->wants_stub && method->code->info[0].operation.kind == DO_CALL_NATIVE)
        target_write_native_stub(method);
    STORE_RELAXED(&method->native_call->wants_stub, false);
    pthread_mutex_unlock(&code_lock);
}

HANDLER(op_call_from_machine_code) {
    Method *method = (Method *)ip;
    Code *callee = LOAD_ACQUIRE(&method->code);
    if (UNLIKELY(!callee || !frame_fits(frame, slots, callee, 0)))
        CONTINUE_IN(prepare_call(method, frame, thread) ? op_call_from_machine_code : op_unwind);
    const NativeCall *native = LOAD_ACQUIRE(&method->native_call);
    if (UNLIKELY(native) && LOAD_RELAXED(&native->wants_stub)) consider_native_stub(method);
    frame--;
    frame->slots = slots;
    frame->code = callee;
    ip = callee->instructions;
    if (UNLIKELY(LOAD_RELAXED(&thread->poll))) CONTINUE_IN(op_safepoint);
    GO_TO(ip);
}
