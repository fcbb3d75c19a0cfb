// The way from C into the interpreter.
#include "vm/classes/dispatch.h"
#include "vm/classes/metaspace.h"
#include "vm/interpreter/handlers/handlers.h"
#include "vm/interpreter/translate.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/objects.h"

// C calls Java from a frame of this code. The method returns to it as to any caller: the result goes to slot 0 of its
// first instruction, and its second one ends the chain of handlers.
static Code boundary_code = {.instructions = {{.a = 0}, {.handler = op_leave}}};

// Translating may collect to make room in Metaspace, so handles hold the arguments meanwhile.
Code *method_code_for_call(Thread *thread, Method *method, Slot *arguments) {
    HANDLE_SCOPE(thread);
    Handle handles[method->argument_slots + 1];
    memset(handles, 0, sizeof handles);
    size_t slot = 0;
    if (!method_is_static(method)) handles[slot++] = handle_new(thread, arguments[0].ref);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        if (descriptor_type(at) == 'L') handles[slot] = handle_new(thread, arguments[slot].ref);
        slot += type_slots(*at);
    }
    Code *code = method_code(thread, method);
    for (size_t i = 0; i < slot; i++)
        if (handles[i]) arguments[i].ref = handle_get(handles[i]);
    return code;
}

static NOINLINE Slot translate_and_call(Thread *thread, Method *method, const Slot *arguments) {
    Slot slots[method->argument_slots + 1];
    memset(slots, 0, sizeof slots);
    for (size_t i = 0; i < method->argument_slots; i++) slots[i] = arguments[i];
    return method_code_for_call(thread, method, slots) ? call_with_slots(thread, method, slots) : (Slot){0};
}

Slot call_with_slots(Thread *thread, Method *method, const Slot *arguments) {
    assert(thread_is_running(thread) && !thread_failed(thread));
    assert(!method_is_static(method) || LOAD_ACQUIRE(&method->owner->state) >= CLASS_INITIALIZING);
    if (UNLIKELY(!LOAD_RELAXED(&method->code)) && metaspace_has_limit(method->owner))
        return translate_and_call(thread, method, arguments);
    Code *code = method_code(thread, method);
    if (!code) return (Slot){0};
    Frame *caller = thread->frame, *boundary = caller - 1, *frame = caller - 2;
    Slot *slots =
        caller == thread->stack_base ? (Slot *)thread->stack_memory : caller->slots + caller->code->slot_count;
    if (!thread_has_c_stack(thread) || !frame_fits(boundary, slots, code, 0)) {
        throw_stack_overflow(thread);
        return (Slot){0};
    }
    for (size_t i = 0; i < method->argument_slots; i++) slots[i] = arguments[i];
    *boundary = (Frame){boundary_code.instructions, slots, &boundary_code};
    *frame = (Frame){code->instructions, slots, code};
    Handler *first = LOAD_ACQUIRE(&code->instructions[0].handler);
    first(code->instructions, slots, frame, thread);
    thread->frame = caller;
    return thread_failed(thread) || method->result_type == 'V' ? (Slot){0} : slots[0];
}

static Slot take_argument(char type, va_list *arguments) {
    switch (type) {
    case 'J': return (Slot){.i = va_arg(*arguments, int64_t)};
    case 'F': return slot_of_float((float)va_arg(*arguments, double));
    case 'D': return (Slot){.d = va_arg(*arguments, double)};
    case 'L': return (Slot){.ref = handle_get(va_arg(*arguments, Handle))};
    default: return (Slot){.i = va_arg(*arguments, int)};
    }
}

static Result call_with_list(Thread *thread, Method *method, Handle receiver, va_list *arguments) {
    if (!method) return (Result){0};
    Slot slots[method->argument_slots + 1], *next = slots;
    memset(slots, 0, sizeof slots);
    if (!method_is_static(method)) next++->ref = handle_get(receiver);
    FOR_EACH_PARAMETER(at, method->descriptor) {
        *next = take_argument(descriptor_type(at), arguments);
        next += type_slots(*at);
    }
    Slot value = call_with_slots(thread, method, slots);
    return method->result_type == 'L' ? (Result){.handle = handle_new(thread, value.ref)} : (Result){.value = value};
}

static Method *require_method(Thread *thread, const Class *class, const char *name, const char *descriptor) {
    if (thread_failed(thread)) return NULL;
    Method *method = class_find_method(class, symbol_of(name), symbol_of(descriptor));
    if (!method) throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", class_java_name(class), name, descriptor);
    return method;
}

static Class *require_initialized(Thread *thread, const char *class_name) {
    Class *class = thread_failed(thread) ? NULL : class_load_boot(thread, class_name);
    return class && class_initialize(thread, class) ? class : NULL;
}

// Calls `method` with the arguments that follow the enclosing function's `descriptor`.
#define CALL_WITH_REST(method, receiver)                                      \
    ({                                                                        \
        va_list arguments;                                                    \
        va_start(arguments, descriptor);                                      \
        Result result = call_with_list(thread, method, receiver, &arguments); \
        va_end(arguments);                                                    \
        result;                                                               \
    })

Result call_static(Thread *thread, const char *class_name, const char *name, const char *descriptor, ...) {
    Method *method = require_method(thread, require_initialized(thread, class_name), name, descriptor);
    return CALL_WITH_REST(method, NULL);
}

Result call_virtual(Thread *thread, Handle receiver, const char *name, const char *descriptor, ...) {
    if (!receiver && !thread_failed(thread)) throw_null_pointer(thread);
    if (thread_failed(thread)) return (Result){0};
    Method *method = require_method(thread, handle_class(receiver), name, descriptor);
    if (method) method = class_select_method(thread, handle_class(receiver), method);
    return CALL_WITH_REST(method, receiver);
}

Result call_special(Thread *thread, Handle receiver, Class *class, const char *name, const char *descriptor, ...) {
    Method *method = require_method(thread, class, name, descriptor);
    return CALL_WITH_REST(method, receiver);
}

Handle call_new(Thread *thread, const char *class_name, const char *descriptor, ...) {
    Class *class = require_initialized(thread, class_name);
    Handle object = class ? object_new(thread, class) : NULL;
    Method *constructor = require_method(thread, class, "<init>", descriptor);
    CALL_WITH_REST(constructor, object);
    return thread_failed(thread) ? NULL : object;
}
