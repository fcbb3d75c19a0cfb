// What the files of this folder share.
//
// An agent asks for an *environment*: a table of functions, with its own capabilities, callbacks and tags. Each family
// of functions has a file, which puts them into the table. As in JNI, a jobject is a Handle, a jmethodID a Method *,
// and a jfieldID a Field *. Agents call in from native state, and are called back in it.
#pragma once

#include <jvmti.h>

#include "native/jni/locals.h"
#include "support/map.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

typedef struct jvmtiInterface_1_ JvmtiFunctions;

// JDK 17's jvmti.h lacks what came later, yet gari built with it must serve later JDKs. So these go by number.
enum { EVENT_VIRTUAL_THREAD_START = 87, EVENT_VIRTUAL_THREAD_END, EVENT_LIMIT };
enum { CLEAR_ALL_FRAME_POPS = 67, SUSPEND_ALL_VIRTUAL_THREADS = 118, RESUME_ALL_VIRTUAL_THREADS, FUNCTION_COUNT = 156 };
enum { CAPABILITY_VIRTUAL_THREADS = 44 };

// The specification numbers the functions from 1.
typedef union {
    JvmtiFunctions named;
    void *numbered[FUNCTION_COUNT];
} JvmtiTable;

typedef union {
    jvmtiCapabilities named;
    uint64_t bits; // All that exist are in the first word.
} Capabilities;

typedef uint64_t EventSet;
static inline EventSet event_bit(int event) { return (EventSet)1 << (event - JVMTI_MIN_EVENT_TYPE_VAL); }

typedef struct Environment {
    jvmtiEnv interface;
    Capabilities capabilities;
    union {
        jvmtiEventCallbacks named;
        void *numbered[EVENT_LIMIT - JVMTI_MIN_EVENT_TYPE_VAL];
    } callbacks;
    EventSet events; // Those that are enabled for all threads.
    const void *storage;
    Map tags; // See tags.h.
    struct Environment *next;
} Environment;

// The oldest first. The list only grows: one that is disposed of stays, and wants nothing.
extern Environment *environments;

#define FOR_EACH_ENVIRONMENT(environment)                                     \
    for (Environment *environment = LOAD_ACQUIRE(&environments); environment; \
         environment = LOAD_ACQUIRE(&environment->next))

static inline Environment *environment_of(jvmtiEnv *env) { return (Environment *)env; }

extern jvmtiPhase jvmti_phase;

// Guards what the environments and the threads' states hold. It is never held across a safepoint.
extern pthread_mutex_t jvmti_lock;

// ---- One call of a function. ----

typedef struct {
    Thread *thread;
    Object **top;
    Handle earlier_exception;
    bool has_results;
    SymbolScope symbols;
} JvmtiScope;

void jvmti_scope_open(JvmtiScope *scope);
void jvmti_scope_close(JvmtiScope *scope);

// Opens each function that touches the heap or a class. It declares `thread`. Whatever the function throws is dropped.
#define ENTER_JVMTI()                                                                                     \
    if (LOAD_RELAXED(&jvmti_phase) & (JVMTI_PHASE_DEAD) || LOAD_RELAXED(&jvmti_phase) < JVMTI_PHASE_LIVE) \
        return JVMTI_ERROR_WRONG_PHASE;                                                                   \
    if (!current_thread) return JVMTI_ERROR_UNATTACHED_THREAD;                                            \
    JvmtiScope jvmti_scope __attribute__((cleanup(jvmti_scope_close)));                                   \
    jvmti_scope_open(&jvmti_scope);                                                                       \
    UNUSED Thread *thread = jvmti_scope.thread

// Marks a handle that the agent gets, so that the function's handles outlast it.
#define RESULT(handle) (jvmti_scope.has_results = true, (handle))

#define CHECK(condition, error) \
    if (!(condition)) return JVMTI_ERROR_##error
#define REQUIRE(capability) CHECK(environment_of(env)->capabilities.named.capability, MUST_POSSESS_CAPABILITY)
#define TRY(call)                                      \
    do {                                               \
        jvmtiError error_ = (call);                    \
        if (error_ != JVMTI_ERROR_NONE) return error_; \
    } while (0)

static inline bool is_instance(Handle object, Class *class) {
    return handle_get(object) && class_is_subtype(handle_class(object), class);
}

// Declares `class`, for a jclass.
#define TAKE_CLASS(mirror)                                        \
    CHECK(is_instance(mirror, known_class.Class), INVALID_CLASS); \
    Class *class = class_of_mirror(mirror)

// What an agent is given, it releases with Deallocate, which is free().
static inline char *give_text(const char *text) { return text ? text_format("%s", text) : NULL; }
#define GIVE_ARRAY(Type, count) ((Type *)allocate_zeroed((size_t)(count) + 1, sizeof(Type)))

typedef VECTOR(Handle) Handles;

static inline jvmtiError give_handles(Handles handles, jint *count, jobject **items) {
    *count = (jint)handles.count;
    *items = handles.items;
    return JVMTI_ERROR_NONE;
}

// Visits every class under classes_lock. Some may be dead already, so their mirrors are only read by living_mirror.
void visit_all_classes(void (*visit)(Class *class, void *context), void *context);
Object *living_mirror(Class *class);

// A location is an offset in the class file's code, which differs from the bci where subroutines were inlined.
static inline jlocation location_of(const Method *method, uint32_t bci) {
    if (!method->bytecode) return -1;
    return method->bytecode->origins ? method->bytecode->origins[bci] : bci;
}

// ---- The families. ----

void jvmti_add_capabilities(JvmtiFunctions *table);
void jvmti_add_classes(JvmtiFunctions *table);
void jvmti_add_events(JvmtiFunctions *table);
void jvmti_add_frames(JvmtiFunctions *table);
void jvmti_add_heap(JvmtiFunctions *table);
void jvmti_add_members(JvmtiFunctions *table);
void jvmti_add_monitors(JvmtiFunctions *table);
void jvmti_add_raw_monitors(JvmtiFunctions *table);
void jvmti_add_redefinition(JvmtiFunctions *table);
void jvmti_add_suspension(JvmtiTable *table);
void jvmti_add_system(JvmtiFunctions *table);
void jvmti_add_tags(JvmtiFunctions *table);
void jvmti_add_thread_groups(JvmtiFunctions *table);
void jvmti_add_threads(JvmtiFunctions *table);
void jvmti_add_watching(JvmtiFunctions *table);
