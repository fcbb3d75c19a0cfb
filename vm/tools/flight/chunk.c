#include "vm/tools/flight/chunk.h"

#include <endian.h>

#include "support/clock.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/virtual_thread.h"
#include "vm/objects/strings.h"
#include "vm/stack/backtrace.h"

enum { FULL_CHUNK = 512 * KB, HEADER_SIZE = 68 };
#define LONGEST_CHUNK (60 * NANOS_PER_SECOND)

// The constants of one type. The maps lead from what identifies each to its key. A reader takes equal keys in different
// chunks for the same thing, and unequal ones for different things. So a class or a method keeps its key while it
// lives.
typedef struct {
    Map keys; // Of those in the present chunk.
    Map lasting_keys;
    Buffer bytes;
    int64_t count;
} ConstantPool;

// The lock guards all of this, and the subscribers' lists. It is never held across a safepoint.
static struct {
    pthread_mutex_t lock;
    ChunkList *subscribers;
    int64_t start, wall_at_origin;
    Buffer events, event; // The second is the one that is being written.
    ConstantPool pools[FLIGHT_EXECUTION_SAMPLE];
    intptr_t last_key;
} present = {.lock = PTHREAD_MUTEX_INITIALIZER};

Frame *trace_record(Trace *trace, JavaFrame top) {
    trace->depth = 0;
    return trace_append(trace, top);
}

Frame *trace_append(Trace *trace, JavaFrame top) {
    for (; top.method && trace->depth < DEEPEST_TRACE; frame_to_caller(&top)) {
        if (top.method->hidden) continue;
        FrameKind kind = top.method->flags & ACC_NATIVE  ? FRAME_NATIVE
                         : !top.foreign                  ? FRAME_INTERPRETED
                         : top.foreign->is_inlined(&top) ? FRAME_INLINED
                                                         : FRAME_COMPILED;
        trace->frames[trace->depth++] = (struct TraceFrame){top.method, frame_bci(&top), kind};
    }
    trace->is_truncated = top.method || top.passed_barrier;
    return top.passed_barrier;
}

// ---- Constants. What a constant names is added before it is begun itself, as each pool has one buffer. ----

static int64_t known_key(FlightType type, const void *identity) {
    return (intptr_t)map_get(&present.pools[type].keys, identity);
}

static Buffer *begin_with_key(FlightType type, const void *identity, intptr_t key) {
    ConstantPool *pool = &present.pools[type];
    map_put(&pool->keys, identity, (void *)key);
    pool->count++;
    put_number(&pool->bytes, key);
    return &pool->bytes;
}

static Buffer *begin_constant(FlightType type, const void *identity) {
    Map *lasting = &present.pools[type].lasting_keys;
    if (!map_get(lasting, identity)) map_put(lasting, identity, (void *)++present.last_key);
    return begin_with_key(type, identity, (intptr_t)map_get(lasting, identity));
}

// The program's own loaders all count as one.
static int64_t loader_key(const Loader *loader) {
    const char *name = loader == &boot_loader ? "bootstrap"
                       : loader->is_jdk       ? "platform"
                       : loader->is_built_in  ? "app"
                                              : "other";
    if (!known_key(FLIGHT_LOADER, name)) {
        Buffer *out = begin_constant(FLIGHT_LOADER, name);
        put_number(out, 0);
        put_text(out, name);
    }
    return known_key(FLIGHT_LOADER, name);
}

static int64_t class_key(const Class *class) {
    if (!class || known_key(FLIGHT_CLASS, class)) return class ? known_key(FLIGHT_CLASS, class) : 0;
    int64_t loader = loader_key(class->loader);
    Buffer *out = begin_constant(FLIGHT_CLASS, class);
    put_number(out, loader);
    put_text(out, class->name);
    put_number(out, class->flags);
    put_number(out, class->is_hidden);
    return known_key(FLIGHT_CLASS, class);
}

static int64_t method_key(const Method *method) {
    if (known_key(FLIGHT_METHOD, method)) return known_key(FLIGHT_METHOD, method);
    int64_t owner = class_key(method->owner);
    Buffer *out = begin_constant(FLIGHT_METHOD, method);
    put_number(out, owner);
    put_text(out, method->name);
    put_text(out, method->descriptor);
    put_number(out, method->flags);
    put_number(out, method->hidden);
    return known_key(FLIGHT_METHOD, method);
}

static int64_t frame_kind_key(FrameKind kind) {
    static const char *const names[FRAME_KINDS] = {"Interpreted", "JIT compiled", "Inlined", "Native"};
    if (!known_key(FLIGHT_FRAME_TYPE, names[kind]))
        put_text(begin_constant(FLIGHT_FRAME_TYPE, names[kind]), names[kind]);
    return known_key(FLIGHT_FRAME_TYPE, names[kind]);
}

// A trace is known by a hash of 64 bits. A chunk has some thousands, so two of them all but never share one.
static const void *identity_of(const Trace *trace) {
    uint64_t hash = trace->is_truncated;
    for (const struct TraceFrame *frame = trace->frames; frame < trace->frames + trace->depth; frame++) {
        hash = (hash ^ backtrace_entry(frame->method, frame->bci)) * HASH_MULTIPLIER;
        hash = (hash ^ hash >> 32 ^ frame->kind) * HASH_MULTIPLIER;
    }
    return (void *)(hash | 1);
}

// An int of -1 is written as its 32 bits.
static int64_t trace_key(const Trace *trace) {
    const void *identity = identity_of(trace);
    if (known_key(FLIGHT_TRACE, identity)) return known_key(FLIGHT_TRACE, identity);
    Buffer *out = begin_with_key(FLIGHT_TRACE, identity, ++present.last_key);
    put_number(out, trace->is_truncated);
    put_number(out, trace->depth);
    for (const struct TraceFrame *frame = trace->frames; frame < trace->frames + trace->depth; frame++) {
        put_number(out, method_key(frame->method));
        put_number(out, (uint32_t)MAX(backtrace_line(backtrace_entry(frame->method, frame->bci)), -1));
        put_number(out, frame->bci);
        put_number(out, frame_kind_key(frame->kind));
    }
    return known_key(FLIGHT_TRACE, identity);
}

// A Java thread's key is its id. One of the VM's own has none, and goes by the kernel's number.
static int64_t thread_key(const Thread *target, Object *object) {
    HANDLE_SCOPE(current_thread);
    int64_t id = object ? field_get_int(handle_new(current_thread, object), "tid") : 0;
    intptr_t key = id ? 2 * id : 2 * (intptr_t)target->os_id + 1;
    if (known_key(FLIGHT_THREAD, (void *)key)) return key;
    AUTO_FREE char *name = thread_object_name(object);
    Buffer *out = begin_with_key(FLIGHT_THREAD, (void *)key, key);
    put_text(out, name ? name : target->name);
    put_number(out, target->os_id);
    put_text(out, name);
    put_number(out, id);
    put_number(out, 0);
    put_number(out, id && object_is_virtual_thread(object));
    return key;
}

static void forget_keys(FlightType type) {
    map_release(&present.pools[type].keys);
    present.pools[type].keys = (Map){0};
}

static bool is_live_class(MapEntry *entry) { return !((const Class *)entry->key)->is_dead; }
static bool is_live_method(MapEntry *entry) { return !((const Method *)entry->key)->owner->is_dead; }

static void filter_keys(FlightType type, bool (*is_live)(MapEntry *entry)) {
    map_filter(&present.pools[type].keys, is_live);
    map_filter(&present.pools[type].lasting_keys, is_live);
}

void chunk_forget_classes(void) {
    pthread_mutex_lock(&present.lock);
    filter_keys(FLIGHT_CLASS, is_live_class);
    filter_keys(FLIGHT_METHOD, is_live_method);
    forget_keys(FLIGHT_TRACE);
    pthread_mutex_unlock(&present.lock);
}

// ---- Chunks. ----

// An event starts with its size, which counts itself.
static void put_event(Buffer *out, Buffer *event) {
    size_t size = event->count + 1;
    for (size_t limit = 0x80; size >= limit; limit <<= 7) size++;
    put_number(out, (int64_t)size);
    put_bytes(out, event->items, event->count);
    event->count = 0;
}

// These two events have a start, a duration, and a third number: the distance to earlier constants, or an id.
static void begin_own_event(FlightType type, int64_t now) {
    put_number(&present.event, type);
    put_number(&present.event, now);
    put_number(&present.event, 0);
    put_number(&present.event, type == FLIGHT_METADATA);
}

static void put_constants(Buffer *out, int64_t now) {
    begin_own_event(FLIGHT_CONSTANTS, now);
    put_number(&present.event, 0); // Its flags.
    int64_t used = 0;
    for (FlightType type = 0; type < COUNT_OF(present.pools); type++) used += present.pools[type].count > 0;
    put_number(&present.event, used);
    for (FlightType type = 0; type < COUNT_OF(present.pools); type++) {
        ConstantPool *pool = &present.pools[type];
        if (pool->count == 0) continue;
        put_number(&present.event, type);
        put_number(&present.event, pool->count);
        put_bytes(&present.event, pool->bytes.items, pool->bytes.count);
        pool->bytes.count = 0;
        pool->count = 0;
        forget_keys(type);
    }
    put_event(out, &present.event);
}

static Buffer assemble(int64_t now) {
    Buffer out = {0};
    put_bytes(&out, (uint8_t[HEADER_SIZE]){'F', 'L', 'R', 0, 0, 2, 0, 1, [HEADER_SIZE - 1] = 1}, HEADER_SIZE);
    put_bytes(&out, present.events.items, present.events.count);
    present.events.count = 0;
    size_t constants = out.count;
    put_constants(&out, now);
    size_t metadata = out.count;
    begin_own_event(FLIGHT_METADATA, now);
    put_bytes(&present.event, metadata_bytes()->items, metadata_bytes()->count);
    put_event(&out, &present.event);
    // Behind the magic number and the version 2.1. The header's last bit says that numbers are packed.
    uint64_t figures[] = {out.count,           constants,     metadata,        present.wall_at_origin + present.start,
                          now - present.start, present.start, NANOS_PER_SECOND};
    for (size_t i = 0; i < COUNT_OF(figures); i++) memcpy(out.items + 8 * (i + 1), &(uint64_t){htobe64(figures[i])}, 8);
    out.items = reallocate(out.items, out.capacity = out.count, 1);
    return out;
}

static void hold(ChunkList *list, Chunk *chunk) {
    VECTOR_PUSH(&list->chunks, chunk);
    list->size += chunk->bytes.count;
    chunk->holders++;
}

static void drop_oldest(ChunkList *list) {
    Chunk *chunk = list->chunks.items[0];
    memmove(list->chunks.items, list->chunks.items + 1, --list->chunks.count * sizeof(Chunk *));
    list->size -= chunk->bytes.count;
    if (--chunk->holders > 0) return;
    free(chunk->bytes.items);
    free(chunk);
}

static bool is_over_limit(const ChunkList *list, int64_t now) {
    return list->size > list->most_size || (list->most_age && list->chunks.items[0]->end < now - list->most_age);
}

static void end_chunk(void) {
    int64_t now = clock_monotonic();
    Chunk *chunk = NULL;
    for (ChunkList *list = present.subscribers; list; list = list->next) {
        if (!chunk) {
            chunk = allocate_zeroed(1, sizeof *chunk);
            *chunk = (Chunk){assemble(now), now, 0};
        }
        hold(list, chunk);
        while (list->chunks.count > 1 && is_over_limit(list, now)) drop_oldest(list);
    }
    present.start = now;
}

void chunks_subscribe(ChunkList *list) {
    pthread_mutex_lock(&present.lock);
    if (!present.subscribers) present.wall_at_origin = clock_wall() - clock_monotonic();
    end_chunk();
    list->next = present.subscribers;
    present.subscribers = list;
    pthread_mutex_unlock(&present.lock);
}

void chunks_unsubscribe(ChunkList *list) {
    assert(list);
    pthread_mutex_lock(&present.lock);
    end_chunk();
    ChunkList **link = &present.subscribers;
    for (; *link != list; link = &(*link)->next) assert(*link);
    *link = list->next;
    pthread_mutex_unlock(&present.lock);
}

ChunkList chunks_copy(const ChunkList *list) {
    ChunkList copy = {0};
    pthread_mutex_lock(&present.lock);
    end_chunk();
    for (size_t i = 0; i < list->chunks.count; i++) hold(&copy, list->chunks.items[i]);
    pthread_mutex_unlock(&present.lock);
    return copy;
}

void chunks_release(ChunkList *list) {
    pthread_mutex_lock(&present.lock);
    while (list->chunks.count > 0) drop_oldest(list);
    pthread_mutex_unlock(&present.lock);
    free(list->chunks.items);
}

// ---- Events. ----

bool event_begin(FlightType type, int64_t start) {
    pthread_mutex_lock(&present.lock);
    if (!present.subscribers) return pthread_mutex_unlock(&present.lock) != 0;
    size_t size = present.events.count;
    for (FlightType pool = 0; pool < COUNT_OF(present.pools); pool++) size += present.pools[pool].bytes.count;
    if (size >= FULL_CHUNK || start - present.start >= LONGEST_CHUNK) end_chunk();
    event_number(type);
    event_number(start);
    return true;
}

void event_number(int64_t number) { put_number(&present.event, number); }
void event_text(const char *text) { put_text(&present.event, text); }
void event_thread_as(const Thread *target, Object *object) { event_number(thread_key(target, object)); }
void event_thread(const Thread *target) { event_number(target ? thread_key(target, running_on(target)) : 0); }
void event_class(const Class *class) { event_number(class_key(class)); }
void event_method(const Method *method) { event_number(method_key(method)); }
void event_trace(const Trace *trace) { event_number(trace && trace->depth > 0 ? trace_key(trace) : 0); }

void event_end(void) {
    put_event(&present.events, &present.event);
    pthread_mutex_unlock(&present.lock);
}
