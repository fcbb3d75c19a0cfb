// Making environments, and the functions about an environment itself.
#include "vm/tools/jvmti/environment.h"

#include "vm/jdk/version.h"
#include "vm/objects/exceptions.h"
#include "vm/tools/jvmti/agents.h"
#include "vm/tools/jvmti/events.h"
#include "vm/tools/jvmti/tags.h"

Environment *environments;
jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;
pthread_mutex_t jvmti_lock = PTHREAD_MUTEX_INITIALIZER;

static JvmtiTable table;

void jvmti_scope_open(JvmtiScope *scope) {
    Thread *thread = current_thread;
    safepoint_leave(thread);
    *scope = (JvmtiScope){thread, thread->handles_top, .symbols.outer = symbol_scope};
    scope->earlier_exception = exception_take(thread);
    symbol_scope = &scope->symbols;
}

void jvmti_scope_close(JvmtiScope *scope) {
    Thread *thread = scope->thread;
    symbol_scope_close(&scope->symbols);
    thread->exception = handle_get(scope->earlier_exception);
    if (!scope->has_results) thread->handles_top = scope->top;
    safepoint_enter(thread);
}

static jvmtiError dispose(jvmtiEnv *env) {
    ENTER_JVMTI();
    events_disable_all(thread, environment_of(env));
    tags_release(environment_of(env));
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_storage(jvmtiEnv *env, const void *data) {
    environment_of(env)->storage = data;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_storage(jvmtiEnv *env, void **data) {
    CHECK(data, NULL_POINTER);
    *data = (void *)environment_of(env)->storage;
    return JVMTI_ERROR_NONE;
}

static jvmtiError lack_capability(void) { return JVMTI_ERROR_MUST_POSSESS_CAPABILITY; }

// A function that no family supplies belongs to a capability that gari does not offer. In C's calling convention a
// function may ignore its arguments, so one serves for all of those.
static void prepare(void) {
    for (size_t i = 0; i < FUNCTION_COUNT; i++) table.numbered[i] = lack_capability;
    JvmtiFunctions *named = &table.named;
    named->DisposeEnvironment = dispose;
    named->SetEnvironmentLocalStorage = set_storage;
    named->GetEnvironmentLocalStorage = get_storage;
    jvmti_add_capabilities(named);
    jvmti_add_classes(named);
    jvmti_add_events(named);
    jvmti_add_frames(named);
    jvmti_add_heap(named);
    jvmti_add_members(named);
    jvmti_add_monitors(named);
    jvmti_add_raw_monitors(named);
    jvmti_add_redefinition(named);
    jvmti_add_suspension(&table);
    jvmti_add_system(named);
    jvmti_add_tags(named);
    jvmti_add_thread_groups(named);
    jvmti_add_threads(named);
    jvmti_add_watching(named);
}

int agents_get_env(void **env, int version) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if ((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR > jdk->version) return JNI_EVERSION;
    if (!current_thread && LOAD_RELAXED(&jvmti_phase) != JVMTI_PHASE_ONLOAD) return JNI_EDETACHED;
    pthread_once(&once, prepare);
    Environment *environment = *env = allocate_zeroed(1, sizeof *environment);
    environment->interface = &table.named;
    pthread_mutex_lock(&jvmti_lock);
    Environment **link = &environments;
    while (*link) link = &(*link)->next;
    STORE_RELEASE(link, environment);
    pthread_mutex_unlock(&jvmti_lock);
    return JNI_OK;
}
