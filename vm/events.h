// The VM does not log, count or trace. It announces what happens as events, and whoever cares listens. So the core
// names no tool, and a new tool changes nothing in it. The collectors' events are in gc/events.h.
//
// An event that has no listener costs one test of a counter. None lies on the fast path of a call, an allocation or a
// lock.
#pragma once

#include "vm/types.h"

// Beside each kind are the members that it sets. A listener must reach no safepoint, unless it says so here.
typedef enum {
    VM_START,         // The heap exists, and no thread or class yet.
    VM_READY,         // thread, in native state; the JDK has started. A listener may run Java.
    VM_PROGRAM_FOUND, // The launcher has loaded the main class, and is about to run it.
    VM_EXIT,          // thread; the world is stopped for good.

    VM_CLASS_DERIVED, // thread, class; no other thread can see it yet, and it may still lose to one of its name.
    // thread, class, text (its source, or NULL), nanos (to define it and its supertypes, or zero if it is one of
    // those); not for arrays and primitives.
    VM_CLASS_LOADED,
    VM_CLASSES_UNLOADED, // class, and those chained through `next`; just before they are freed, by a collector.

    VM_THREAD_STARTED, // thread; on the one that starts it, before it runs. Also for one that attaches itself.
    VM_THREAD_ENDED,   // thread; it will run no more Java, and Thread.join has not returned yet.

    // thread; its pending exception starts to look for a catch block. If it passes through C code on its way, such as
    // a native method, that throws it anew.
    VM_EXCEPTION_THROWN,
    VM_OUT_OF_MEMORY, // thread, text (the message), of_metaspace; before the error is thrown. May reach a safepoint.

    VM_MONITOR_CONTENDED, // thread, object; it is about to sleep until the owner unlocks.
    VM_MONITOR_ENTERED,   // thread, object; ends that.
    VM_MONITOR_WAIT,      // thread, object; Object.wait is about to unlock.
    VM_MONITOR_WAITED,    // thread, object; it has the lock again.

    VM_ALLOCATION, // thread, object; a bytecode has made it, and not in the thread's buffer: see gc/heap/watch.h.
    VM_BYTECODE,   // thread; its top frame, of a method that is_traced, is about to run one.

    VM_METHOD_COMPILED, // method; for a compiler to announce.
    VM_EVENT_KINDS
} VmEventKind;

typedef struct {
    VmEventKind kind;
    Thread *thread;
    Class *class;
    Method *method;
    Handle object;
    const char *text;
    bool of_metaspace;
    int64_t nanos;
} VmEvent;

// Runs in the thread where the event happens, so several may run at once. The event is good only during the call.
typedef void VmListener(const VmEvent *event);

typedef VECTOR(VmListener *) VmListeners;
extern VmListeners vm_listeners[VM_EVENT_KINDS];

// Listeners are called in the order in which they were added. Add them before there is a second Java thread.
void vm_listen(VmEventKind kind, VmListener *listener);

void vm_tell_listeners(const VmEvent *event);

// VM_EVENT(VM_MONITOR_WAIT, thread, .object = object). With no listener, the members are not even evaluated.
#define VM_EVENT(which, ...) \
    (UNLIKELY(vm_listeners[which].count) ? vm_tell_listeners(&(VmEvent){.kind = (which), __VA_ARGS__}) : (void)0)
