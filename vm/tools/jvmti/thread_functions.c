// What agents ask about threads, and the threads that they start themselves.
#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/objects/strings.h"
#include "vm/stack/frames.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/threads.h"

static jvmtiError get_current(UNUSED jvmtiEnv *env, jthread *result) {
    ENTER_JVMTI();
    CHECK(result, NULL_POINTER);
    *result = RESULT(thread_self(thread));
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

static jvmtiError read_status(const Asked *asked, void *context) {
    const Thread *stack = asked->stack;
    const Method *top = frames_of(stack).method;
    bool is_in_native = asked->is_on_record && stack->status == THREAD_RUNNABLE &&
                        (stack == asked->asker || !top || top->flags & ACC_NATIVE);
    *(jint *)context = (jint)stack->status | (asked->state->is_suspended ? JVMTI_THREAD_STATE_SUSPENDED : 0) |
                       (is_in_native ? JVMTI_THREAD_STATE_IN_NATIVE : 0);
    return JVMTI_ERROR_NONE;
}

static bool is_new(Thread *thread, Handle object) {
    if (object_is_virtual_thread(handle_get(object))) return field_get_int(object, "state") == 0;
    Handle attributes = thread_attributes(thread, object);
    return !attributes || field_get_int(attributes, "threadStatus") == THREAD_NEW;
}

static jvmtiError get_state(UNUSED jvmtiEnv *env, jthread object, jint *result) {
    ENTER_JVMTI();
    CHECK(result, NULL_POINTER);
    if (!object) object = thread_self(thread);
    jvmtiError error = thread_ask(thread, object, read_status, result);
    if (!error && field_get_int(object, "interrupted")) *result |= JVMTI_THREAD_STATE_INTERRUPTED;
    if (error != JVMTI_ERROR_THREAD_NOT_ALIVE) return error;
    *result = is_new(thread, object) ? 0 : JVMTI_THREAD_STATE_TERMINATED;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_info(UNUSED jvmtiEnv *env, jthread object, jvmtiThreadInfo *result) {
    ENTER_JVMTI();
    if (!object) object = thread_self(thread);
    CHECK(is_instance(object, known_class.Thread), INVALID_THREAD);
    CHECK(result, NULL_POINTER);
    Handle attributes = thread_attributes(thread, object);
    char *name = thread_object_name(handle_get(object));
    *result = (jvmtiThreadInfo){name ? name : give_text(""),
                                .context_class_loader = RESULT(field_get_ref(thread, object, "contextClassLoader"))};
    if (object_is_virtual_thread(handle_get(object))) {
        result->priority = JVMTI_THREAD_NORM_PRIORITY;
        result->is_daemon = true;
        result->thread_group =
            call_static(thread, "java/lang/Thread", "virtualThreadGroup", "()Ljava/lang/ThreadGroup;").handle;
    }
    if (!attributes) return JVMTI_ERROR_NONE; // It is virtual, or its constructor is still running.
    result->priority = (jint)field_get_int(attributes, "priority");
    result->is_daemon = (jboolean)field_get_int(attributes, "daemon");
    if (field_get_int(attributes, "threadStatus") != THREAD_TERMINATED)
        result->thread_group = field_get_ref(thread, attributes, "group");
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_storage(jvmtiEnv *env, jthread object, const void *data) {
    ENTER_JVMTI();
    ThreadState *state;
    TRY(thread_lock(thread, object, &state));
    thread_view_to_change(state, environment_of(env))->storage = data;
    pthread_mutex_unlock(&jvmti_lock);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_storage(jvmtiEnv *env, jthread object, void **data) {
    ENTER_JVMTI();
    CHECK(data, NULL_POINTER);
    ThreadState *state;
    TRY(thread_lock(thread, object, &state));
    const ThreadView *view = thread_view(state, environment_of(env));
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
    event->thread->runs_agent = own != NULL;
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

void agent_threads_attach(void) { vm_listen(VM_THREAD_RUNS, run_if_agents); }

void jvmti_add_threads(JvmtiFunctions *table) {
    table->GetCurrentThread = get_current;
    table->GetAllThreads = get_all;
    table->GetThreadState = get_state;
    table->GetThreadInfo = get_info;
    table->SetThreadLocalStorage = set_storage;
    table->GetThreadLocalStorage = get_storage;
    table->RunAgentThread = run_agent_thread;
}
