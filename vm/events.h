// The VM does not log, count or trace. It announces what happens as events, and whoever cares listens. So the core
// names no tool, and a new tool changes nothing in it. The collectors' events are in gc/events.h.
//
// An event that has no listener costs one test of a counter. None lies on the fast path of a call, an allocation or a
// lock.
#pragma once

#include "vm/types.h"

// Beside each kind are the members that it sets. A listener must reach no safepoint, unless the kind is marked with
// [Java]. There it may even run Java code, but leaves no exception pending.
typedef enum {
    VM_START,         // The heap exists, and no thread or class yet.
    VM_MODULES_READY, // [Java] thread; the module system has started.
    VM_READY,         // [Java] thread, in native state; the JDK has started.
    VM_PROGRAM_FOUND, // The launcher has loaded the main class, and is about to run it.
    VM_ENDING,        // [Java] thread; the shutdown hooks have run, and daemons still do. It may come twice.
    VM_EXIT,          // thread; the world is stopped for good.

    // [Java] thread, class, definition; the class is blank. A listener may put bytes from its arena in the definition.
    VM_CLASS_READ,
    VM_CLASS_DERIVED, // thread, class; no other thread can see it yet, and it may still lose to one of its name.
    // [Java] thread, class, text (its source, or NULL), nanos (to define it and its supertypes, or zero if it is one of
    // those); not for arrays and primitives. Nothing need be keeping the class alive.
    VM_CLASS_LOADED,
    VM_CLASS_VERIFYING,  // thread, class
    VM_METHOD_VERIFYING, // thread, method
    VM_CLASS_VERIFIED,   // thread, class; if it has not passed, the error is pending.
    VM_CLASS_LINKED,     // [Java] thread, class
    VM_CLASSES_UNLOADED, // class, and those chained through `next`; just before they are freed, by a collector.
    VM_CODE_CREATED,     // code; a method has been translated, and no thread has run it yet.
    // thread, class, method (its static initializer, or NULL); its supertypes have had their turn.
    VM_CLASS_INITIALIZING,
    // thread, class, and one of target, field and method; an entry of the class's constant pool now stands for that.
    VM_RESOLVED,

    VM_THREAD_STARTED,  // thread; on the one that starts it, before it runs. Also for one that attaches itself.
    VM_THREAD_RUNS,     // [Java] thread; on itself, before its `run`.
    VM_THREAD_SUMMONED, // [Java] thread; see safepoint_summon.
    VM_THREAD_LEAVES,   // [Java] thread; on itself, after its `exit`.
    VM_THREAD_ENDED,    // thread; it will run no more Java, and Thread.join has not returned yet.

    // [Java] thread; a continuation has been entered or resumed on it, or has yielded or ended. See its `mount`.
    VM_THREAD_SWITCHED,
    VM_VIRTUAL_THREAD_RUNS,   // [Java] thread, which carries it; before its task.
    VM_VIRTUAL_THREAD_LEAVES, // [Java] thread; after its task.

    // [Java] thread, object; the exception starts to look for a catch block. If it passes through C code on its way,
    // such as a native method, that throws it anew. It is not pending during these three events.
    VM_EXCEPTION_THROWN,
    VM_FRAME_UNWOUND,    // [Java] thread, object; the top frame, an interpreted one, has no catch block for it.
    VM_EXCEPTION_CAUGHT, // [Java] thread, object; the top frame is at the start of that block.
    VM_OUT_OF_MEMORY,    // thread, text (the message), of_metaspace; before the error is thrown. May reach a safepoint.

    VM_MONITOR_CONTENDED, // [Java] thread, object; it is about to sleep until the owner unlocks.
    VM_MONITOR_ENTERED,   // [Java] thread, object; ends that.
    VM_MONITOR_UNMOUNTS,  // thread, object; in place of those two, for a virtual thread that leaves its carrier.
    VM_MONITOR_WAIT,      // [Java] thread, object, deadline; Object.wait is about to unlock.
    VM_MONITOR_WAITED,    // [Java] thread, object, deadline, has_timed_out; it has the lock again.

    VM_THREAD_SLEEPS, // thread
    VM_THREAD_SLEPT,  // thread, deadline; ends that.
    VM_THREAD_PARKS,  // thread
    VM_THREAD_PARKED, // thread, deadline; ends that.

    // thread, class, memory, size; the allocator's slow path has given an object its memory. It does so for the first
    // object in each of the thread's buffers, and for each that lies outside.
    VM_SLOW_ALLOCATION,
    VM_ALLOCATING, // thread; that path is about to ask for memory. May reach a safepoint.
    VM_ALLOCATION, // thread, object; a bytecode has made it, and not in the thread's buffer: see gc/heap/watch.h.
    VM_BYTECODE,   // thread; its top frame, of a traced method or copy, is about to run one.

    // thread, method, id, nanos, is_for_loop, size (of the code, or zero if there is none), text. That is NULL unless
    // the method has a traced copy. It lists the graph and the code, with a heading "---- NAME ----" for each stage.
    // A line ends in a tab and "ADDRESS:BCI" for the Method that it was made for, and for each that this is inlined in.
    VM_METHOD_COMPILED,
    VM_DEOPTIMIZED, // thread, id, text (the reason); its top frame has just left that code for the interpreter.
    VM_EVENT_KINDS
} VmEventKind;

typedef struct {
    VmEventKind kind;
    Thread *thread;
    Class *class, *target;
    Method *method;
    const Field *field;
    Handle object;
    const char *text;
    bool of_metaspace;
    bool has_timed_out, is_for_loop;
    uint32_t id;
    size_t size;
    const void *memory;
    int64_t nanos, deadline;
    Code *code;
    struct ClassDefinition *definition;
} VmEvent;

// Runs in the thread where the event happens, so several may run at once. The event is good only during the call.
typedef void VmListener(const VmEvent *event);

typedef struct {
    size_t count;
    VmListener *items[8];
} VmListeners;

extern VmListeners vm_listeners[VM_EVENT_KINDS];

// Listeners are called in the order in which they were added. Any thread may add one at any time.
void vm_listen(VmEventKind kind, VmListener *listener);

void vm_tell_listeners(const VmEvent *event);

static inline bool vm_is_listening(VmEventKind kind) { return UNLIKELY(LOAD_RELAXED(&vm_listeners[kind].count)); }

// VM_EVENT(VM_MONITOR_WAIT, thread, .object = object). With no listener, the members are not even evaluated.
#define VM_EVENT(which, ...) \
    (vm_is_listening(which) ? vm_tell_listeners(&(VmEvent){.kind = (which), __VA_ARGS__}) : (void)0)
