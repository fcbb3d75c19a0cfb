// The bridge to native methods. libffi knows the C calling convention; it is told a method's signature once, and gets
// the address of each argument at every call. Native code sees references only as handles, so the thread is safe while
// it runs, and the collector does not wait for it.
#include "native/jni/bridge.h"

#include <ffi.h>

#include "native/jni/functions.h"
#include "native/jni/lookup.h"
#include "support/cpu.h"
#include "vm/classes/loader.h"

// The JNIEnv, and the receiver or the class, come before the method's own parameters.
enum { LEADING_PARAMETERS = 2 };

typedef struct {
    void *function; // NULL while it is unbound.
    ffi_cif signature;
    ffi_type *parameters[];
} Binding;

static ffi_type *ffi_type_of(char type) {
    switch (type) {
    case 'Z': return &ffi_type_uint8;
    case 'B': return &ffi_type_sint8;
    case 'C': return &ffi_type_uint16;
    case 'S': return &ffi_type_sint16;
    case 'I': return &ffi_type_sint32;
    case 'J': return &ffi_type_sint64;
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    case 'V': return &ffi_type_void;
    default: return &ffi_type_pointer;
    }
}

static Binding *binding_new(const Method *method) {
    size_t size = sizeof(Binding) + (LEADING_PARAMETERS + method->argument_slots) * sizeof(ffi_type *);
    Binding *binding = arena_allocate(&method->owner->arena, size);
    unsigned count = 0;
    while (count < LEADING_PARAMETERS) binding->parameters[count++] = &ffi_type_pointer;
    FOR_EACH_PARAMETER(at, method->descriptor) binding->parameters[count++] = ffi_type_of(*at);
    ffi_type *result = ffi_type_of(method->result_type);
    if (ffi_prep_cif(&binding->signature, FFI_DEFAULT_ABI, count, result, binding->parameters) != FFI_OK)
        panic("libffi refuses the signature %s", method->descriptor);
    return binding;
}

static Binding *binding_of(Method *method) {
    void *binding = LOAD_ACQUIRE(&method->native_binding);
    if (LIKELY(binding)) return binding;
    Binding *made = binding_new(method);
    return COMPARE_AND_SWAP(&method->native_binding, &binding, made) ? made : binding;
}

void bridge_bind(Method *method, void *function) { STORE_RELEASE(&binding_of(method)->function, function); }

static void *bound_function(Thread *thread, Method *method, Binding *binding) {
    void *function = LOAD_ACQUIRE(&binding->function);
    if (LIKELY(function)) return function;
    void *found = native_lookup(thread, method);
    // A RegisterNatives that came meanwhile stands.
    return !found || COMPARE_AND_SWAP(&binding->function, &function, found) ? found : function;
}

Slot bridge_call(Thread *thread, Method *method, Slot *arguments) {
    assert(thread_is_running(thread) && !thread_failed(thread));
    assert(method->flags & ACC_NATIVE);
    Binding *binding = binding_of(method);
    void *function = bound_function(thread, method, binding);
    if (UNLIKELY(!function)) return (Slot){0};

    LocalFrame frame;
    local_frame_open(thread, &frame);
    unsigned count = binding->signature.nargs;
    void *addresses[count];
    Handle handles[count];
    JNIEnv *env = jni_env(thread);
    handles[1] = handle_new(thread, method_is_static(method) ? class_mirror(method->owner) : arguments++->ref);
    addresses[0] = &env;
    addresses[1] = &handles[1];
    for (unsigned i = LEADING_PARAMETERS; i < count; i++) {
        const ffi_type *type = binding->parameters[i];
        if (type == &ffi_type_pointer) {
            handles[i] = handle_new(thread, arguments++->ref);
            addresses[i] = &handles[i];
        } else {
            // A narrow value lies at the start of its slot, and only a long or a double takes two slots.
            addresses[i] = arguments;
            arguments += type->size == sizeof(jlong) ? 2 : 1;
        }
    }

    _Static_assert(sizeof(jvalue) >= sizeof(ffi_arg), "libffi widens a narrow result to an ffi_arg");
    jvalue returned = {.j = 0};
    safepoint_enter(thread);
    ffi_call(&binding->signature, FFI_FN(function), &returned, addresses);
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE);
    safepoint_leave(thread);
    safepoint_answer_summons(thread);

    // What a function returns beside an exception has no meaning, and need not be a handle at all.
    Slot result = thread_failed(thread) ? (Slot){0} : slot_of_jvalue(method->result_type, returned);
    local_frame_close(thread, &frame);
    return result;
}
