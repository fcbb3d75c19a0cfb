// The compiler's thread, and the methods that wait for it. The program goes on in the interpreter meanwhile.
#include "support/log.h"
#include "vm/compiler/graph/graph.h"
#include "vm/compiler/policy.h"
#include "vm/objects/handle.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"

typedef struct Task {
    Code *code;
    int32_t osr_instruction;
    Handle mirror; // A weak one, so that waiting here keeps no class alive.
    uint32_t heat; // How often it has been asked for.
} Task;

// The lock is held only by threads that are safe, and that touch no object meanwhile.
static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_task, has_finished;
    VECTOR(Task *) tasks;
    enum { NOT_STARTED, STARTED, CANNOT_START } state;
} queue = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, {0}, NOT_STARTED};

static Task **task_of(const Code *code, int32_t osr_instruction) {
    return &code->profile->tasks[osr_instruction != NO_OSR];
}

// The one that the program is spending most time in. Of equal ones the oldest.
static Task *take_task(void) {
    pthread_mutex_lock(&queue.lock);
    while (queue.tasks.count == 0) pthread_cond_wait(&queue.has_task, &queue.lock);
    size_t best = 0;
    for (size_t i = 1; i < queue.tasks.count; i++)
        if (queue.tasks.items[i]->heat > queue.tasks.items[best]->heat) best = i;
    Task *task = queue.tasks.items[best];
    memmove(queue.tasks.items + best, queue.tasks.items + best + 1, (--queue.tasks.count - best) * sizeof(Task *));
    pthread_mutex_unlock(&queue.lock);
    return task;
}

static void run_task(Thread *thread, Task *task) {
    HANDLE_SCOPE(thread);
    SYMBOL_SCOPE();
    bool is_alive = handle_new(thread, handle_get(task->mirror));
    global_delete(task->mirror);
    if (is_alive && !compile_method(thread, task->code, task->osr_instruction)) profile_stop(task->code);
    safepoint_enter(thread);
    pthread_mutex_lock(&queue.lock);
    if (is_alive) *task_of(task->code, task->osr_instruction) = NULL;
    pthread_mutex_unlock(&queue.lock);
    safepoint_leave(thread);
    free(task);
}

static void *run_compiler(void *record) {
    Thread *thread = record;
    pthread_setname_np(pthread_self(), "Compiler");
    thread_become_current(thread);
    safepoint_enter(thread);
    for (;;) {
        Task *task = take_task();
        safepoint_leave(thread);
        run_task(thread, task);
        safepoint_enter(thread);
        // Only now has it let go of its handles, which would change the order of a collection that came soon enough.
        pthread_cond_broadcast(&queue.has_finished);
    }
    return NULL;
}

// It starts with the first task, so a short program never has it. It has no java.lang.Thread.
static bool start_compiler(void) {
    enum { STACK_SIZE = 4 * MB };
    Thread *thread = thread_new(thread_stack_size(1), true);
    if (thread) {
        strcpy(thread->name, "Compiler");
        safepoint_add_thread(thread);
        if (thread_spawn(thread, STACK_SIZE, run_compiler)) return true;
        safepoint_remove_thread(thread);
        thread_delete(thread);
    }
    log_print(LOG_WARNING, LOG_JIT, "The compiler's thread cannot be started, so all methods are interpreted");
    return false;
}

// Returns whether it has taken the task.
static bool add_task(Task *task) {
    Task **pending = task_of(task->code, task->osr_instruction);
    if (queue.state == NOT_STARTED) queue.state = start_compiler() ? STARTED : CANNOT_START;
    if (queue.state == CANNOT_START) return false;
    bool is_new = !*pending;
    if (is_new) {
        VECTOR_PUSH(&queue.tasks, *pending = task);
        pthread_cond_signal(&queue.has_task);
    }
    (*pending)->heat++;
    while (!options.compiler.in_background && *pending) pthread_cond_wait(&queue.has_finished, &queue.lock);
    return is_new;
}

void queue_compilation(Thread *thread, Code *code, int32_t osr_instruction) {
    // The compiler runs Java code only to make an OutOfMemoryError, and must not wait for itself.
    if (!thread->object && !options.compiler.in_background && text_equals(thread->name, "Compiler")) return;
    Task *task = allocate_zeroed(1, sizeof *task);
    *task = (Task){code, osr_instruction, global_new(class_mirror(code->method->owner), HANDLE_WEAK), 0};
    safepoint_enter(thread);
    pthread_mutex_lock(&queue.lock);
    bool is_taken = add_task(task), has_compiler = queue.state == STARTED;
    pthread_mutex_unlock(&queue.lock);
    safepoint_leave(thread);
    if (!has_compiler) profile_stop(code);
    if (is_taken) return;
    global_delete(task->mirror);
    free(task);
}
