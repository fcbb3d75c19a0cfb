// ScopedMemoryAccess: closing memory that other threads may be using.
#include <sched.h>

#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "vm/objects/objects.h"
#include "vm/stack/frames.h"

// Each access to a scope's memory is a method of ScopedMemoryAccess that has the scope among its arguments.
static bool is_accessing(Thread *thread, const Class *accessors, const Object *scope) {
    FOR_EACH_FRAME(frame, thread) {
        const Method *method = frame->method;
        if (method->owner != accessors || !method->bytecode) continue;
        for (uint32_t local = 0; local < method->argument_slots; local++) {
            if (frame_reference(frame, local) == scope) return true;
        }
    }
    return false;
}

// The scope is marked as closed already, so no new access passes its check. Its memory is freed when this returns, so
// the accesses that are past the check must end first.
static jboolean close_scope(JNIEnv *env, jobject self, jobject scope) {
    ENTER_VM(env);
    for (;;) {
        bool in_use = false;
        safepoint_stop_world(thread, "CloseScopedMemory");
        for (Thread *other = safepoint_threads(); other && !in_use; other = other->next)
            in_use = other != thread && is_accessing(other, handle_class(self), handle_get(scope));
        safepoint_resume_world();
        if (!in_use) return true;
        safepoint_enter(thread);
        sched_yield();
        safepoint_leave(thread);
    }
}

const Builtin scoped_memory_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {0},
};
