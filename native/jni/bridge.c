// The bridge to native methods. Each argument's place in a C call is worked out once, from the method's descriptor.
// Native code sees references only as handles, so the thread is safe while it runs, and the collector does not wait for
// it.
#include "native/jni/bridge.h"

#include "native/foreign/downcall.h"
#include "native/jni/functions.h"
#include "native/jni/lookup.h"
#include "native/x86_64/c_call.h"
#include "support/cpu.h"
#include "vm/classes/loader.h"
#include "vm/code/code.h"

// The JNIEnv, and the receiver or the class, come before the method's own parameters.
enum { WORD_ENV, WORD_SELF };

typedef struct {
    NativeCall call;
    CSignature signature;
    NativeParameter parameters[];
} Binding;

static bool is_real(char type) { return type == 'F' || type == 'D'; }

static Binding *binding_new(const Method *method) {
    Arena *arena = &method->owner->arena;
    Binding *binding = arena_allocate(arena, sizeof(Binding) + method->argument_slots * sizeof(NativeParameter));
    CSignature *signature = &binding->signature;
    for (int word = WORD_ENV; word <= WORD_SELF; word++) c_signature_add(signature, false);
    uint16_t slot = 0, count = 0;
    if (!method_is_static(method)) binding->parameters[count++] = (NativeParameter){slot++, WORD_SELF, 'L'};
    FOR_EACH_PARAMETER(at, method->descriptor) {
        uint16_t word = (uint16_t)c_signature_add(signature, is_real(*at));
        binding->parameters[count++] = (NativeParameter){slot, word, descriptor_type(at)};
        slot += type_slots(*at);
    }
    binding->call = (NativeCall){NULL, binding->parameters, count, .is_jni = true, .wants_stub = true};
    c_signature_finish(signature, ARENA_NEW(arena, ffi_type *, c_signature_length(signature)));
    return binding;
}

static NativeCall *call_of(Method *method) {
    NativeCall *call = LOAD_ACQUIRE(&method->native_call);
    if (LIKELY(call)) return call;
    NativeCall *made = &binding_new(method)->call;
    return COMPARE_AND_SWAP(&method->native_call, &call, made) ? made : call;
}

void bridge_bind(Method *method, void *function) { STORE_RELEASE(&call_of(method)->function, function); }

static void *bound_function(Thread *thread, Method *method, NativeCall *call) {
    void *function = LOAD_ACQUIRE(&call->function);
    if (LIKELY(function)) return function;
    void *found = native_lookup(thread, method);
    // A RegisterNatives that came meanwhile stands.
    return !found || COMPARE_AND_SWAP(&call->function, &function, found) ? found : function;
}

Slot bridge_finish_call(Thread *thread, uint64_t result, LocalFrame *locals) {
    const Method *method = thread->frame->code->method;
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE);
    safepoint_poll(thread);
    safepoint_answer_summons(thread);
    // What a function returns beside an exception has no meaning, and need not be a handle at all.
    Slot value = thread_failed(thread) ? (Slot){0} : slot_of_jvalue(method->result_type, (jvalue){.j = (jlong)result});
    if (method->native_call->is_jni) local_frame_close(thread, locals);
    return value;
}

Slot bridge_call(Thread *thread, Method *method, Slot *arguments) {
    assert(thread_is_running(thread) && !thread_failed(thread));
    assert(method->flags & ACC_NATIVE);
    NativeCall *call = call_of(method);
    if (!call->is_jni) return downcall_run(thread, method, arguments);
    void *function = bound_function(thread, method, call);
    if (UNLIKELY(!function)) return (Slot){0};

    LocalFrame locals;
    local_frame_open(thread, &locals);
    CWord words[C_MOST_WORDS];
    words[WORD_ENV].bits = (uintptr_t)jni_env(thread);
    words[WORD_SELF].bits = (uintptr_t)handle_borrow(&method->owner->mirror);
    for (const NativeParameter *at = call->parameters; at < call->parameters + call->parameter_count; at++) {
        Slot *slot = &arguments[at->slot];
        words[at->word].bits = at->type == 'L' && slot->ref ? (uintptr_t)slot : (uint64_t)slot->i;
    }
    safepoint_enter(thread);
    CResult result = c_call(&((const Binding *)call)->signature, function, words);
    safepoint_leave(thread);
    return bridge_finish_call(thread, result.words[c_result_word(is_real(method->result_type))].bits, &locals);
}
