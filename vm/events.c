#include "vm/events.h"

#include <pthread.h>

VmListeners vm_listeners[VM_EVENT_KINDS];

void vm_listen(VmEventKind kind, VmListener *listener) {
    assert(kind < VM_EVENT_KINDS);
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    VmListeners *listeners = &vm_listeners[kind];
    pthread_mutex_lock(&lock);
    if (listeners->count == COUNT_OF(listeners->items)) panic("too many listeners for the event %d", kind);
    listeners->items[listeners->count] = listener;
    STORE_RELEASE(&listeners->count, listeners->count + 1);
    pthread_mutex_unlock(&lock);
}

void vm_tell_listeners(const VmEvent *event) {
    const VmListeners *listeners = &vm_listeners[event->kind];
    for (size_t i = 0; i < LOAD_ACQUIRE(&listeners->count); i++) listeners->items[i](event);
}
