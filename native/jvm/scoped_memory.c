// ScopedMemoryAccess: closing memory that other threads may be using.
#include <sched.h>

#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "vm/objects/objects.h"
#include "vm/stack/frames.h"
#include "vm/threads/handshake.h"

typedef struct {
    const Thread *closer;
    const Class *accessors;
    const Object *scope;
    bool found;
} Search;

// Each access to a scope's memory is a method of ScopedMemoryAccess that has the scope among its arguments. So is the
// one that closes it.
static void look_for_access(Thread *target, void *context) {
    Search *search = context;
    if (target == search->closer) return;
    target->arena_closings++; // Compiled code must not go on trusting a check that it has made earlier.
    FOR_EACH_FRAME(frame, target) {
        const Method *method = frame->method;
        if (method->owner != search->accessors || !method->bytecode) continue;
        for (uint32_t local = 0; local < method->argument_slots; local++) {
            if (frame_reference(frame, local) == search->scope) STORE_RELAXED(&search->found, true);
        }
    }
}

// The scope is marked as closed already, so no new access passes its check. Its memory is freed when this returns, so
// the accesses that are past the check must end first.
static jboolean close_scope(JNIEnv *env, jobject self, jobject scope) {
    ENTER_VM(env);
    for (;;) {
        Search search = {thread, handle_class(self), handle_get(scope), false};
        handshake_all(thread, look_for_access, &search);
        if (!search.found) return true;
        safepoint_enter(thread);
        sched_yield();
        safepoint_leave(thread);
    }
}

const Builtin scoped_memory_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {0},
};
