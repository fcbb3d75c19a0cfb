#include "vm/tools/jvmti/threads.h"

#include "vm/concurrency/java_thread.h"
#include "vm/objects/strings.h"
#include "vm/stack/frames.h"
#include "vm/threads/handshake.h"
#include "vm/tools/jvmti/events.h"

ThreadState *thread_states;

// The state of each thread that has ended. Nothing is ever stored in it.
static ThreadState ended;

ThreadState *thread_state_locked(Thread *target) {
    assert(lock_is_held(&jvmti_lock));
    if (target->tool_state) return target->tool_state;
    ThreadState *state = allocate_zeroed(1, sizeof *state);
    if ((state->next = thread_states)) thread_states->link = &state->next;
    state->link = &thread_states;
    thread_states = state;
    STORE_RELEASE(&target->tool_state, state);
    return state;
}

ThreadState *thread_state(Thread *thread) {
    ThreadState *state = LOAD_ACQUIRE(&thread->tool_state);
    if (state) return state;
    events_start();
    pthread_mutex_lock(&jvmti_lock);
    state = thread_state_locked(thread);
    pthread_mutex_unlock(&jvmti_lock);
    return state;
}

static void release_state(const VmEvent *event) {
    Thread *thread = event->thread;
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = thread->tool_state;
    STORE_RELEASE(&thread->tool_state, &ended);
    if (thread->is_summoned) safepoint_summon(thread, false);
    if (state && (*state->link = state->next)) state->next->link = state->link;
    if (state && state->views) events_recount();
    pthread_mutex_unlock(&jvmti_lock);
    if (!state) return;
    for (ThreadView *view = state->views, *next; view; view = next) {
        next = view->next;
        free(view);
    }
    global_delete(state->exception_to_throw);
    free(state->notes.items);
    free(state);
}

ThreadView *thread_view(const Thread *thread, const Environment *environment) {
    const ThreadState *state = LOAD_ACQUIRE(&thread->tool_state);
    ThreadView *view = state ? LOAD_ACQUIRE(&state->views) : NULL;
    while (view && view->environment != environment) view = view->next;
    return view;
}

ThreadView *thread_view_to_change(Thread *target, Environment *environment) {
    ThreadState *state = thread_state_locked(target);
    if (!thread_view(target, environment)) {
        ThreadView *view = allocate_zeroed(1, sizeof *view);
        *view = (ThreadView){environment, .next = state->views};
        STORE_RELEASE(&state->views, view);
    }
    return thread_view(target, environment);
}

// Records are reused, so the object is asked a second time.
jvmtiError thread_lock(Thread *thread, jthread object, Thread **target) {
    CHECK(object ? is_instance(object, known_class.Thread) : thread->object != NULL, INVALID_THREAD);
    Object *java_thread = object ? handle_get(object) : thread->object;
    events_start();
    pthread_mutex_lock(&jvmti_lock);
    *target = thread_of(java_thread);
    if (*target && LOAD_ACQUIRE(&(*target)->tool_state) != &ended && thread_of(java_thread) == *target)
        return JVMTI_ERROR_NONE;
    pthread_mutex_unlock(&jvmti_lock);
    return JVMTI_ERROR_THREAD_NOT_ALIVE;
}

typedef struct {
    Thread *asker;
    Handle object;
    ThreadQuestion *question;
    void *context;
    jvmtiError error;
} Asking;

static void answer(Thread *target, void *context) {
    Asking *asking = context;
    if (target->object == handle_get(asking->object) && target->tool_state != &ended)
        asking->error = asking->question(asking->asker, target, asking->context);
}

jvmtiError thread_ask(Thread *thread, jthread object, ThreadQuestion *question, void *context) {
    Thread *target;
    TRY(thread_lock(thread, object, &target));
    pthread_mutex_unlock(&jvmti_lock);
    if (target == thread) return question(thread, thread, context);
    Asking asking = {thread, object, question, context, JVMTI_ERROR_THREAD_NOT_ALIVE};
    handshake(thread, target, answer, &asking);
    return asking.error;
}

// ---- The functions. ----

static jvmtiError get_current(UNUSED jvmtiEnv *env, jthread *result) {
    ENTER_JVMTI();
    CHECK(result, NULL_POINTER);
    *result = RESULT(handle_new(thread, thread->object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_all(UNUSED jvmtiEnv *env, jint *count, jthread **result) {
    ENTER_JVMTI();
    CHECK(count && result, NULL_POINTER);
    Handle array = threads_snapshot(thread);
    CHECK(array, OUT_OF_MEMORY);
    Handles all = {0};
    for (int32_t i = 0; i < array_length(handle_get(array)); i++)
        VECTOR_PUSH(&all, RESULT(array_get(thread, array, i)));
    return give_handles(all, count, result);
}

static jvmtiError read_status(Thread *asker, Thread *target, void *context) {
    const Method *top = frames_of(target).method;
    bool is_in_native = target->status == THREAD_RUNNABLE && (target == asker || !top || top->flags & ACC_NATIVE);
    *(jint *)context = (jint)target->status | (suspension_is_asked(target) ? JVMTI_THREAD_STATE_SUSPENDED : 0) |
                       (thread_is_interrupted(target) ? JVMTI_THREAD_STATE_INTERRUPTED : 0) |
                       (is_in_native ? JVMTI_THREAD_STATE_IN_NATIVE : 0);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_state(UNUSED jvmtiEnv *env, jthread object, jint *result) {
    ENTER_JVMTI();
    CHECK(result, NULL_POINTER);
    jvmtiError error = thread_ask(thread, object, read_status, result);
    if (error != JVMTI_ERROR_THREAD_NOT_ALIVE) return error;
    Handle attributes = object ? thread_attributes(thread, object) : NULL;
    bool is_new = attributes && field_get_int(attributes, "threadStatus") == THREAD_NEW;
    *result = is_new ? 0 : JVMTI_THREAD_STATE_TERMINATED;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_info(UNUSED jvmtiEnv *env, jthread object, jvmtiThreadInfo *result) {
    ENTER_JVMTI();
    if (!object) object = handle_new(thread, thread->object);
    CHECK(is_instance(object, known_class.Thread), INVALID_THREAD);
    CHECK(result, NULL_POINTER);
    Handle attributes = thread_attributes(thread, object);
    char *name = thread_object_name(handle_get(object));
    *result = (jvmtiThreadInfo){name ? name : give_text(""),
                                .context_class_loader = RESULT(field_get_ref(thread, object, "contextClassLoader"))};
    if (!attributes) return JVMTI_ERROR_NONE; // Its constructor is still running.
    result->priority = (jint)field_get_int(attributes, "priority");
    result->is_daemon = (jboolean)field_get_int(attributes, "daemon");
    if (field_get_int(attributes, "threadStatus") != THREAD_TERMINATED)
        result->thread_group = field_get_ref(thread, attributes, "group");
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_storage(jvmtiEnv *env, jthread object, const void *data) {
    ENTER_JVMTI();
    Thread *target;
    TRY(thread_lock(thread, object, &target));
    thread_view_to_change(target, environment_of(env))->storage = data;
    pthread_mutex_unlock(&jvmti_lock);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_storage(jvmtiEnv *env, jthread object, void **data) {
    ENTER_JVMTI();
    CHECK(data, NULL_POINTER);
    Thread *target;
    TRY(thread_lock(thread, object, &target));
    const ThreadView *view = thread_view(target, environment_of(env));
    *data = view ? (void *)view->storage : NULL;
    pthread_mutex_unlock(&jvmti_lock);
    return JVMTI_ERROR_NONE;
}

// ---- An agent's own threads. Each runs the agent's function where it announces its start. ----

typedef struct AgentThread {
    Handle object; // A global one.
    jvmtiEnv *env;
    jvmtiStartFunction function;
    const void *argument;
    struct AgentThread *next;
} AgentThread;

static AgentThread *starting; // Under jvmti_lock.

static AgentThread *take_agent_thread(const Object *object) {
    pthread_mutex_lock(&jvmti_lock);
    AgentThread **link = &starting;
    while (*link && handle_get((*link)->object) != object) link = &(*link)->next;
    AgentThread *found = *link;
    if (found) *link = found->next;
    pthread_mutex_unlock(&jvmti_lock);
    if (found) global_delete(found->object);
    return found;
}

static void run_if_agents(const VmEvent *event) {
    AUTO_FREE AgentThread *own = take_agent_thread(event->thread->object);
    if (own) CALL_BACK(environment_of(own->env), event->thread, own->function, (void *)own->argument);
}

static jvmtiError run_agent_thread(jvmtiEnv *env, jthread object, jvmtiStartFunction function, const void *argument,
                                   jint priority) {
    ENTER_JVMTI();
    CHECK(is_instance(object, known_class.Thread), INVALID_THREAD);
    CHECK(function, NULL_POINTER);
    CHECK(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY, INVALID_PRIORITY);
    field_set_int(thread_attributes(thread, object), "daemon", true);
    field_set_int(thread_attributes(thread, object), "priority", priority);
    events_start();
    AgentThread *own = allocate_zeroed(1, sizeof *own);
    pthread_mutex_lock(&jvmti_lock);
    *own = (AgentThread){global_new(handle_get(object), HANDLE_GLOBAL), env, function, argument, starting};
    starting = own;
    pthread_mutex_unlock(&jvmti_lock);
    thread_start(thread, object);
    if (!thread_failed(thread)) return JVMTI_ERROR_NONE;
    free(take_agent_thread(handle_get(object)));
    return JVMTI_ERROR_OUT_OF_MEMORY;
}

void threads_attach(void) {
    vm_listen(VM_THREAD_RUNS, run_if_agents);
    vm_listen(VM_THREAD_ENDED, release_state);
}

void jvmti_add_threads(JvmtiFunctions *table) {
    table->GetCurrentThread = get_current;
    table->GetAllThreads = get_all;
    table->GetThreadState = get_state;
    table->GetThreadInfo = get_info;
    table->SetThreadLocalStorage = set_storage;
    table->GetThreadLocalStorage = get_storage;
    table->RunAgentThread = run_agent_thread;
}
