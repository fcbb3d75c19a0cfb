// A capture keeps its objects in handles of the asking thread, and its stack as the words of a backtrace.
#include "native/management/thread_info.h"

#include "native/jvm/stack_trace.h"
#include "support/clock.h"
#include "vm/concurrency/java_thread.h"
#include "vm/diagnostics/snapshot.h"
#include "vm/objects/strings.h"
#include "vm/stack/continuation.h"
#include "vm/threads/handshake.h"
#include "vm/upcalls.h"

// ThreadInfo takes this bit beside the thread's status, and this time for one that is not measured.
enum { STATE_IN_NATIVE = 0x400000 };
#define NOT_MEASURED INT64_C(-1)

static bool is_in_native(const Thread *thread, const Thread *target) {
    const Method *top = frames_of(target).method;
    return target != thread && target->status == THREAD_RUNNABLE && (!top || top->flags & ACC_NATIVE);
}

// A monitor whose frame is left out of the stack trace is left out too.
static void drop_deeper_monitors(ThreadCapture *capture) {
    LockedMonitors *monitors = &capture->monitors;
    size_t kept = 0;
    for (size_t i = 0; i < monitors->count; i++) {
        if (monitors->items[i].depth < (int32_t)capture->stack.depth) monitors->items[kept++] = monitors->items[i];
    }
    monitors->count = kept;
}

ThreadCapture thread_capture(Thread *thread, const Thread *target, const MonitorOwners *owners, size_t max_depth,
                             bool with_monitors) {
    assert(thread_stands_still(target) && (owners || !target->wanted_monitor));
    Thread view;
    target = view_of_carrier(target, &view);
    ThreadCapture capture = {
        .object = handle_new(thread, target->object),
        .state = (int32_t)target->status | (is_in_native(thread, target) ? STATE_IN_NATIVE : 0),
        .lock = inspect_awaited_lock(thread, target),
        .lock_owner = inspect_lock_owner(thread, owners, target),
        .blocked_count = target->blocked_count,
        .waited_count = target->waited_count,
        .stack = backtrace_record(thread, target, max_depth),
    };
    bool is_measured = LOAD_RELAXED(&contention_measured_since);
    ContentionTimes times = thread_contention_times(target, clock_monotonic());
    capture.blocked_millis = is_measured ? times.blocked / NANOS_PER_MILLI : NOT_MEASURED;
    capture.waited_millis = is_measured ? times.waited / NANOS_PER_MILLI : NOT_MEASURED;
    if (with_monitors) capture.monitors = inspect_locked_monitors(thread, target);
    drop_deeper_monitors(&capture);
    return capture;
}

// A thread keeps no list of these locks. Each lock only knows its owner.
void thread_capture_synchronizers(Thread *thread, ThreadCapture *captures, size_t count) {
    assert(world_is_stopped());
    Map first_capture = {0}; // By java.lang.Thread. A caller may ask for one thread several times.
    for (size_t i = count; i-- > 0;) {
        if (captures[i].object) map_put(&first_capture, handle_get(captures[i].object), &captures[i]);
    }
    Snapshot heap = {0};
    snapshot_take(&heap, false);
    for (size_t number = 1; number <= heap.objects.count; number++) {
        Object *object = snapshot_object(&heap, number);
        Handle owner = inspect_synchronizer_owner(thread, object);
        ThreadCapture *capture = owner ? map_get(&first_capture, handle_get(owner)) : NULL;
        if (capture) VECTOR_PUSH(&capture->synchronizers, handle_new(thread, object));
    }
    snapshot_release(&heap);
    for (ThreadCapture *capture = captures; capture < captures + count; capture++) {
        const ThreadCapture *first = capture->object ? map_get(&first_capture, handle_get(capture->object)) : capture;
        for (size_t i = 0; first != capture && i < first->synchronizers.count; i++)
            VECTOR_PUSH(&capture->synchronizers, first->synchronizers.items[i]);
    }
    map_release(&first_capture);
}

void thread_capture_free(ThreadCapture *capture) {
    free(capture->stack.entries);
    free(capture->monitors.items);
    free(capture->synchronizers.items);
}

Handle thread_info_new(Thread *thread, const ThreadCapture *capture) {
    int32_t monitor_count = (int32_t)capture->monitors.count,
            synchronizer_count = (int32_t)capture->synchronizers.count;
    Handle trace = stack_trace_new(thread, capture->stack);
    Handle monitors = trace ? array_new_of(thread, known_class.Object, monitor_count) : NULL;
    Handle depths = monitors ? array_new(thread, class_primitive_array('I'), monitor_count) : NULL;
    Handle synchronizers = depths ? array_new_of(thread, known_class.Object, synchronizer_count) : NULL;
    if (!synchronizers) return NULL;
    for (int32_t i = 0; i < monitor_count; i++) {
        array_set(monitors, i, capture->monitors.items[i].object);
        ((int32_t *)array_elements(handle_get(depths)))[i] = capture->monitors.items[i].depth;
    }
    for (int32_t i = 0; i < synchronizer_count; i++) array_set(synchronizers, i, capture->synchronizers.items[i]);
    return call_new(thread, "java/lang/management/ThreadInfo",
                    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                    "[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                    capture->object, capture->state, capture->lock, capture->lock_owner, capture->blocked_count,
                    capture->blocked_millis, capture->waited_count, capture->waited_millis, trace, monitors, depths,
                    synchronizers);
}
