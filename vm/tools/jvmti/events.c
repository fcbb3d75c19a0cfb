#include "vm/tools/jvmti/events.h"

#include "support/clock.h"
#include "support/cpu.h"
#include "vm/objects/exceptions.h"
#include "vm/tools/jvmti/redefinition.h"
#include "vm/tools/jvmti/tags.h"
#include "vm/tools/jvmti/threads.h"
#include "vm/tools/jvmti/watching.h"

EventSet events_wanted;

bool environment_wants(Environment *environment, const Thread *thread, int event) {
    const ThreadView *view = thread_view(thread_state_if_any(thread), environment);
    EventSet events = LOAD_RELAXED(&environment->events) | (view ? LOAD_RELAXED(&view->events) : 0);
    if (!(events & event_bit(event)) || !thread->object) return false;
    jvmtiPhase phase = LOAD_RELAXED(&jvmti_phase);
    bool is_early = event >= JVMTI_EVENT_THREAD_START && event <= JVMTI_EVENT_VM_START;
    if (event > JVMTI_EVENT_VM_START && thread_has_left(thread)) return false;
    return phase == JVMTI_PHASE_LIVE || (phase == JVMTI_PHASE_START && is_early);
}

void callback_begin(Callback *callback, Thread *thread) {
    callback->thread = thread;
    callback->earlier_exception = exception_take(thread);
    local_frame_open(thread, &callback->locals);
    __atomic_add_fetch(&thread_state(thread)->callback_depth, 1, __ATOMIC_RELAXED);
    safepoint_enter(thread);
}

void callback_end(Callback *callback) {
    Thread *thread = callback->thread;
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE);
    safepoint_leave(thread);
    thread->exception = NULL;
    safepoint_answer_summons(thread);
    __atomic_sub_fetch(&thread_state(thread)->callback_depth, 1, __ATOMIC_RELAXED);
    local_frame_close(thread, &callback->locals);
    thread->exception = handle_get(callback->earlier_exception);
}

// ---- From the VM's events. ----

static void post_class_event(const VmEvent *event) {
    Thread *thread = event->thread;
    if (!is_wanted(event->kind == VM_CLASS_LOADED ? JVMTI_EVENT_CLASS_LOAD : JVMTI_EVENT_CLASS_PREPARE)) return;
    HANDLE_SCOPE(thread);
    Handle self = thread_self(thread), mirror = class_handle(thread, event->class);
    if (event->kind == VM_CLASS_LOADED) {
        POST(thread, JVMTI_EVENT_CLASS_LOAD, ClassLoad, self, mirror);
    } else {
        POST(thread, JVMTI_EVENT_CLASS_PREPARE, ClassPrepare, self, mirror);
    }
}

// The four events have the same parameters.
static void post_thread_event(const VmEvent *event) {
    Thread *thread = event->thread;
    HANDLE_SCOPE(thread);
    Handle self = thread_self(thread);
    int kind = event->kind >= VM_VIRTUAL_THREAD_RUNS ? EVENT_VIRTUAL_THREAD_START : JVMTI_EVENT_THREAD_START;
    kind += event->kind == VM_THREAD_LEAVES || event->kind == VM_VIRTUAL_THREAD_LEAVES;
    FOR_EACH_ENVIRONMENT(environment) {
        jvmtiEventThreadStart function = environment->callbacks.numbered[kind - JVMTI_MIN_EVENT_TYPE_VAL];
        if (function && environment_wants(environment, thread, kind)) CALL_BACK(environment, thread, function, self);
    }
}

static void post_monitor_event(const VmEvent *event) {
    Thread *thread = event->thread;
    HANDLE_SCOPE(thread);
    Handle self = thread_self(thread), object = handle_new(thread, handle_get(event->object));
    if (event->kind == VM_MONITOR_CONTENDED) {
        POST(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTER, MonitorContendedEnter, self, object);
    } else if (event->kind == VM_MONITOR_ENTERED) {
        POST(thread, JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, MonitorContendedEntered, self, object);
    } else if (event->kind == VM_MONITOR_WAIT) {
        jlong millis = event->deadline == NO_DEADLINE
                           ? 0
                           : MAX((event->deadline - clock_monotonic() + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI, 1);
        POST(thread, JVMTI_EVENT_MONITOR_WAIT, MonitorWait, self, object, millis);
    } else {
        POST(thread, JVMTI_EVENT_MONITOR_WAITED, MonitorWaited, self, object, event->has_timed_out);
    }
}

// The callbacks of a pause may use nothing but raw monitors, so they need no change of state.
void events_hear_collector(const Event *event) {
    if (LIKELY(!LOAD_RELAXED(&environments))) return;
    bool starts = event->kind == EVENT_PAUSE_START || event->kind == EVENT_BRIEF_PAUSE_START;
    bool ends = event->kind == EVENT_PAUSE_END || event->kind == EVENT_BRIEF_PAUSE_END;
    if (ends || event->kind == EVENT_COLLECTION_END) tags_note_collection();
    if ((!starts && !ends) || LOAD_RELAXED(&jvmti_phase) != JVMTI_PHASE_LIVE) return;
    int kind = starts ? JVMTI_EVENT_GARBAGE_COLLECTION_START : JVMTI_EVENT_GARBAGE_COLLECTION_FINISH;
    FOR_EACH_ENVIRONMENT(environment) {
        jvmtiEventGarbageCollectionStart function = environment->callbacks.numbered[kind - JVMTI_MIN_EVENT_TYPE_VAL];
        if (function && LOAD_RELAXED(&environment->events) & event_bit(kind)) function(&environment->interface);
    }
}

// The order matters: agents hear of a thread before it runs an agent's function.
static void start_listening(void) {
    vm_listen(VM_CLASS_LOADED, post_class_event);
    vm_listen(VM_CLASS_LINKED, post_class_event);
    vm_listen(VM_THREAD_RUNS, post_thread_event);
    vm_listen(VM_THREAD_LEAVES, post_thread_event);
    for (VmEventKind kind = VM_MONITOR_CONTENDED; kind <= VM_MONITOR_WAITED; kind++)
        vm_listen(kind, post_monitor_event);
    suspension_attach();
    threads_attach();
    agent_threads_attach();
    transformation_attach();
}

// Agents hear of a virtual thread's end while it still has its state.
void events_start_debugging(void) {
    events_start();
    vm_listen(VM_VIRTUAL_THREAD_RUNS, post_thread_event);
    vm_listen(VM_VIRTUAL_THREAD_LEAVES, post_thread_event);
    threads_follow_virtual();
    watching_attach();
}

void events_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_listening);
}

// ---- Enabling. ----

void events_recount(void) {
    EventSet wanted = 0;
    FOR_EACH_ENVIRONMENT(environment) wanted |= environment->events;
    for (const ThreadState *state = thread_states; state; state = state->next)
        for (const ThreadView *view = state->views; view; view = view->next) wanted |= view->events;
    STORE_RELAXED(&events_wanted, wanted);
}

static bool may_enable(const Environment *environment, int event) {
    const jvmtiCapabilities *can = &environment->capabilities.named;
    switch (event) {
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return can->can_generate_exception_events;
    case JVMTI_EVENT_SINGLE_STEP: return can->can_generate_single_step_events;
    case JVMTI_EVENT_FRAME_POP: return can->can_generate_frame_pop_events;
    case JVMTI_EVENT_BREAKPOINT: return can->can_generate_breakpoint_events;
    case JVMTI_EVENT_FIELD_ACCESS: return can->can_generate_field_access_events;
    case JVMTI_EVENT_FIELD_MODIFICATION: return can->can_generate_field_modification_events;
    case JVMTI_EVENT_METHOD_ENTRY: return can->can_generate_method_entry_events;
    case JVMTI_EVENT_METHOD_EXIT: return can->can_generate_method_exit_events;
    case JVMTI_EVENT_MONITOR_WAIT ... JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return can->can_generate_monitor_events;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return can->can_generate_garbage_collection_events;
    case JVMTI_EVENT_OBJECT_FREE: return can->can_generate_object_free_events;
    case EVENT_VIRTUAL_THREAD_START:
    case EVENT_VIRTUAL_THREAD_END: return environment->capabilities.bits >> CAPABILITY_VIRTUAL_THREADS & 1;
    default: return event <= JVMTI_EVENT_VM_START;
    }
}

static void change(EventSet *events, int event, bool enables) {
    STORE_RELAXED(events, enables ? *events | event_bit(event) : *events & ~event_bit(event));
    events_recount();
}

static jvmtiError set_mode_in_live_vm(Environment *environment, bool enables, int event, jthread object) {
    ENTER_JVMTI();
    ThreadState *target = NULL;
    if (object)
        TRY(thread_lock(thread, object, &target));
    else
        pthread_mutex_lock(&jvmti_lock);
    change(target ? &thread_view_to_change(target, environment)->events : &environment->events, event, enables);
    pthread_mutex_unlock(&jvmti_lock);
    watching_follow_events(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_mode(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event, jthread object, ...) {
    CHECK(event >= JVMTI_MIN_EVENT_TYPE_VAL && (int)event < EVENT_LIMIT, INVALID_EVENT_TYPE);
    CHECK(mode == JVMTI_DISABLE || may_enable(environment_of(env), event), MUST_POSSESS_CAPABILITY);
    events_start();
    if (jvmti_phase != JVMTI_PHASE_ONLOAD) return set_mode_in_live_vm(environment_of(env), mode, event, object);
    change(&environment_of(env)->events, event, mode);
    watching_follow_events(NULL);
    return JVMTI_ERROR_NONE;
}

void events_disable_all(Thread *thread, Environment *environment) {
    pthread_mutex_lock(&jvmti_lock);
    STORE_RELAXED(&environment->events, 0);
    for (const ThreadState *state = thread_states; state; state = state->next) {
        for (ThreadView *view = state->views; view; view = view->next)
            if (view->environment == environment) STORE_RELAXED(&view->events, 0);
    }
    events_recount();
    pthread_mutex_unlock(&jvmti_lock);
    watching_follow_events(thread);
}

static jvmtiError set_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *callbacks, jint size) {
    CHECK(size >= 0, ILLEGAL_ARGUMENT);
    void **kept = environment_of(env)->callbacks.numbered;
    size_t given = callbacks ? (size_t)size / sizeof(void *) : 0;
    for (size_t i = 0; i < EVENT_LIMIT - JVMTI_MIN_EVENT_TYPE_VAL; i++)
        STORE_RELAXED(&kept[i], i < given ? ((void *const *)callbacks)[i] : NULL);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_events(JvmtiFunctions *table) {
    table->SetEventNotificationMode = set_mode;
    table->SetEventCallbacks = set_callbacks;
}
