#include "vm/interpreter/locking.h"

#include "vm/concurrency/monitor.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/handle.h"

static bool is_synchronized(const Frame *frame) { return frame->code->method->flags & ACC_SYNCHRONIZED; }
static Slot *note_of(const Frame *frame) {
    assert(frame->code->checks_locking);
    return &frame->slots[frame->code->method->bytecode->max_locals];
}

// The frame's own monitors reach from here to the top of the thread's stack of them.
static HeldMonitor *first_own(const Thread *thread, const Frame *frame) { return thread->monitors + note_of(frame)->i; }

static bool require(Thread *thread, bool condition) {
    if (!condition) throw_plain(thread, "java/lang/IllegalMonitorStateException");
    return condition;
}

void locking_start(Thread *thread, Frame *frame) {
    note_of(frame)->i = thread->monitors_top - thread->monitors - is_synchronized(frame);
}

bool locking_check_exit(Thread *thread, const Frame *frame, const Object *object) {
    const HeldMonitor *held = first_own(thread, frame);
    while (held < thread->monitors_top && held->object != object) held++;
    return require(thread, held < thread->monitors_top);
}

bool locking_check_end(Thread *thread, const Frame *frame) {
    if (!require(thread, thread->monitors_top - first_own(thread, frame) <= is_synchronized(frame))) return false;
    return !is_synchronized(frame) || locking_check_exit(thread, frame, frame->slots[frame->code->stack_start - 1].ref);
}

void locking_release_all(Thread *thread, const Frame *frame) {
    while (thread->monitors_top > first_own(thread, frame)) {
        HANDLE_SCOPE(thread);
        monitor_exit(thread, handle_new(thread, thread->monitors_top[-1].object));
    }
}
