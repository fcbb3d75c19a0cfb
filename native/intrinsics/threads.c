// The thread's own record, which a virtual thread reads and writes each time that it mounts or unmounts.
#include "native/intrinsics/intrinsics.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

INTRINSIC(current_java_thread, EFFECTS_READS) { return give_ref(call, call.thread->current); }
INTRINSIC(carrier_thread, EFFECTS_READS) { return give_ref(call, call.thread->object); }
INTRINSIC(scoped_value_cache, EFFECTS_READS) { return give_ref(call, call.thread->scoped_value_cache); }

INTRINSIC(set_current_thread) {
    if (argument(call, 0).ref) call.thread->current = argument(call, 1).ref;
    return argument(call, 0).ref;
}

INTRINSIC(set_scoped_value_cache) {
    call.thread->scoped_value_cache = argument(call, 0).ref;
    return true;
}

INTRINSIC(pin) { return ++call.thread->pins; }
INTRINSIC(unpin) { return call.thread->pins > 0 && call.thread->pins--; }
INTRINSIC(no_effect) { return true; }

// Compiled code cannot see into it, so its argument escapes.
INTRINSIC(let_escape, EFFECTS_READS) { return true; }

// The JDK's assertions ask this, and would look for the frames in a list of its own.
INTRINSIC(has_no_frozen_frames, EFFECTS_READS) {
    Object *continuation = argument(call, 0).ref;
    return continuation && give_int(call, !object_load(continuation, known_field.Continuation_vmFrames));
}

const IntrinsicRow thread_intrinsics[] = {
    {"java/lang/Thread", "currentThread", NULL, current_java_thread},
    {"java/lang/Thread", "currentCarrierThread", NULL, carrier_thread},
    {"java/lang/Thread", "setCurrentThread", NULL, set_current_thread},
    {"java/lang/Thread", "scopedValueCache", NULL, scoped_value_cache},
    {"java/lang/Thread", "setScopedValueCache", NULL, set_scoped_value_cache},
    {"java/lang/Thread", "ensureMaterializedForStackWalk", NULL, let_escape},
    {"java/lang/Thread", "clearInterruptEvent", NULL, no_effect},
    {"java/lang/VirtualThread", "notifyJvmtiMount", NULL, no_effect},
    {"java/lang/VirtualThread", "notifyJvmtiUnmount", NULL, no_effect},
    {"java/lang/VirtualThread", "notifyJvmtiHideFrames", NULL, no_effect},
    {"java/lang/VirtualThread", "notifyJvmtiDisableSuspend", NULL, no_effect},
    {"jdk/internal/vm/Continuation", "pin", NULL, pin},
    {"jdk/internal/vm/Continuation", "unpin", NULL, unpin},
    {"jdk/internal/vm/Continuation", "isEmpty", NULL, has_no_frozen_frames},
    {0},
};
