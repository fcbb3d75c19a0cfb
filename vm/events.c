#include "vm/events.h"

VmListeners vm_listeners[VM_EVENT_KINDS];

void vm_listen(VmEventKind kind, VmListener *listener) {
    assert(kind < VM_EVENT_KINDS);
    VECTOR_PUSH(&vm_listeners[kind], listener);
}

void vm_tell_listeners(const VmEvent *event) {
    const VmListeners *listeners = &vm_listeners[event->kind];
    for (size_t i = 0; i < listeners->count; i++) listeners->items[i](event);
}
