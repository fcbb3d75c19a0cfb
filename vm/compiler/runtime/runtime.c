#include "vm/compiler/runtime/runtime.h"

#include "vm/compiler/policy.h"
#include "vm/compiler/runtime/machine_frames.h"
#include "vm/concurrency/monitor.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/interpreter/failures.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"

// The interpreter returns to it as to any caller: the result goes to slot 0, and the next instruction runs. That one's
// handler is stubs.resume.
Code boundary_of_call = {.foreign = &machine_frames, .instructions = {{.a = 0}, {0}}};
Code boundary_of_runtime = {.foreign = &machine_frames, .instructions = {{.a = 0}}};

static Handler *leave(Thread *thread, MachineFrame frame, bool is_outdated) {
    Activation activation = activation_at(frame);
    Reason reason = is_outdated ? REASON_ASSUMPTION : activation.site->reason;
    bool completes = activation.site->completes;
    if (reason == REASON_STRESS) {
        thread->hash_state = thread->hash_state * 1664525 + 1013904223;
        thread->stress_countdown =
            (int32_t)(1 + (thread->hash_state >> 8) % (2 * options.compiler.stress_deoptimization));
    }
    deoptimize(thread, &activation, record_at(activation.compiled, activation.site->frame), reason);
    // An instruction that is to run again must not lead straight back into compiled code.
    if (thread_failed(thread)) return op_unwind;
    return completes || thread->frame->code->is_watched ? op_retry : op_profile;
}

// A virtual thread may unmount while it waits for a monitor. The interpreter knows how, so it gets to try the lock.
static Handler *lock_in_interpreter(Thread *thread, MachineFrame frame) {
    Activation activation = activation_at(frame);
    Site before = *activation.site;
    before.completes = false;
    activation.site = &before;
    deoptimize(thread, &activation, record_at(activation.compiled, before.frame), REASON_RARE);
    return thread_failed(thread) ? op_unwind : op_profile;
}

static Handle allocate(Thread *thread, RuntimeCall call, Class *class, int32_t count, const Slot *free_slots) {
    if (call == RUNTIME_NEW) return handle_new(thread, object_allocate(thread, class, class->shape.instance_size));
    if (call == RUNTIME_NEW_ARRAY) return array_new(thread, class, count);
    int32_t lengths[UINT8_MAX];
    return array_new_multi(thread, class, count, memcpy(lengths, free_slots, (size_t)count * sizeof *lengths));
}

// The object may not be young, and the stores that initialize it will mark no card.
static Object *with_marked_cards(Object *object) {
    if (object && gc_barriers.set & BARRIER_STORE_CARD) {
        card_mark(object_slot(object, 0));
        card_mark(object_slot(object, MIN(object_size(object), INITIALIZED_BYTES) - 1));
    }
    return object;
}

static Handle make_exception(Thread *thread, RuntimeCall call, Slot x, Slot y) {
    switch (call) {
    case RUNTIME_NULL_POINTER: throw_null_pointer(thread); break;
    case RUNTIME_BAD_INDEX: throw_index_out_of_bounds(thread, (int32_t)x.i, (int32_t)y.i); break;
    case RUNTIME_ZERO_DIVISOR: throw_division_by_zero(thread); break;
    case RUNTIME_NEGATIVE_LENGTH: array_new(thread, class_primitive_array('I'), (int32_t)x.i); break;
    case RUNTIME_BAD_CAST: throw_bad_cast(thread, object_class(x.ref), (Class *)y.i); break;
    default: throw_bad_store(thread, object_class(x.ref));
    }
    return exception_take(thread);
}

Handler *runtime_run(Thread *thread, Frame *boundary, RuntimeCall call) {
    MachineFrame frame = frame_below_boundary(boundary);
    Slot *x = machine_frame_place(frame, RESULT_REGISTER), y = *machine_frame_place(frame, SECOND_OPERAND_REGISTER);
    thread->frame = boundary;
    if (call == RUNTIME_DEOPTIMIZE) *frame -= CALL_SIZE;
    if (call >= RUNTIME_LEAVE) return leave(thread, frame, call == RUNTIME_DEOPTIMIZE);
    uint32_t arena_closings = thread->arena_closings;
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    switch (call) {
    case RUNTIME_POLL:
        safepoint_poll(thread);
        safepoint_answer_summons(thread);
        break;
    case RUNTIME_NEW ... RUNTIME_NEW_MULTI_ARRAY:
        x->ref = with_marked_cards(handle_get(allocate(thread, call, (Class *)x->i, (int32_t)y.i, boundary->slots)));
        break;
    case RUNTIME_REGISTER_FINALIZER: object_register_finalizer(thread, handle_new(thread, x->ref)); break;
    case RUNTIME_LOCK:
        if (!thread_may_unmount_for_monitor(thread) || monitor_is_held(thread, x->ref))
            monitor_enter(thread, handle_new(thread, x->ref));
        else if (monitor_spin_to_lock(x->ref))
            thread_push_monitor(thread, (HeldMonitor){x->ref, false});
        else
            return lock_in_interpreter(thread, frame);
        break;
    case RUNTIME_UNLOCK: monitor_exit(thread, handle_new(thread, x->ref)); break;
    case RUNTIME_THROW: thread->exception = x->ref; break;
    default: x->ref = handle_get(make_exception(thread, call, *x, y));
    }
    thread->free_slots = boundary->slots; // Java may have run meanwhile.
    // The code may have checked that an arena is open just once, in front of a loop. It loads all fields anew after a
    // call of Java, but not after a poll or an allocation. So the interpreter goes on, and checks again.
    bool has_stale_checks = thread->arena_closings != arena_closings && call <= RUNTIME_NEW_MULTI_ARRAY &&
                            activation_at(frame).compiled->accesses_arenas;
    if (UNLIKELY(has_stale_checks) && !thread_failed(thread)) return leave(thread, frame, true);
    return thread_failed(thread) ? op_unwind : NULL;
}

// The interpreter then tries the access again, and knows what to throw.
bool runtime_recover(void *context) {
    const uint8_t **instruction = target_interrupted_at(context);
    const CompiledCode *compiled = code_cache_owner(*instruction);
    for (uint32_t i = 0; compiled && i < compiled->fault_count; i++) {
        const Fault *fault = &compiled->faults[i];
        if (*instruction < compiled->start + fault->start || *instruction >= compiled->start + fault->end) continue;
        *instruction = compiled->start + fault->exit;
        return true;
    }
    return false;
}
