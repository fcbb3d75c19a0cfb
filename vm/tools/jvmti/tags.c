#include "vm/tools/jvmti/tags.h"

#include "vm/tools/jvmti/events.h"

// Those with one hash are chained. An entry whose tag is zero waits to be swept.
typedef struct Tag {
    Handle object;
    jlong tag;
    struct Tag *next;
} Tag;

// Guards all environments' tags. It is never held across a safepoint.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Object *object_of(const Tag *entry) { return root_peek_weak(handle_root(entry->object)); }
static const void *key_of(const Object *object) { return (void *)(intptr_t)header_hash(object_header(object)); }

static Tag *find(const Environment *environment, const Object *object) {
    Tag *entry = key_of(object) ? map_get(&environment->tags, key_of(object)) : NULL;
    while (entry && object_of(entry) != object) entry = entry->next;
    return entry;
}

jlong tag_of(Environment *environment, const Object *object) {
    pthread_mutex_lock(&lock);
    const Tag *entry = find(environment, object);
    jlong tag = entry ? entry->tag : 0;
    pthread_mutex_unlock(&lock);
    return tag;
}

void tag_set(Environment *environment, Object *object, jlong tag) {
    pthread_mutex_lock(&lock);
    Tag *entry = find(environment, object);
    if (entry) {
        entry->tag = tag;
    } else if (tag) {
        object_identity_hash(current_thread, object);
        entry = allocate_zeroed(1, sizeof *entry);
        *entry = (Tag){global_new(object, HANDLE_WEAK), tag, map_get(&environment->tags, key_of(object))};
        map_put(&environment->tags, key_of(object), entry);
    }
    pthread_mutex_unlock(&lock);
}

// ---- Sweeping. ----

typedef VECTOR(jlong) TagList;

// For the holder of the lock.
static TagList freed;
static bool sweeps_all;

static bool sweep_chain(MapEntry *chain) {
    for (Tag **link = (Tag **)&chain->value, *entry; (entry = *link);) {
        if (!sweeps_all && entry->tag && object_of(entry)) {
            link = &entry->next;
            continue;
        }
        if (!sweeps_all && entry->tag) VECTOR_PUSH(&freed, entry->tag);
        *link = entry->next;
        global_delete(entry->object);
        free(entry);
    }
    return chain->value != NULL;
}

static TagList sweep(Environment *environment, bool all) {
    pthread_mutex_lock(&lock);
    sweeps_all = all;
    freed = (TagList){0};
    map_filter(&environment->tags, sweep_chain);
    if (all) map_release(&environment->tags);
    if (all) environment->tags = (Map){0};
    TagList result = freed;
    pthread_mutex_unlock(&lock);
    return result;
}

void tags_release(Environment *environment) { free(sweep(environment, true).items); }

static Parker collected = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false};

void tags_note_collection(void) { parker_unpark(&collected); }

static void *run_sweeper(void *record) {
    Thread *thread = record;
    thread_become_current(thread);
    for (;;) {
        safepoint_enter(thread);
        parker_park(&collected, NO_DEADLINE);
        safepoint_leave(thread);
        FOR_EACH_ENVIRONMENT(environment) {
            TagList dead = sweep(environment, false);
            safepoint_enter(thread);
            for (size_t i = 0; i < dead.count && LOAD_RELAXED(&jvmti_phase) == JVMTI_PHASE_LIVE; i++) {
                jvmtiEventObjectFree function = environment->callbacks.named.ObjectFree;
                if (function && LOAD_RELAXED(&environment->events) & event_bit(JVMTI_EVENT_OBJECT_FREE))
                    function(&environment->interface, dead.items[i]);
            }
            safepoint_leave(thread);
            free(dead.items);
        }
    }
    return NULL;
}

void tags_start_sweeper(Thread *thread) {
    static bool is_started;
    if (__atomic_exchange_n(&is_started, true, __ATOMIC_SEQ_CST)) return;
    safepoint_enter(thread);
    if (!thread_start_service("Tag Sweeper", run_sweeper)) STORE_RELAXED(&is_started, false);
    safepoint_leave(thread);
}

// ---- The functions. ----

static jvmtiError get_tag(jvmtiEnv *env, jobject object, jlong *result) {
    ENTER_JVMTI();
    REQUIRE(can_tag_objects);
    CHECK(handle_get(object), INVALID_OBJECT);
    CHECK(result, NULL_POINTER);
    *result = tag_of(environment_of(env), handle_get(object));
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_tag(jvmtiEnv *env, jobject object, jlong tag) {
    ENTER_JVMTI();
    REQUIRE(can_tag_objects);
    tags_start_sweeper(thread);
    CHECK(handle_get(object), INVALID_OBJECT);
    tag_set(environment_of(env), handle_get(object), tag);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_tagged(jvmtiEnv *env, jint wanted_count, const jlong *wanted, jint *count, jobject **objects,
                             jlong **tags) {
    ENTER_JVMTI();
    REQUIRE(can_tag_objects);
    CHECK(wanted && count, NULL_POINTER);
    const Map *table = &environment_of(env)->tags;
    Handles found = {0};
    TagList found_tags = {0};
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < table->capacity; i++) {
        for (const Tag *entry = table->entries[i].key ? table->entries[i].value : NULL; entry; entry = entry->next) {
            bool is_listed = false;
            for (jint j = 0; j < wanted_count; j++) is_listed |= wanted[j] == entry->tag;
            Object *object = is_listed ? handle_get(entry->object) : NULL;
            if (object) VECTOR_PUSH(&found_tags, entry->tag);
            if (object && objects) VECTOR_PUSH(&found, RESULT(handle_new(thread, object)));
        }
    }
    pthread_mutex_unlock(&lock);
    *count = (jint)found_tags.count;
    if (objects) *objects = found.items;
    if (tags)
        *tags = found_tags.items;
    else
        free(found_tags.items);
    return JVMTI_ERROR_NONE;
}

void jvmti_add_tags(JvmtiFunctions *table) {
    table->GetTag = get_tag;
    table->SetTag = set_tag;
    table->GetObjectsWithTags = get_tagged;
}
