// Loading agents' libraries, and leading them through the phases of the VM's life.
#include "vm/tools/jvmti/agents.h"

#include <dlfcn.h>
#include <unistd.h>

#include "native/jni/invocation.h"
#include "support/cpu.h"
#include "vm/tools/commands/command.h"
#include "vm/tools/jvmti/events.h"

typedef jint AgentEntry(JavaVM *vm, char *argument, void *reserved);

typedef struct Library {
    void *handle;
    struct Library *next;
} Library;

static Library *libraries; // Only one thread adds to it at a time: the launcher, and later the attach listener.

// The JDK's own libraries come first. Returns NULL, or what is wrong (to be freed).
static char *open_agent(AgentOption agent, const char *entry_name, AgentEntry **entry) {
    AUTO_FREE char *name = text_format(agent.is_path ? "%s" : "lib%s.so", agent.library);
    AUTO_FREE char *in_jdk = text_format("%s/lib/%s", options.jdk_path, name);
    void *handle = dlopen(!agent.is_path && access(in_jdk, F_OK) == 0 ? in_jdk : name, RTLD_LAZY);
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE); // The library's constructors have run.
    if (!handle) return text_format("cannot load the agent %s: %s", agent.library, dlerror());
    if (!(*entry = dlsym(handle, entry_name))) return text_format("the agent %s has no %s", agent.library, entry_name);
    Library *library = allocate_zeroed(1, sizeof *library);
    *library = (Library){handle, libraries};
    STORE_RELEASE(&libraries, library);
    return NULL;
}

static void enter_start_phase(const VmEvent *event) {
    Thread *thread = event->thread;
    STORE_RELAXED(&jvmti_phase, JVMTI_PHASE_START);
    POST(thread, JVMTI_EVENT_VM_START, VMStart);
}

static void enter_live_phase(const VmEvent *event) {
    ENTER_VM(jni_env(event->thread));
    HANDLE_SCOPE(thread);
    STORE_RELAXED(&jvmti_phase, JVMTI_PHASE_LIVE);
    Handle object = handle_new(thread, thread->object);
    POST(thread, JVMTI_EVENT_VM_INIT, VMInit, object);
    POST(thread, JVMTI_EVENT_THREAD_START, ThreadStart, object);
}

static void enter_dead_phase(const VmEvent *event) {
    static bool has_ended;
    Thread *thread = event->thread;
    if (__atomic_exchange_n(&has_ended, true, __ATOMIC_SEQ_CST) || !LOAD_ACQUIRE(&environments)) return;
    POST(thread, JVMTI_EVENT_VM_DEATH, VMDeath);
    STORE_RELAXED(&jvmti_phase, JVMTI_PHASE_DEAD);
    safepoint_enter(thread);
    for (const Library *library = LOAD_ACQUIRE(&libraries); library; library = library->next) {
        void (*unload)(JavaVM *) = dlsym(library->handle, "Agent_OnUnload");
        if (unload) unload(&java_vm);
    }
    safepoint_leave(thread);
}

static void listen_to_collector(UNUSED const VmEvent *event) { events_listen(events_hear_collector); }

void agents_attach(void) {
    for (size_t i = 0; i < options.tools.agents.count; i++) {
        AgentOption agent = options.tools.agents.items[i];
        AgentEntry *on_load = NULL;
        char *problem = open_agent(agent, "Agent_OnLoad", &on_load);
        if (!on_load) fail("%s", problem);
        if (on_load(&java_vm, (char *)agent.argument, NULL) == JNI_OK) continue;
        fflush(stdout);
        fail("the agent %s did not start", text_equals(agent.library, "instrument") ? agent.argument : agent.library);
    }
    jvmti_phase = JVMTI_PHASE_PRIMORDIAL;
    vm_listen(VM_START, listen_to_collector);
    vm_listen(VM_MODULES_READY, enter_start_phase);
    vm_listen(VM_READY, enter_live_phase);
    vm_listen(VM_ENDING, enter_dead_phase);
}

bool agents_load_later(Thread *thread, FILE *out, AgentOption agent) {
    AgentEntry *on_attach = NULL;
    AUTO_FREE char *problem =
        options.tools.loads_agents_later
            ? open_agent(agent, "Agent_OnAttach", &on_attach)
            : text_format(
                  "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.");
    if (!on_attach) {
        fprintf(out, "%s\n", problem);
        return false;
    }
    if (command_prepare_for_java(thread) && text_equals(agent.library, "instrument"))
        command_load_module(thread, "java.instrument");
    if (command_report_exception(thread, out)) return false;
    Callback callback;
    callback_begin(&callback, thread);
    jint status = on_attach(&java_vm, (char *)agent.argument, NULL);
    callback_end(&callback);
    fprintf(out, "return code: %d\n", status);
    return true;
}
