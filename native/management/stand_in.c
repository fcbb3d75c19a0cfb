// The arguments of a native method are still in its frame's slots, just as a call of a Java method wants them.
#include "native/management/stand_in.h"

#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"
#include "vm/stack/frames.h"
#include "vm/upcalls.h"

static Method *find_replacement(const Class *stand_in, const Method *native) {
    if (method_is_static(native)) return class_declared_method(stand_in, native->name, native->descriptor);
    AUTO_FREE char *descriptor = text_format("(L%s;%s", native->owner->name, native->descriptor + 1);
    return class_declared_method(stand_in, native->name, symbol_of(descriptor));
}

jlong stand_in_call(JNIEnv *env, const char *stand_in) {
    ENTER_VM(env);
    const Method *native = frames_of(thread).method;
    Class *class = class_load_boot(thread, stand_in);
    if (!class || !class_initialize(thread, class)) return 0;
    Method *replacement = find_replacement(class, native);
    if (!replacement) {
        AUTO_FREE char *description = method_describe(native);
        throw_unsupported(thread, description);
        return 0;
    }
    Slot result = call_with_slots(thread, replacement, native_arguments(thread));
    if (thread_failed(thread)) return 0;
    bool is_reference = replacement->result_type == 'L' || replacement->result_type == '[';
    return is_reference ? (jlong)handle_new(thread, result.ref) : result.i;
}
