#include "vm/tools/jvmti/threads.h"

#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/options/options.h"
#include "vm/stack/continuation.h"
#include "vm/threads/handshake.h"
#include "vm/tools/jvmti/events.h"

ThreadState *thread_states;

// The state of each thread that has ended. It has no views and no notes, and is never suspended.
static ThreadState ended;

// ---- Making and releasing states. ----

static ThreadState *state_new(Thread *record, Object *virtual) {
    assert(lock_is_held(&jvmti_lock));
    ThreadState *state = allocate_zeroed(1, sizeof *state);
    *state = (ThreadState){.record = record,
                           .virtual = global_new(virtual, HANDLE_WEAK),
                           .is_suspended = virtual && suspends_virtual_threads,
                           .next = thread_states,
                           .link = &thread_states};
    if (thread_states) thread_states->link = &state->next;
    return thread_states = state;
}

static ThreadState *state_of_record(Thread *record) {
    if (!record->tool_state) STORE_RELEASE(&record->tool_state, state_new(record, NULL));
    return record->tool_state;
}

static ThreadState **place_in(Object *virtual) {
    return &FIELD_AT(ThreadState *, virtual, known_field.VirtualThread_vmToolState);
}

static ThreadState *state_of_virtual(Object *virtual) {
    if (!*place_in(virtual)) *place_in(virtual) = state_new(NULL, virtual);
    return *place_in(virtual);
}

static void release(ThreadState *state) {
    assert(lock_is_held(&jvmti_lock));
    if (!state) return;
    if ((*state->link = state->next)) state->next->link = state->link;
    for (ThreadView *view = state->views, *next; view; view = next) {
        next = view->next;
        if (view->events) events_recount();
        free(view);
    }
    global_delete(state->exception_to_throw);
    global_delete(state->virtual);
    free(state->notes.items);
    free(state);
}

static void note_end(const VmEvent *event) {
    Thread *thread = event->thread;
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = thread->tool_state;
    STORE_RELEASE(&thread->tool_state, &ended);
    release(state);
    suspension_update(thread);
    pthread_mutex_unlock(&jvmti_lock);
}

static void note_virtual_end(const VmEvent *event) {
    Thread *thread = event->thread;
    pthread_mutex_lock(&jvmti_lock);
    release(*place_in(thread->current));
    *place_in(thread->current) = state_of_record(thread)->mounted = &ended;
    suspension_update(thread);
    pthread_mutex_unlock(&jvmti_lock);
}

// The thread that has come to the top may be suspended, and then halts before it runs anything.
static void follow_switch(const VmEvent *event) {
    Thread *thread = event->thread;
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *carrier = state_of_record(thread);
    if (thread->mount && !carrier->mounted) {
        carrier->mounted = state_of_virtual(thread->current);
        if (carrier->mounted != &ended) carrier->mounted->record = thread;
        if (carrier->mounted != &ended) carrier->mounted->has_been_mounted = true;
    } else if (!thread->mount && carrier->mounted) {
        if (carrier->mounted != &ended) carrier->mounted->record = NULL;
        carrier->mounted = NULL;
    }
    suspension_update(thread);
    pthread_mutex_unlock(&jvmti_lock);
    safepoint_answer_summons(thread);
}

void threads_attach(void) { vm_listen(VM_THREAD_ENDED, note_end); }

void threads_follow_virtual(void) {
    vm_listen(VM_THREAD_SWITCHED, follow_switch);
    vm_listen(VM_VIRTUAL_THREAD_LEAVES, note_virtual_end);
}

// ---- Finding them. ----

ThreadState *thread_state_if_any(const Thread *thread) {
    ThreadState *own = LOAD_ACQUIRE(&thread->tool_state);
    return own && own->mounted ? own->mounted : own;
}

ThreadState *thread_state(Thread *thread) {
    if (LOAD_ACQUIRE(&thread->tool_state)) return thread_state_if_any(thread);
    events_start();
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = state_of_record(thread);
    pthread_mutex_unlock(&jvmti_lock);
    return state;
}

bool thread_has_left(const Thread *thread) { return thread_state_if_any(thread) == &ended; }

// On JDK 21 a virtual thread poses as its carrier now and then.
Handle thread_self(Thread *thread) {
    const ThreadState *state = thread_state_if_any(thread);
    return handle_new(thread, state && state->virtual ? handle_get(state->virtual)
                              : thread->mount         ? thread->current
                                                      : thread->object);
}

ThreadView *thread_view(const ThreadState *state, const Environment *environment) {
    ThreadView *view = state ? LOAD_ACQUIRE(&state->views) : NULL;
    while (view && view->environment != environment) view = view->next;
    return view;
}

ThreadView *thread_view_to_change(ThreadState *state, Environment *environment) {
    if (!thread_view(state, environment)) {
        ThreadView *view = allocate_zeroed(1, sizeof *view);
        *view = (ThreadView){environment, .next = state->views};
        STORE_RELEASE(&state->views, view);
    }
    return thread_view(state, environment);
}

// NULL unless the thread is alive. Records are reused, so a platform thread is asked for its own a second time.
static ThreadState *find_state(Object *object) {
    ThreadState *state = NULL;
    if (object_is_virtual_thread(object)) {
        bool is_started = FIELD_AT(int32_t, object, known_field.VirtualThread_state) != 0;
        if (is_started && options.is_debuggable) state = state_of_virtual(object);
    } else {
        Thread *record = thread_of(object);
        if (record && LOAD_ACQUIRE(&record->tool_state) != &ended && thread_of(object) == record)
            state = state_of_record(record);
    }
    return state == &ended ? NULL : state;
}

jvmtiError thread_lock(Thread *thread, jthread object, ThreadState **state) {
    CHECK(object ? is_instance(object, known_class.Thread) : thread->object != NULL, INVALID_THREAD);
    events_start();
    pthread_mutex_lock(&jvmti_lock);
    if (!object) state_of_record(thread);
    *state = object ? find_state(handle_get(object)) : thread_state_if_any(thread);
    if (*state && *state != &ended) return JVMTI_ERROR_NONE;
    pthread_mutex_unlock(&jvmti_lock);
    return JVMTI_ERROR_THREAD_NOT_ALIVE;
}

// ---- Asking. ----

typedef struct {
    Thread *asker;
    Handle object;
    ThreadQuestion *question;
    void *context;
    bool is_answered;
    jvmtiError error;
} Asking;

static void ask_about(Asking *asking, ThreadState *state, const Thread *stack) {
    asking->error = asking->question(&(Asked){asking->asker, state, stack, stack == state->record}, asking->context);
    asking->is_answered = true;
}

static void ask_on_record(Asking *asking, ThreadState *state) {
    Thread view;
    ask_about(asking, state, state->mounted ? view_of_carrier(state->record, &view) : state->record);
}

static void ask_if_there(Thread *target, void *context) {
    Asking *asking = context;
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = find_state(handle_get(asking->object));
    if (state && state->record == target) ask_on_record(asking, state);
    pthread_mutex_unlock(&jvmti_lock);
}

static void ask_unmounted(Asking *asking, ThreadState *state) {
    AUTO_FREE Thread *view = view_of_unmounted(asking->asker, handle_get(asking->object));
    HeldMonitor none = {0};
    Thread empty = {.status = THREAD_RUNNABLE, .monitors = &none, .monitors_top = &none + 1};
    if (view || !state->has_been_mounted) ask_about(asking, state, view ? view : &empty);
}

// A virtual thread may move while it is looked for. It is between two places only for a moment.
jvmtiError thread_ask(Thread *thread, jthread object, ThreadQuestion *question, void *context) {
    Asking asking = {thread, object, question, .context = context};
    for (unsigned round = 0; !asking.is_answered; safepoint_spin(round++)) {
        ThreadState *state;
        TRY(thread_lock(thread, object, &state));
        Thread *record = state->record;
        if (record == thread) ask_on_record(&asking, state);
        if (!record) ask_unmounted(&asking, state);
        pthread_mutex_unlock(&jvmti_lock);
        if (record && record != thread) handshake(thread, record, ask_if_there, &asking);
    }
    return asking.error;
}
