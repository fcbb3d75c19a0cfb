// The counts are kept as threads come and go, so that reading them need not stop the world.
#include "vm/threads/census.h"

#include "vm/objects/class.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Census census;

bool object_is_virtual_thread(const Object *object) {
    return class_extends_boot_class(object_class(object), SYMBOL("java/lang/BaseVirtualThread"));
}

void census_add(Thread *thread) {
    if (object_is_virtual_thread(thread->object)) return;
    thread->in_census = true;
    pthread_mutex_lock(&lock);
    census.started++;
    census.live++;
    census.daemons += thread->daemon;
    census.peak = MAX(census.peak, census.live);
    pthread_mutex_unlock(&lock);
}

void census_remove(Thread *thread) {
    if (!thread->in_census) return;
    thread->in_census = false;
    pthread_mutex_lock(&lock);
    census.live--;
    census.daemons -= thread->daemon;
    pthread_mutex_unlock(&lock);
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
