// Suspending, interrupting and stopping threads.
//
// A thread cannot be halted just anywhere, so it is summoned (vm/threads/safepoint.h) and halts itself. One that is in
// native code or blocked does so when it comes back. Until then its frames do not change, which is all that a debugger
// can see of it. An unmounted virtual thread halts when it is mounted, and a carrier when it is rid of its load.
#include <unistd.h>

#include "vm/concurrency/java_thread.h"
#include "vm/stack/frames.h"
#include "vm/tools/jvmti/threads.h"
#include "vm/tools/jvmti/watching.h"

static pthread_cond_t resumed = PTHREAD_COND_INITIALIZER;

bool suspends_virtual_threads;

void suspension_update(Thread *record) {
    const ThreadState *running = thread_state_if_any(record);
    if (running->is_suspended != record->is_summoned) safepoint_summon(record, running->is_suspended);
}

// Only a thread that has a state is ever summoned.
void suspension_wait(Thread *thread) {
    assert(thread->safe);
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = thread_state_if_any(thread);
    state->has_halted = true;
    while (thread->is_summoned) pthread_cond_wait(&resumed, &jvmti_lock);
    state->has_halted = false;
    pthread_mutex_unlock(&jvmti_lock);
}

// Another suspension may come while the thread waits for a pause to end.
static void halt(const VmEvent *event) {
    while (thread_is_summoned(event->thread)) {
        safepoint_enter(event->thread);
        suspension_wait(event->thread);
        safepoint_leave(event->thread);
    }
}

static void mark(ThreadState *state, bool suspends) {
    state->is_suspended = suspends;
    if (state->record) suspension_update(state->record);
}

static jvmtiError set_suspended(Thread *thread, jthread object, bool suspends) {
    ThreadState *state;
    TRY(thread_lock(thread, object, &state));
    bool changes = state->is_suspended != suspends;
    mark(state, suspends);
    pthread_mutex_unlock(&jvmti_lock);
    if (!suspends) pthread_cond_broadcast(&resumed);
    return changes ? JVMTI_ERROR_NONE : suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
}

static jvmtiError ask_whether_at_rest(const Asked *asked, void *is_at_rest) {
    const Thread *target = asked->stack;
    const Method *top = frames_of(target).method;
    *(bool *)is_at_rest = !asked->is_on_record || target == asked->asker || asked->state->has_halted ||
                          LOAD_RELAXED(&asked->state->callback_depth) > 0 || !top || top->flags & ACC_NATIVE ||
                          target->status != THREAD_RUNNABLE;
    return JVMTI_ERROR_NONE;
}

// A thread in the VM's own code first finishes that. But it may be waiting there for one that is suspended, to
// initialize a class, so this gives up after a while.
static void await_rest(Thread *thread, jthread object) {
    enum { MOST_ROUNDS = 12, FIRST_MICROS = 20 };
    bool is_at_rest = false;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        if (thread_ask(thread, object, ask_whether_at_rest, &is_at_rest) != JVMTI_ERROR_NONE || is_at_rest) return;
        safepoint_enter(thread);
        usleep(FIRST_MICROS << round);
        safepoint_leave(thread);
    }
}

static jvmtiError change_list(jvmtiEnv *env, jint count, const jthread *objects, jvmtiError *results, bool suspends) {
    ENTER_JVMTI();
    REQUIRE(can_suspend);
    CHECK(count >= 0, ILLEGAL_ARGUMENT);
    CHECK(count == 0 || (objects && results), NULL_POINTER);
    for (jint i = 0; i < count; i++) results[i] = set_suspended(thread, objects[i], suspends);
    for (jint i = 0; suspends && i < count; i++) await_rest(thread, objects[i]);
    for (jint i = 0; suspends && i < count; i++)
        if (!objects[i] || handle_equals(objects[i], thread_self(thread))) safepoint_answer_summons(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError suspend_list(jvmtiEnv *env, jint count, const jthread *objects, jvmtiError *results) {
    return change_list(env, count, objects, results, true);
}

static jvmtiError resume_list(jvmtiEnv *env, jint count, const jthread *objects, jvmtiError *results) {
    return change_list(env, count, objects, results, false);
}

static jvmtiError suspend(jvmtiEnv *env, jthread object) {
    jvmtiError result;
    TRY(suspend_list(env, 1, &object, &result));
    return result;
}

static jvmtiError resume(jvmtiEnv *env, jthread object) {
    jvmtiError result;
    TRY(resume_list(env, 1, &object, &result));
    return result;
}

// ---- All virtual threads. ----

static bool is_among(const Object *object, jint count, const jthread *objects) {
    while (count > 0 && handle_get(objects[count - 1]) != object) count--;
    return count > 0;
}

static jvmtiError change_virtual_threads(jvmtiEnv *env, jint except_count, const jthread *except, bool suspends) {
    ENTER_JVMTI();
    REQUIRE(can_suspend);
    CHECK(except_count == 0 || except, NULL_POINTER);
    Handles mounted = {0};
    pthread_mutex_lock(&jvmti_lock);
    suspends_virtual_threads = suspends;
    for (ThreadState *state = thread_states; state; state = state->next) {
        Object *virtual = state->virtual ? root_peek_weak(handle_root(state->virtual)) : NULL;
        if (!virtual || is_among(virtual, except_count, except)) continue;
        mark(state, suspends);
        if (state->record) VECTOR_PUSH(&mounted, handle_new(thread, handle_get(state->virtual)));
    }
    pthread_mutex_unlock(&jvmti_lock);
    if (!suspends) pthread_cond_broadcast(&resumed);
    for (size_t i = 0; suspends && i < mounted.count; i++) await_rest(thread, mounted.items[i]);
    free(mounted.items);
    safepoint_answer_summons(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError suspend_virtual_threads(jvmtiEnv *env, jint except_count, const jthread *except) {
    return change_virtual_threads(env, except_count, except, true);
}

static jvmtiError resume_virtual_threads(jvmtiEnv *env, jint except_count, const jthread *except) {
    return change_virtual_threads(env, except_count, except, false);
}

// ---- Signals. ----

// Thread.interrupt would take locks that a suspended thread may hold. But only it can wake a virtual thread.
static jvmtiError interrupt(jvmtiEnv *env, jthread object) {
    ENTER_JVMTI();
    REQUIRE(can_signal_thread);
    if (!object) object = thread_self(thread);
    ThreadState *state;
    TRY(thread_lock(thread, object, &state));
    bool is_virtual = state->virtual != NULL;
    if (!is_virtual) {
        __atomic_store_n(&FIELD_AT(bool, handle_get(object), known_field.Thread_interrupted), true, __ATOMIC_SEQ_CST);
        thread_interrupt(state->record);
    }
    pthread_mutex_unlock(&jvmti_lock);
    if (is_virtual) call_virtual(thread, object, "interrupt", "()V");
    return JVMTI_ERROR_NONE;
}

static jvmtiError ask_whether_waiting(const Asked *asked, void *is_waiting) {
    *(bool *)is_waiting = asked->stack->status & JVMTI_THREAD_STATE_WAITING;
    return JVMTI_ERROR_NONE;
}

// The thread throws it before its next bytecode: see watching.c.
static jvmtiError leave_exception(jvmtiEnv *env, jthread object, jobject exception, bool *is_waiting) {
    ENTER_JVMTI();
    REQUIRE(can_signal_thread);
    CHECK(is_instance(exception, known_class.Throwable), INVALID_OBJECT);
    ThreadState *state;
    TRY(thread_lock(thread, object, &state));
    global_delete(state->exception_to_throw);
    STORE_RELEASE(&state->exception_to_throw, global_new(handle_get(exception), HANDLE_GLOBAL));
    pthread_mutex_unlock(&jvmti_lock);
    watching_refresh(thread, NULL);
    thread_ask(thread, object, ask_whether_waiting, is_waiting);
    return JVMTI_ERROR_NONE;
}

static jvmtiError stop(jvmtiEnv *env, jthread object, jobject exception) {
    bool is_waiting = false;
    TRY(leave_exception(env, object, exception, &is_waiting));
    return is_waiting ? interrupt(env, object) : JVMTI_ERROR_NONE;
}

void suspension_attach(void) { vm_listen(VM_THREAD_SUMMONED, halt); }

void jvmti_add_suspension(JvmtiTable *table) {
    table->named.SuspendThread = suspend;
    table->named.ResumeThread = resume;
    table->named.SuspendThreadList = suspend_list;
    table->named.ResumeThreadList = resume_list;
    table->numbered[SUSPEND_ALL_VIRTUAL_THREADS - 1] = suspend_virtual_threads;
    table->numbered[RESUME_ALL_VIRTUAL_THREADS - 1] = resume_virtual_threads;
    table->named.InterruptThread = interrupt;
    table->named.StopThread = stop;
}
