// The handlers for calls and returns: those of calls.h, and the rarer ones.
#include "vm/interpreter/handlers/calls.h"

#include "vm/classes/dispatch.h"
#include "vm/interpreter/intrinsic.h"
#include "vm/interpreter/link.h"
#include "vm/interpreter/translate.h"
#include "vm/invoke/member_name.h"
#include "vm/natives.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

// The poll word is part of the test for room, so the lack of it has two possible causes.
SLOW_PATH(op_no_room) {
    if (LOAD_RELAXED(&thread->poll)) return op_safepoint;
    throw_stack_overflow(thread);
    return op_unwind;
}

HANDLER_OF(call_static)
HANDLER_OF(call_direct)
HANDLER_OF(call_cached)

ALWAYS_INLINE Code *code_if_translated(const Method *method) {
    return LIKELY(method) ? LOAD_ACQUIRE(&method->code) : NULL;
}

// Selecting the method fills the receiver's interface table, so the second attempt finds it.
SLOW_PATH(op_prepare_dispatch) {
    Method *method = link_select(thread, thread->frame, object_class(slots[ip->b].ref));
    if (method) method_code(thread, method);
    return op_retry;
}

NOINLINE HANDLER(op_call_dispatched) {
    Object *receiver = slots[ip->b].ref;
    if (UNLIKELY(!receiver)) CONTINUE_IN(op_throw_null);
    Code *callee = code_if_translated(dispatch_lookup(object_class(receiver), ip->y));
    if (UNLIKELY(!callee)) CONTINUE_IN(op_prepare_dispatch);
    ENTER(callee, 0);
}

HANDLER(op_call_intrinsic) { CONTINUE_IN(ip->callee->intrinsic->handler); }

HANDLER(op_call_cached_intrinsic) {
    if (!cache_hits(ip, slots[ip->b].ref)) CONTINUE_IN(op_call_dispatched);
    CONTINUE_IN(ip->callee->intrinsic->handler);
}

// An intrinsic runs either in place of a call, or as the first instruction of its own method.
HANDLER(intrinsic_declined) {
    if (ip == ip->callee->instructions) GO_TO(ip + INTRINSIC_PROLOGUE);
    if (!method_is_static(ip->callee->method) && !slots[ip->b].ref) CONTINUE_IN(op_throw_null);
    ENTER(ip->callee, INTRINSIC_PROLOGUE);
}

SLOW_PATH(op_call_native) {
    const Frame *outer = thread->native_frame;
    thread->native_frame = thread->frame;
    slots[ip->a] = vm_natives->call(thread, thread->frame->code->method, slots);
    thread->native_frame = outer;
    return op_next;
}

// ---- Method handles. The JDK compiles each to bytecode that ends in one of six linkers, which only the VM can do:
// they call a method that is given as a value. The target takes over the linker's frame, and so its arguments. ----

// The method that the linker was given, before any dispatch.
ALWAYS_INLINE Method *linked_method(const Instruction *ip, const Slot *slots) {
    if (ip->x != LINKER_INVOKE_BASIC) return FIELD_AT(Method *, slots[ip->d].ref, linker_target_offset(ip->x));
    Object *form = object_load(slots[0].ref, known_field.MethodHandle_form);
    return FIELD_AT(Method *, object_load(form, known_field.LambdaForm_vmentry), known_field.MemberName_vmTarget);
}

ALWAYS_INLINE int32_t linker_dispatch_index(const Instruction *ip, const Method *method) {
    if (ip->x < LINKER_TO_VIRTUAL) return NO_DISPATCH;
    return ip->x == LINKER_TO_VIRTUAL ? dispatch_virtual_index(method) : method->dispatch_index;
}

SLOW_PATH(op_prepare_linker) {
    Method *method = linked_method(ip, slots);
    int32_t index = linker_dispatch_index(ip, method);
    if (index != NO_DISPATCH) method = dispatch_select(thread, object_class(slots[0].ref), method, index);
    if (method) method_code(thread, method);
    return op_retry;
}

HANDLER(op_linker) {
    if (UNLIKELY(!slots[0].ref && linker_has_receiver(ip->x))) CONTINUE_IN(op_throw_null);
    Method *method = linked_method(ip, slots);
    int32_t index = linker_dispatch_index(ip, method);
    if (index != NO_DISPATCH) method = dispatch_lookup(object_class(slots[0].ref), index);
    Code *callee = code_if_translated(method);
    if (UNLIKELY(!callee)) CONTINUE_IN(op_prepare_linker);
    if (UNLIKELY(!frame_fits(frame + 1, slots, callee, 0))) CONTINUE_IN(op_no_room);
    frame->code = callee;
    GO_TO(callee->instructions);
}

// ---- Returns. ----

HANDLER_OF(return_void)
static HANDLER_OF(return ) HANDLER(op_return_constant) { RETURN_VALUE(ip->constant.i); }
static HANDLER(op_return_boolean) { RETURN_VALUE(slots[ip->b].i & 1); }
static HANDLER(op_return_byte) { RETURN_VALUE((int8_t)slots[ip->b].i); }
static HANDLER(op_return_char) { RETURN_VALUE((uint16_t)slots[ip->b].i); }
static HANDLER(op_return_short) { RETURN_VALUE((int16_t)slots[ip->b].i); }

Handler *return_handler(char type) {
    switch (type) {
    case 'Z': return op_return_boolean;
    case 'B': return op_return_byte;
    case 'C': return op_return_char;
    case 'S': return op_return_short;
    default: return op_return;
    }
}
