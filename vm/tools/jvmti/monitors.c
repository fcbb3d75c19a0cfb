// Who holds and who wants Java's monitors.
#include "vm/stack/inspection.h"
#include "vm/tools/jvmti/frames.h"
#include "vm/tools/jvmti/threads.h"

// The inspection counts the frames of a stack trace, and an agent also sees the hidden ones.
static jint depth_for_agents(const Thread *target, int32_t shown_depth) {
    jint depth = 0;
    FOR_EACH_AGENT_FRAME(frame, target) {
        if (!frame->method->hidden && shown_depth-- == 0) return depth;
        depth++;
    }
    return -1;
}

static jvmtiError find_owned(const Asked *asked, void *context) {
    const Thread *target = asked->stack;
    LockedMonitors *locked = context, found = inspect_locked_monitors(asked->asker, target);
    for (size_t i = found.count; i-- > 0;) { // A monitor that is held twice counts where it was first taken.
        bool is_listed = false;
        for (size_t j = 0; j < locked->count; j++)
            is_listed |= handle_equals(locked->items[j].object, found.items[i].object);
        if (!is_listed)
            VECTOR_PUSH(locked, (LockedMonitor){found.items[i].object, depth_for_agents(target, found.items[i].depth)});
    }
    free(found.items);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_owned_with_depths(jvmtiEnv *env, jthread object, jint *count,
                                        jvmtiMonitorStackDepthInfo **result) {
    ENTER_JVMTI();
    const jvmtiCapabilities *can = &environment_of(env)->capabilities.named;
    CHECK(can->can_get_owned_monitor_info || can->can_get_owned_monitor_stack_depth_info, MUST_POSSESS_CAPABILITY);
    CHECK(count && result, NULL_POINTER);
    LockedMonitors locked = {0};
    TRY(thread_ask(thread, object, find_owned, &locked));
    *count = (jint)locked.count;
    *result = GIVE_ARRAY(jvmtiMonitorStackDepthInfo, locked.count);
    for (size_t i = 0; i < locked.count; i++)
        (*result)[locked.count - 1 - i] =
            (jvmtiMonitorStackDepthInfo){RESULT(locked.items[i].object), locked.items[i].depth};
    free(locked.items);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_owned(jvmtiEnv *env, jthread object, jint *count, jobject **result) {
    CHECK(result, NULL_POINTER);
    AUTO_FREE jvmtiMonitorStackDepthInfo *owned = NULL;
    TRY(get_owned_with_depths(env, object, count, &owned));
    *result = GIVE_ARRAY(jobject, *count);
    for (jint i = 0; i < *count; i++) (*result)[i] = owned[i].monitor;
    return JVMTI_ERROR_NONE;
}

static jvmtiError find_wanted(const Asked *asked, void *result) {
    *(Handle *)result = handle_new(asked->asker, handle_get(asked->stack->wanted_monitor));
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_contended(jvmtiEnv *env, jthread object, jobject *result) {
    ENTER_JVMTI();
    REQUIRE(can_get_current_contended_monitor);
    CHECK(result, NULL_POINTER);
    return RESULT(thread_ask(thread, object, find_wanted, result));
}

static jvmtiError get_usage(jvmtiEnv *env, jobject monitor, jvmtiMonitorUsage *result) {
    ENTER_JVMTI();
    REQUIRE(can_get_monitor_info);
    CHECK(handle_get(monitor), INVALID_OBJECT);
    CHECK(result, NULL_POINTER);
    *result = (jvmtiMonitorUsage){0};
    Handles entering = {0}, waiting = {0};
    safepoint_stop_world(thread, "GetObjectMonitorUsage");
    for (const Thread *other = safepoint_threads(); other; other = other->next) {
        if (handle_equals(other->wanted_monitor, monitor)) {
            VECTOR_PUSH(other->waiter.kind == WAIT_FOR_NOTIFY ? &waiting : &entering,
                        handle_new(thread, other->current));
            continue;
        }
        for (const HeldMonitor *held = other->monitors + 1; held < other->monitors_top; held++) {
            if (held->object == handle_get(monitor) && result->entry_count++ == 0)
                result->owner = handle_new(thread, other->current);
        }
    }
    safepoint_resume_world();
    give_handles(entering, &result->waiter_count, &result->waiters);
    return RESULT(give_handles(waiting, &result->notify_waiter_count, &result->notify_waiters));
}

void jvmti_add_monitors(JvmtiFunctions *table) {
    table->GetOwnedMonitorInfo = get_owned;
    table->GetOwnedMonitorStackDepthInfo = get_owned_with_depths;
    table->GetCurrentContendedMonitor = get_contended;
    table->GetObjectMonitorUsage = get_usage;
}
