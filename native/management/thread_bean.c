// sun.management.ThreadImpl, which names threads by their IDs. Only a question about several threads stops the world.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "native/management/census.h"
#include "native/management/thread_info.h"
#include "support/clock.h"
#include "vm/concurrency/java_thread.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/threads/handshake.h"

static int64_t *longs(Handle array) { return array_elements(handle_get(array)); }

static int64_t id_of(const Thread *target) { return LOAD_ACQUIRE(&target->platform_id); }

// The live platform threads by their IDs, which are positive. The caller releases the map.
static Map threads_by_id(void) {
    Threads all = safepoint_copy_threads();
    Map threads = {0};
    for (size_t i = 0; i < all.count; i++) {
        intptr_t id = id_of(all.items[i]);
        if (id != 0) map_put(&threads, (void *)id, all.items[i]);
    }
    free(all.items);
    return threads;
}

static Thread *find_thread(const Map *threads, intptr_t id) { return id ? map_get(threads, (void *)id) : NULL; }

// ---- Processor time. ----

typedef int64_t ThreadClock(const Thread *target);

// The kernel keeps the clocks, so no thread has to stand still. A reading counts if its thread is still alive after it.
static void read_clocks(ThreadClock *clock, const int64_t *ids, int64_t *times, int32_t count) {
    Map threads = threads_by_id();
    for (int32_t i = 0; i < count; i++) {
        const Thread *target = find_thread(&threads, ids[i]);
        int64_t time = target ? clock(target) : -1;
        times[i] = target && id_of(target) == ids[i] ? time : -1;
    }
    map_release(&threads);
}

// The ID 0 stands for the current thread.
static jlong read_clock(JNIEnv *env, ThreadClock *clock, jlong id) {
    if (id == 0) return clock(jni_thread(env));
    int64_t time;
    read_clocks(clock, &id, &time, 1);
    return time;
}

static jlong cpu_time(JNIEnv *env, UNUSED jclass class, jlong id) { return read_clock(env, inspect_cpu_time, id); }
static jlong user_time(JNIEnv *env, UNUSED jclass class, jlong id) { return read_clock(env, inspect_user_time, id); }

static void cpu_times(JNIEnv *env, UNUSED jclass class, jlongArray ids, jlongArray times) {
    ENTER_VM(env);
    read_clocks(inspect_cpu_time, longs(ids), longs(times), array_length(handle_get(ids)));
}

static void user_times(JNIEnv *env, UNUSED jclass class, jlongArray ids, jlongArray times) {
    ENTER_VM(env);
    read_clocks(inspect_user_time, longs(ids), longs(times), array_length(handle_get(ids)));
}

// The kernel's clocks always run, and bytes are always counted. The bean itself stops reading them.
static void switch_nothing(void) {}

// ---- Allocated bytes. A thread's count is exact only while it stands still. ----

typedef struct {
    int64_t id, bytes;
} AllocationQuestion;

static void read_allocation(Thread *target, void *context) {
    AllocationQuestion *question = context;
    if (id_of(target) == question->id) question->bytes = (int64_t)gc_allocated_bytes(&target->mutator);
}

// A handshake is no safepoint for the asker, so the arrays stay where they are.
static void read_allocations(Thread *thread, const int64_t *ids, int64_t *bytes, int32_t count) {
    Map threads = threads_by_id();
    for (int32_t i = 0; i < count; i++) {
        AllocationQuestion question = {ids[i], -1};
        Thread *target = find_thread(&threads, ids[i]);
        if (target) handshake(thread, target, read_allocation, &question);
        bytes[i] = question.bytes;
    }
    map_release(&threads);
}

static jlong allocated_bytes(JNIEnv *env, UNUSED jclass class, jlong id) {
    ENTER_VM(env);
    int64_t bytes = (int64_t)gc_allocated_bytes(&thread->mutator);
    if (id != 0) read_allocations(thread, &id, &bytes, 1);
    return bytes;
}

static void allocated_bytes_of_each(JNIEnv *env, UNUSED jclass class, jlongArray ids, jlongArray bytes) {
    ENTER_VM(env);
    read_allocations(thread, longs(ids), longs(bytes), array_length(handle_get(ids)));
}

static jlong allocated_bytes_of_all(JNIEnv *env) {
    ENTER_VM(env);
    return census_allocated_bytes(thread);
}

// ---- Contention times. The bean resets them whenever it turns them on. ----

static void measure_contention(UNUSED JNIEnv *env, UNUSED jclass class, jboolean on) {
    STORE_RELAXED(&contention_measured_since, on ? clock_monotonic() : 0);
}

static void forget_contention(Thread *target, UNUSED void *context) {
    target->blocked_nanos = target->waited_nanos = 0;
}

static void reset_contention(JNIEnv *env) {
    ENTER_VM(env);
    handshake_all(thread, forget_contention, NULL);
}

// ---- ThreadInfo. ----

typedef struct {
    Handle ids; // NULL for all threads.
    size_t max_depth;
    bool with_monitors, with_synchronizers;
} Request;

typedef VECTOR(ThreadCapture) Captures;

typedef struct {
    Thread *asker;
    const Request *request;
    Captures captures;
} Question;

// A monitor does not know its owner. Finding that takes a look at all threads, which is no job for a handshake.
static void capture_alone(Thread *target, void *context) {
    Question *question = context;
    const Request *request = question->request;
    if (id_of(target) != longs(request->ids)[0] || target->wanted_monitor) return;
    VECTOR_PUSH(&question->captures,
                thread_capture(question->asker, target, NULL, request->max_depth, request->with_monitors));
}

// Returns no capture if the request needs a stopped world.
static Captures capture_by_handshake(Thread *thread, const Request *request) {
    Question question = {thread, request, {0}};
    if (!request->ids || array_length(handle_get(request->ids)) != 1 || request->with_synchronizers)
        return question.captures;
    Map threads = threads_by_id();
    Thread *target = find_thread(&threads, longs(request->ids)[0]);
    map_release(&threads);
    if (target) handshake(thread, target, capture_alone, &question);
    return question.captures;
}

static Captures capture_threads(Thread *thread, Request request) {
    Captures captures = capture_by_handshake(thread, &request);
    if (captures.count > 0) return captures;
    VECTOR(const Thread *) targets = {0};
    safepoint_stop_world(thread, "InspectThreads");
    Map threads = threads_by_id();
    MonitorOwners owners = inspect_monitor_owners();
    for (int32_t i = request.ids ? array_length(handle_get(request.ids)) : 0; i-- > 0;)
        VECTOR_PUSH(&targets, find_thread(&threads, longs(request.ids)[i]));
    for (const Thread *other = request.ids ? NULL : safepoint_threads(); other; other = other->next) {
        if (id_of(other)) VECTOR_PUSH(&targets, other);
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
        return throw_new(thread, "java/lang/IllegalArgumentException", "Invalid thread ID: %ld", longs(ids)[i]);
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
        if (id_of(other) && map_get(&deadlocked, other)) VECTOR_PUSH(&found, handle_new(thread, other->object));
    }
    map_release(&deadlocked);
    safepoint_resume_world();
    Handle array =
        found.count ? ARRAY_OF(thread, known_class.Thread, found.count, i, found.items[found.count - 1 - i]) : NULL;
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
    {THREADS, "setThreadCpuTimeEnabled0", NULL, switch_nothing},
    {THREADS, "getThreadAllocatedMemory0", NULL, allocated_bytes},
    {THREADS, "getThreadAllocatedMemory1", NULL, allocated_bytes_of_each},
    {THREADS, "getTotalThreadAllocatedMemory", NULL, allocated_bytes_of_all},
    {THREADS, "setThreadAllocatedMemoryEnabled0", NULL, switch_nothing},
    {THREADS, "setThreadContentionMonitoringEnabled0", NULL, measure_contention},
    {THREADS, "resetContentionTimes0", NULL, reset_contention},
    {THREADS, "getThreadInfo1", NULL, get_thread_info},
    {THREADS, "dumpThreads0", NULL, dump_threads},
    {THREADS, "findMonitorDeadlockedThreads0", NULL, find_monitor_deadlocks},
    {THREADS, "findDeadlockedThreads0", NULL, find_all_deadlocks},
    {THREADS, "resetPeakThreadCount0", NULL, census_reset_peak},
    {0},
};
