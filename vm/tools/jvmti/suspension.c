// Suspending, interrupting and stopping threads.
//
// A thread cannot be halted just anywhere, so it is summoned (vm/threads/safepoint.h) and halts itself. One that is in
// native code or blocked does so when it comes back. Until then its frames do not change, which is all that a debugger
// can see of it.
#include <unistd.h>

#include "vm/concurrency/java_thread.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/stack/frames.h"
#include "vm/tools/jvmti/threads.h"
#include "vm/tools/jvmti/watching.h"

static pthread_cond_t resumed = PTHREAD_COND_INITIALIZER;

// Whether a virtual thread that starts now is suspended at once. It changes in a stopped world.
static bool suspends_virtual_threads;

bool suspension_is_asked(const Thread *thread) { return thread && thread_is_summoned(thread); }

void suspension_wait(Thread *thread) {
    assert(thread->safe);
    pthread_mutex_lock(&jvmti_lock);
    ThreadState *state = thread_state_locked(thread);
    state->has_halted = true;
    while (thread->is_summoned) pthread_cond_wait(&resumed, &jvmti_lock);
    state->has_halted = false;
    pthread_mutex_unlock(&jvmti_lock);
}

// Another suspension may come while the thread waits for a pause to end.
static void halt(const VmEvent *event) {
    while (suspension_is_asked(event->thread)) {
        safepoint_enter(event->thread);
        suspension_wait(event->thread);
        safepoint_leave(event->thread);
    }
}

static jvmtiError set_suspended(Thread *thread, jthread object, bool suspends) {
    Thread *target;
    TRY(thread_lock(thread, object, &target));
    bool changes = target->is_summoned != suspends;
    safepoint_summon(target, suspends);
    pthread_mutex_unlock(&jvmti_lock);
    if (!suspends) pthread_cond_broadcast(&resumed);
    return changes ? JVMTI_ERROR_NONE : suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
}

static jvmtiError ask_whether_at_rest(Thread *asker, Thread *target, void *is_at_rest) {
    pthread_mutex_lock(&jvmti_lock);
    const ThreadState *state = thread_state_locked(target);
    const Method *top = frames_of(target).method;
    *(bool *)is_at_rest = target == asker || state->has_halted || state->callback_depth > 0 || !top ||
                          top->flags & ACC_NATIVE || target->status != THREAD_RUNNABLE;
    pthread_mutex_unlock(&jvmti_lock);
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
        if (!objects[i] || handle_get(objects[i]) == thread->object) safepoint_answer_summons(thread);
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
    Handles changed = {0};
    safepoint_stop_world(thread, "SuspendVirtualThreads");
    STORE_RELAXED(&suspends_virtual_threads, suspends);
    for (const Thread *other = safepoint_threads(); other; other = other->next) {
        if (!other->object || !object_is_virtual_thread(other->object) || is_among(other->object, except_count, except))
            continue;
        VECTOR_PUSH(&changed, handle_new(thread, other->object));
        set_suspended(thread, changed.items[changed.count - 1], suspends);
    }
    safepoint_resume_world();
    for (size_t i = 0; suspends && i < changed.count; i++) await_rest(thread, changed.items[i]);
    free(changed.items);
    safepoint_answer_summons(thread);
    return JVMTI_ERROR_NONE;
}

static jvmtiError suspend_virtual_threads(jvmtiEnv *env, jint except_count, const jthread *except) {
    return change_virtual_threads(env, except_count, except, true);
}

static jvmtiError resume_virtual_threads(jvmtiEnv *env, jint except_count, const jthread *except) {
    return change_virtual_threads(env, except_count, except, false);
}

// No safepoint lies between this and the moment at which the thread gets its object, so no stop above can miss it.
static void suspend_if_virtual(const VmEvent *event) {
    if (LOAD_RELAXED(&suspends_virtual_threads) && object_is_virtual_thread(event->thread->object))
        safepoint_summon(event->thread, true);
}

// ---- Signals. ----

// Thread.interrupt would take locks that a suspended thread may hold.
static jvmtiError interrupt_target(UNUSED Thread *asker, Thread *target, UNUSED void *context) {
    __atomic_store_n(&FIELD_AT(bool, target->object, known_field.Thread_interrupted), true, __ATOMIC_SEQ_CST);
    thread_interrupt(target);
    return JVMTI_ERROR_NONE;
}

static jvmtiError interrupt(jvmtiEnv *env, jthread object) {
    ENTER_JVMTI();
    REQUIRE(can_signal_thread);
    return thread_ask(thread, object, interrupt_target, NULL);
}

static jvmtiError wake_target(Thread *asker, Thread *target, void *context) {
    return target->status & JVMTI_THREAD_STATE_WAITING ? interrupt_target(asker, target, context) : JVMTI_ERROR_NONE;
}

// The thread throws it before its next bytecode: see watching.c.
static jvmtiError stop(jvmtiEnv *env, jthread object, jobject exception) {
    ENTER_JVMTI();
    REQUIRE(can_signal_thread);
    CHECK(is_instance(exception, known_class.Throwable), INVALID_OBJECT);
    Thread *target;
    TRY(thread_lock(thread, object, &target));
    ThreadState *state = thread_state_locked(target);
    global_delete(state->exception_to_throw);
    STORE_RELEASE(&state->exception_to_throw, global_new(handle_get(exception), HANDLE_GLOBAL));
    pthread_mutex_unlock(&jvmti_lock);
    watching_refresh(thread, NULL);
    thread_ask(thread, object, wake_target, NULL);
    return JVMTI_ERROR_NONE;
}

void suspension_attach(void) {
    vm_listen(VM_THREAD_SUMMONED, halt);
    vm_listen(VM_THREAD_STARTED, suspend_if_virtual);
}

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
