// sun.management.ThreadImpl. It names threads by their IDs, and the list in which to find them needs a stopped world.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/management/thread_info.h"
#include "vm/classes/loader.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/census.h"

static int64_t *longs(Handle array) { return array_elements(handle_get(array)); }

// The live platform threads by their IDs, which are positive. The caller releases the map.
static Map threads_by_id(void) {
    uint32_t offset = class_declared_field(known_class.Thread, SYMBOL("tid"), NULL)->offset;
    Map threads = {0};
    for (const Thread *other = safepoint_threads(); other; other = other->next) {
        intptr_t id = other->in_census ? FIELD_AT(int64_t, other->object, offset) : 0;
        if (id != 0) map_put(&threads, (void *)id, (void *)other);
    }
    return threads;
}

static const Thread *find_thread(const Map *threads, intptr_t id) { return id ? map_get(threads, (void *)id) : NULL; }

// ---- Processor time. ----

typedef int64_t ThreadClock(const Thread *target);

static void read_clocks(Thread *thread, ThreadClock *clock, Handle ids, Handle times) {
    safepoint_stop_world(thread, "InspectThreads");
    Map threads = threads_by_id();
    for (int32_t i = 0; i < array_length(handle_get(ids)); i++) {
        const Thread *target = find_thread(&threads, longs(ids)[i]);
        longs(times)[i] = target ? clock(target) : -1;
    }
    map_release(&threads);
    safepoint_resume_world();
}

// The ID 0 stands for the current thread.
static jlong read_clock(JNIEnv *env, ThreadClock *clock, jlong id) {
    ENTER_VM(env);
    if (id == 0) return clock(thread);
    safepoint_stop_world(thread, "InspectThreads");
    Map threads = threads_by_id();
    const Thread *target = find_thread(&threads, id);
    map_release(&threads);
    int64_t time = target ? clock(target) : -1;
    safepoint_resume_world();
    return time;
}

static jlong cpu_time(JNIEnv *env, UNUSED jclass class, jlong id) { return read_clock(env, inspect_cpu_time, id); }
static jlong user_time(JNIEnv *env, UNUSED jclass class, jlong id) { return read_clock(env, inspect_user_time, id); }

static void cpu_times(JNIEnv *env, UNUSED jclass class, jlongArray ids, jlongArray times) {
    ENTER_VM(env);
    read_clocks(thread, inspect_cpu_time, ids, times);
}

static void user_times(JNIEnv *env, UNUSED jclass class, jlongArray ids, jlongArray times) {
    ENTER_VM(env);
    read_clocks(thread, inspect_user_time, ids, times);
}

// The kernel's clocks always run. The bean itself stops reading them.
static void switch_clocks(void) {}

// ---- ThreadInfo. ----

typedef struct {
    Handle ids; // NULL for all threads.
    size_t max_depth;
    bool with_monitors, with_synchronizers;
} Request;

typedef VECTOR(ThreadCapture) Captures;

static Captures capture_threads(Thread *thread, Request request) {
    Captures captures = {0};
    VECTOR(const Thread *) targets = {0};
    safepoint_stop_world(thread, "InspectThreads");
    Map threads = threads_by_id();
    MonitorOwners owners = inspect_monitor_owners();
    for (int32_t i = request.ids ? array_length(handle_get(request.ids)) : 0; i-- > 0;)
        VECTOR_PUSH(&targets, find_thread(&threads, longs(request.ids)[i]));
    for (const Thread *other = request.ids ? NULL : safepoint_threads(); other; other = other->next) {
        if (other->in_census) VECTOR_PUSH(&targets, other);
    }
    // The list of threads starts with the youngest, so the targets are gathered last to first.
    for (size_t i = targets.count; i-- > 0;) {
        const Thread *target = targets.items[i];
        VECTOR_PUSH(&captures, target
                                   ? thread_capture(thread, target, &owners, request.max_depth, request.with_monitors)
                                   : (ThreadCapture){0});
    }
    if (request.with_synchronizers) thread_capture_synchronizers(thread, captures.items, captures.count);
    safepoint_resume_world();
    map_release(&threads);
    map_release(&owners);
    free(targets.items);
    return captures;
}

// Fills `infos`, or a new array if that is NULL. An ID of no live thread gets null.
static Handle describe_threads(Thread *thread, Request request, Handle infos) {
    Class *class = class_load_boot(thread, "java/lang/management/ThreadInfo");
    if (!class) return NULL;
    Captures captures = capture_threads(thread, request);
    if (!infos) infos = array_new_of(thread, class, (int32_t)captures.count);
    for (size_t i = 0; i < captures.count; i++) {
        HANDLE_SCOPE(thread);
        ThreadCapture *capture = &captures.items[i];
        if (capture->object && !thread_failed(thread)) array_set(infos, (int32_t)i, thread_info_new(thread, capture));
        thread_capture_free(capture);
    }
    free(captures.items);
    return infos;
}

static void get_thread_info(JNIEnv *env, UNUSED jclass class, jlongArray ids, jint max_depth, jobjectArray infos) {
    ENTER_VM(env);
    describe_threads(thread, (Request){.ids = ids, .max_depth = max_depth < 0 ? SIZE_MAX : (size_t)max_depth}, infos);
}

// One of the JDK's callers leaves it to the VM to check the IDs.
static jobjectArray dump_threads(JNIEnv *env, UNUSED jclass class, jlongArray ids, jboolean with_monitors,
                                 jboolean with_synchronizers, jint max_depth) {
    ENTER_VM(env);
    for (int32_t i = 0; ids && i < array_length(handle_get(ids)); i++) {
        if (longs(ids)[i] > 0) continue;
        throw_new(thread, "java/lang/IllegalArgumentException", "Invalid thread ID: %ld", longs(ids)[i]);
        return NULL;
    }
    return describe_threads(thread, (Request){ids, (size_t)max_depth, with_monitors, with_synchronizers}, NULL);
}

// ---- Deadlocks. ----

// Returns null if there are none.
static jobjectArray find_deadlocked(JNIEnv *env, bool with_synchronizers) {
    ENTER_VM(env);
    VECTOR(Handle) found = {0};
    safepoint_stop_world(thread, "InspectThreads");
    Map deadlocked = inspect_deadlocks(with_synchronizers);
    for (const Thread *other = safepoint_threads(); other; other = other->next) {
        if (other->in_census && map_get(&deadlocked, other)) VECTOR_PUSH(&found, handle_new(thread, other->object));
    }
    map_release(&deadlocked);
    safepoint_resume_world();
    Handle array = found.count ? array_new_of(thread, known_class.Thread, (int32_t)found.count) : NULL;
    for (size_t i = 0; array && i < found.count; i++) array_set(array, (int32_t)i, found.items[found.count - 1 - i]);
    free(found.items);
    return array;
}

static jobjectArray find_monitor_deadlocks(JNIEnv *env) { return find_deadlocked(env, false); }
static jobjectArray find_all_deadlocks(JNIEnv *env) { return find_deadlocked(env, true); }

#define THREADS "sun/management/ThreadImpl"

const Builtin thread_bean_builtins[] = {
    {THREADS, "getThreadTotalCpuTime0", NULL, cpu_time},
    {THREADS, "getThreadTotalCpuTime1", NULL, cpu_times},
    {THREADS, "getThreadUserCpuTime0", NULL, user_time},
    {THREADS, "getThreadUserCpuTime1", NULL, user_times},
    {THREADS, "setThreadCpuTimeEnabled0", NULL, switch_clocks},
    {THREADS, "getThreadInfo1", NULL, get_thread_info},
    {THREADS, "dumpThreads0", NULL, dump_threads},
    {THREADS, "findMonitorDeadlockedThreads0", NULL, find_monitor_deadlocks},
    {THREADS, "findDeadlockedThreads0", NULL, find_all_deadlocks},
    {THREADS, "resetPeakThreadCount0", NULL, census_reset_peak},
    {0},
};
