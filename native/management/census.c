#include "native/management/census.h"

#include "vm/concurrency/java_thread.h"
#include "vm/events.h"
#include "vm/objects/objects.h"
#include "vm/threads/handshake.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Census census;

static void count_thread(const Thread *thread, int change) {
    pthread_mutex_lock(&lock);
    census.started += change > 0;
    census.live += change;
    census.daemons += thread->daemon ? change : 0;
    assert(0 <= census.daemons && census.daemons <= census.live);
    census.peak = MAX(census.peak, census.live);
    pthread_mutex_unlock(&lock);
}

static void note_start(const VmEvent *event) {
    Thread *thread = event->thread;
    STORE_RELEASE(&thread->platform_id, field_get_int(handle_new(current_thread, thread->object), "tid"));
    count_thread(thread, 1);
}

// The sum over all threads that have ever run. Each adds what is new when it is asked, and when it ends.
static int64_t allocated_bytes;

static void report_allocation(Thread *target, UNUSED void *context) {
    size_t bytes = gc_allocated_bytes(&target->mutator);
    __atomic_add_fetch(&allocated_bytes, (int64_t)(bytes - target->reported_bytes), __ATOMIC_RELAXED);
    target->reported_bytes = bytes;
}

int64_t census_allocated_bytes(Thread *thread) {
    handshake_all(thread, report_allocation, NULL);
    return LOAD_RELAXED(&allocated_bytes);
}

static void note_end(const VmEvent *event) {
    report_allocation(event->thread, NULL);
    if (__atomic_exchange_n(&event->thread->platform_id, 0, __ATOMIC_SEQ_CST)) count_thread(event->thread, -1);
}

static void count_classes(const VmEvent *event) {
    pthread_mutex_lock(&lock);
    if (event->kind == VM_CLASS_LOADED)
        census.classes_loaded++;
    else
        for (const Class *class = event->class; class; class = class->next)
            census.classes_unloaded += !class_is_array(class);
    pthread_mutex_unlock(&lock);
}

void census_attach(void) {
    vm_listen(VM_THREAD_STARTED, note_start);
    vm_listen(VM_THREAD_ENDED, note_end);
    vm_listen(VM_CLASS_LOADED, count_classes);
    vm_listen(VM_CLASSES_UNLOADED, count_classes);
}

Census census_read(void) {
    pthread_mutex_lock(&lock);
    Census copy = census;
    pthread_mutex_unlock(&lock);
    return copy;
}

void census_reset_peak(void) {
    pthread_mutex_lock(&lock);
    census.peak = census.live;
    pthread_mutex_unlock(&lock);
}
