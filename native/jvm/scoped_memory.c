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
    pthread_mutex_t lock;
    Threads inside; // Those that are in an access.
} Search;

// Each access to a scope's memory is a method of ScopedMemoryAccess that has the scope among its arguments. So is the
// one that closes it.
static bool is_in_access(Thread *target, const Search *search) {
    FOR_EACH_FRAME(frame, target) {
        const Method *method = frame->method;
        if (method->owner != search->accessors || !method->bytecode) continue;
        for (uint32_t local = 0; local < method->argument_slots; local++)
            if (frame_reference(frame, local) == search->scope) return true;
    }
    return false;
}

static void look_for_access(Thread *target, void *context) {
    Search *search = context;
    if (target == search->closer) return;
    target->arena_closings++; // Compiled code must not go on trusting a check that it has made earlier.
    if (!is_in_access(target, search)) return;
    pthread_mutex_lock(&search->lock);
    VECTOR_PUSH(&search->inside, target);
    pthread_mutex_unlock(&search->lock);
}

// The scope is marked as closed already, so no new access passes its check. Its memory is freed when this returns, so
// the accesses that are past the check must end first. A thread that has been seen outside is not asked again: threads
// that keep failing the check might never be outside all at once.
static jboolean close_scope(JNIEnv *env, jobject self, jobject scope) {
    ENTER_VM(env);
    for (Threads suspects = safepoint_copy_threads();;) {
        Search search = {thread, handle_class(self), handle_get(scope), PTHREAD_MUTEX_INITIALIZER, {0}};
        handshake_each(thread, suspects, look_for_access, &search);
        if (search.inside.count == 0) return true;
        suspects = search.inside;
        safepoint_enter(thread);
        sched_yield();
        safepoint_leave(thread);
    }
}

const Builtin scoped_memory_builtins[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", "closeScope0", NULL, close_scope},
    {0},
};
