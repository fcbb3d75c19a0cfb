// A method must see the same caller whether it is called directly, through Method.invoke or through a method handle.
// So the frames that lie between in the last two cases are looked through.
#include "vm/stack/callers.h"
#include "vm/stack/frames.h"

bool method_is_reflection_plumbing(const Method *method) {
    if (method->lambda_form) return true;
    if (method->name == SYMBOL("invoke") && class_extends_boot_class(method->owner, SYMBOL("java/lang/reflect/Method")))
        return true;
    return class_extends_boot_class(method->owner, SYMBOL("jdk/internal/reflect/MethodAccessorImpl"));
}

Class *stack_caller_class(Thread *thread, int depth) {
    FOR_EACH_FRAME(frame, thread) {
        if (!method_is_reflection_plumbing(frame->method) && depth-- == 0) return frame->method->owner;
    }
    return NULL;
}
