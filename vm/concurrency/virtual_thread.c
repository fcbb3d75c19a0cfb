#include "vm/concurrency/virtual_thread.h"

#include "vm/jdk/known.h"
#include "vm/jdk/version.h"
#include "vm/objects/objects.h"

bool object_is_virtual_thread(const Object *object) {
    const Class *class = object_class(object);
    return class->name == SYMBOL("java/lang/VirtualThread"); // Only the JDK can define a class of that package.
}

// ---- States. ----

// The numbers differ between releases, and none is zero. A state that the JDK lacks is never met.
static int32_t number_of(Object *virtual, VirtualState state) {
#define X(name) #name,
    static const char *const names[] = {VIRTUAL_STATES(X)};
#undef X
    static int32_t numbers[COUNT_OF(names)];
    if (!LOAD_RELAXED(&numbers[state])) {
        SYMBOL_SCOPE();
        const Field *field = class_declared_field(object_class(virtual), symbol_of(names[state]), NULL);
        STORE_RELAXED(&numbers[state], field ? FIELD_AT(int32_t, class_mirror(field->owner), field->offset) : -1);
    }
    return LOAD_RELAXED(&numbers[state]);
}

static int32_t *state_of(Object *virtual) { return &FIELD_AT(int32_t, virtual, known_field.VirtualThread_state); }

static bool virtual_thread_is(Object *virtual, VirtualState state) {
    return LOAD_ACQUIRE(state_of(virtual)) == number_of(virtual, state);
}

bool virtual_thread_change(Object *virtual, VirtualState from, VirtualState to) {
    return __sync_bool_compare_and_swap(state_of(virtual), number_of(virtual, from), number_of(virtual, to));
}

ThreadStatus virtual_thread_status(Object *virtual) {
    static const ThreadStatus statuses[] = {
        [VIRTUAL_PARKED] = THREAD_PARKED,    [VIRTUAL_TIMED_PARKED] = THREAD_PARKED_TIMED,
        [VIRTUAL_BLOCKING] = THREAD_BLOCKED, [VIRTUAL_BLOCKED] = THREAD_BLOCKED,
        [VIRTUAL_WAIT] = THREAD_WAITING,     [VIRTUAL_TIMED_WAIT] = THREAD_WAITING_TIMED,
    };
    for (VirtualState state = 0; state < COUNT_OF(statuses); state++)
        if (statuses[state] && virtual_thread_is(virtual, state)) return statuses[state];
    return THREAD_RUNNABLE;
}

bool thread_may_unmount_for_monitor(const Thread *thread) {
    return thread->mount && jdk->monitors_unmount && virtual_thread_is(thread->current, VIRTUAL_RUNNING);
}

// ---- Unblocking. Whoever unlocks a monitor cannot run Java there and then, so another thread calls the scheduler.
// ----

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_grown;
    VECTOR(Handle) threads;
    size_t taken;
} unblocked = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}, 0};

void virtual_thread_unblock(Handle virtual) {
    Handle global = global_new(handle_get(virtual), HANDLE_GLOBAL);
    pthread_mutex_lock(&unblocked.lock);
    VECTOR_PUSH(&unblocked.threads, global);
    pthread_mutex_unlock(&unblocked.lock);
    pthread_cond_signal(&unblocked.has_grown);
}

Handle virtual_thread_take_unblocked(void) {
    pthread_mutex_lock(&unblocked.lock);
    while (unblocked.threads.count == 0) pthread_cond_wait(&unblocked.has_grown, &unblocked.lock);
    Handle *items = unblocked.threads.items, oldest = items[unblocked.taken++];
    if (2 * unblocked.taken >= unblocked.threads.count) {
        memmove(items, items + unblocked.taken, (unblocked.threads.count -= unblocked.taken) * sizeof *items);
        unblocked.taken = 0;
    }
    pthread_mutex_unlock(&unblocked.lock);
    return oldest;
}
