// Hands the figures of gc/monitoring.h to the stand-ins for the memory, pool and collector beans.
#include "gc/events.h"
#include "gc/monitoring.h"
#include "native/builtins.h"
#include "native/management/stand_in.h"
#include "support/clock.h"
#include "vm/objects/strings.h"
#include "vm/options/options.h"
#include "vm/upcalls.h"

#define HEAP "sun/management/HeapFigures"
#define MEMORY_BEANS "sun/management/MemoryBeans"
#define COLLECTOR_BEANS "com/sun/management/internal/CollectorBeans"
#define USAGE "java/lang/management/MemoryUsage"

// Figures that are read while other threads allocate may disagree, and MemoryUsage refuses those.
static Handle usage_new(Thread *thread, size_t initial, HeapUsage usage) {
    size_t committed = MAX(usage.committed, usage.used);
    int64_t max = usage.max == 0 || usage.max > INT64_MAX ? -1 : (int64_t)MAX(usage.max, committed);
    return call_new(thread, USAGE, "(JJJJ)V", (int64_t)initial, (int64_t)usage.used, (int64_t)committed, max);
}

static Handle usages_new(Thread *thread, const HeapUsage *usages) {
    int32_t count = (int32_t)monitoring_heap_pool_count() + HOST_POOLS;
    Class *class = thread_failed(thread) ? NULL : class_load_boot(thread, USAGE);
    return ARRAY_OF(thread, class, count, i, usage_new(thread, monitoring_pool((size_t)i).initial, usages[i]));
}

static Handle collection_new(Thread *thread, const Collection *collection) {
    Handle cause = string_new(thread, events_cause_name(collection->cause));
    Handle before = usages_new(thread, collection->before), after = usages_new(thread, collection->after);
    return call_new(thread, HEAP "$Collection", "(IJJJLjava/lang/String;[L" USAGE ";[L" USAGE ";)V",
                    collection->manager, collection->number, collection->start / NANOS_PER_MILLI,
                    collection->end / NANOS_PER_MILLI, cause, before, after);
}

static void describe(JNIEnv *env) {
    ENTER_VM(env);
    const HeapDescription *heap = monitoring_description();
    for (const PoolDescription *pool = heap->pools; pool < heap->pools + monitoring_heap_pool_count(); pool++) {
        call_static(thread, MEMORY_BEANS, "addHeapPool", "(Ljava/lang/String;Z)V", string_new(thread, pool->name),
                    pool->has_usage_threshold);
    }
    for (const ManagerDescription *manager = heap->managers; manager < heap->managers + MAX_MANAGERS; manager++) {
        if (!manager->name) break;
        call_static(thread, MEMORY_BEANS, "addCollector", "(Ljava/lang/String;ILjava/lang/String;)V",
                    string_new(thread, manager->name), manager->pools, string_new(thread, manager->action));
    }
}

static jobject heap_usage(JNIEnv *env) {
    ENTER_VM(env);
    return usage_new(thread, options.gc.initial_heap_size, gc_usage());
}

static jobject pool_usage(JNIEnv *env, UNUSED jclass class, jint pool, jint moment) {
    ENTER_VM(env);
    PoolFigures figures = monitoring_pool((size_t)pool);
    const HeapUsage moments[] = {figures.now, figures.peak, figures.collected};
    return usage_new(thread, figures.initial, moments[moment]);
}

static void reset_peak(JNIEnv *env, UNUSED jclass class, jint pool) {
    ENTER_VM(env);
    monitoring_reset_peak((size_t)pool);
}

static jlong collection_count(UNUSED JNIEnv *env, UNUSED jclass class, jint manager) {
    return monitoring_manager((size_t)manager).latest.number;
}

static jlong collection_time(UNUSED JNIEnv *env, UNUSED jclass class, jint manager) {
    return monitoring_manager((size_t)manager).total_time / NANOS_PER_MILLI;
}

static jobject latest_collection(JNIEnv *env, UNUSED jclass class, jint manager) {
    ENTER_VM(env);
    Collection latest = monitoring_manager((size_t)manager).latest;
    return latest.number ? collection_new(thread, &latest) : NULL;
}

static void subscribe(JNIEnv *env) {
    ENTER_VM(env);
    monitoring_subscribe();
}

static jobject take_collection(JNIEnv *env) {
    Collection collection = monitoring_take();
    ENTER_VM(env);
    return collection_new(thread, &collection);
}

// A collector with no workers runs on the thread that asks for it.
static jint collector_thread_count(UNUSED JNIEnv *env) {
    return (jint)MAX(options.gc.parallel_gc_threads + options.gc.conc_gc_threads, 1);
}

// The constructor is private.
static jobject gc_info_new(JNIEnv *env, UNUSED jclass class, jobject builder, jlong number, jlong start, jlong end,
                           jobject before, jobject after, jobject extras) {
    ENTER_VM(env);
    return call_new(thread, "com/sun/management/GcInfo",
                    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[L" USAGE ";[L" USAGE ";[Ljava/lang/Object;)V",
                    builder, number, start, end, before, after, extras);
}

static jlong in_memory_beans(JNIEnv *env) { return stand_in_call(env, MEMORY_BEANS); }
static jlong in_collector_beans(JNIEnv *env) { return stand_in_call(env, COLLECTOR_BEANS); }

const Builtin memory_bean_builtins[] = {
    {HEAP, "describe", NULL, describe},
    {HEAP, "heapUsage", NULL, heap_usage},
    {HEAP, "poolUsage", NULL, pool_usage},
    {HEAP, "resetPeak", NULL, reset_peak},
    {HEAP, "collectionCount", NULL, collection_count},
    {HEAP, "collectionTime", NULL, collection_time},
    {HEAP, "latestCollection", NULL, latest_collection},
    {HEAP, "subscribe", NULL, subscribe},
    {HEAP, "takeCollection", NULL, take_collection},
    {COLLECTOR_BEANS, "threadCount", NULL, collector_thread_count},
    {COLLECTOR_BEANS, "newGcInfo", NULL, gc_info_new},

    {"sun/management/MemoryImpl", NULL, NULL, in_memory_beans},
    {"sun/management/MemoryPoolImpl", NULL, NULL, in_memory_beans},
    {"sun/management/MemoryManagerImpl", NULL, NULL, in_memory_beans},
    {"sun/management/GarbageCollectorImpl", NULL, NULL, in_memory_beans},
    {"com/sun/management/internal/GarbageCollectorExtImpl", NULL, NULL, in_collector_beans},
    {"com/sun/management/internal/GcInfoBuilder", NULL, NULL, in_collector_beans},
    // Java code in java.management cannot name a class of jdk.management.
    {MEMORY_BEANS, "newExtendedCollector", NULL, in_collector_beans},
    {0},
};
