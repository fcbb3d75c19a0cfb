// The commands that the JDK's own Java code carries out.
#include "support/output_file.h"
#include "vm/classes/loader.h"
#include "vm/concurrency/java_thread.h"
#include "vm/objects/exceptions.h"
#include "vm/objects/strings.h"
#include "vm/tools/commands/command.h"

// As the JDK's own service threads, it belongs to the group at the root, which no program's group counts.
bool command_prepare_for_java(Thread *thread) {
    if (thread->object) return true;
    if (!thread_create_object(thread, "Attach Listener", thread_system_group(thread))) {
        thread->object = thread->current = NULL; // The program must not find a half-made one among its threads.
        return false;
    }
    Handle loader =
        call_static(thread, "java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;").handle;
    field_set_ref(handle_new(thread, thread->object), "contextClassLoader", loader);
    return !thread_failed(thread);
}

bool command_report_exception(Thread *thread, FILE *out) {
    Handle exception = exception_take(thread);
    if (!exception) return false;
    AUTO_FREE char *message = string_to_text(field_get_ref(thread, exception, "detailMessage"));
    fprintf(out, "%s%s%s\n", class_java_name(handle_class(exception)), message ? ": " : "", message ? message : "");
    return true;
}

void command_load_module(Thread *thread, const char *name) {
    call_static(thread, "jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
                string_new(thread, name));
}

static void print_bytes(FILE *out, Handle bytes) {
    if (bytes) fwrite(array_elements(handle_get(bytes)), 1, (size_t)array_length(handle_get(bytes)), out);
}

void command_print_properties(Thread *thread, FILE *out, const char *method) {
    print_bytes(out, call_static(thread, "jdk/internal/vm/VMSupport", method, "()[B").handle);
}

static void print_system_properties(Invocation *invocation) {
    command_print_properties(invocation->thread, invocation->out, "serializePropertiesToByteArray");
}

static void run_finalization(Invocation *invocation) {
    call_static(invocation->thread, "java/lang/System", "runFinalization", "()V");
}

static void dump_threads(Invocation *invocation) {
    static const char dumper[] = "jdk/internal/vm/ThreadDumper";
    Thread *thread = invocation->thread;
    const char *format = command_text(invocation, "-format");
    bool is_json = format && strcasecmp(format, "json") == 0;
    if (format && !is_json && strcasecmp(format, "plain") != 0)
        return command_fail(invocation, "The format must be plain or json, not '%s'.", format);
    if (!class_try_load(thread, &boot_loader, symbol_of(dumper)))
        return command_fail(invocation, "Thread.dump_to_file needs JDK 21 or later. Thread.print works on any.");
    AUTO_FREE char *path = output_file_name(command_text(invocation, "filepath"));
    print_bytes(invocation->out,
                call_static(thread, dumper, is_json ? "dumpThreadsToJson" : "dumpThreads", "(Ljava/lang/String;Z)[B",
                            string_new(thread, path), (int)command_number(invocation, "-overwrite"))
                    .handle);
}

// ---- The JMX agent. ----

static Result call_agent(Thread *thread, const char *name, const char *descriptor) {
    command_load_module(thread, "jdk.management.agent");
    return call_static(thread, "jdk/internal/agent/Agent", name, descriptor);
}

static void start_local_agent(Invocation *invocation) {
    call_agent(invocation->thread, "startLocalManagementAgent", "()V");
}

static void print_agent_status(Invocation *invocation) {
    AUTO_FREE char *status =
        string_to_text(call_agent(invocation->thread, "getManagementAgentStatus", "()Ljava/lang/String;").handle);
    if (status) fprintf(invocation->out, "%s\n", status);
}

const Command java_commands[] = {
    {"VM.system_properties", "Print the system properties.", "Low", print_system_properties, .runs_java = true},
    {"GC.run_finalization", "Call System.runFinalization().", "Medium", run_finalization, .runs_java = true},
    {"Thread.dump_to_file", "Write the stacks of all threads, virtual ones too, to a file.",
     "Medium: it depends on the number of threads.", dump_threads, .runs_java = true, .is_local = true,
     .parameters = {{"filepath", "The file; %p is the process id", .is_positional = true, .is_mandatory = true},
                    {"-format", "plain or json", TYPE_STRING},
                    {"-overwrite", "Replace the file if it exists", TYPE_BOOLEAN}}},
    {"ManagementAgent.start_local", "Start the JMX agent for clients on this machine.", "Low", start_local_agent,
     .runs_java = true, .is_local = true},
    {"ManagementAgent.status", "Say whether the JMX agent runs, and where.", "Low", print_agent_status,
     .runs_java = true, .is_local = true},
    {0},
};
