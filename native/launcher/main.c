// The `gari` command: read the options, start the VM, run main, and end the VM.
#include <fcntl.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "native/crash_report.h"
#include "native/jni/invocation.h"
#include "native/jni/jni_env.h"
#include "native/jvm/signals.h"
#include "native/launcher/java_calls.h"
#include "native/launcher/main_class.h"
#include "native/management/census.h"
#include "native/native.h"
#include "support/cpu.h"
#include "support/prefault.h"
#include "vm/events.h"
#include "vm/jdk/version.h"
#include "vm/options/command_line.h"
#include "vm/tools_door.h"
#include "vm/vm.h"

// The process's first thread has whatever stack `ulimit -s` allows, so the VM gets a thread whose size is known.
#define MIN_C_STACK_SIZE (8 * MB)

static bool only_informs(void) {
    return launch.stop_after_version || launch.list_modules || launch.validate_modules || launch.described_module;
}

// Build tools look for the second line.
static void print_version(JNIEnv *env, FILE *stream) {
    jstring property =
        launcher_call_static(env, "java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;",
                             launcher_string(env, "java.version"));
    launcher_check(env, "cannot read the JDK's version");
    AUTO_FREE char *version = launcher_text(env, property);
    fprintf(stream, "gari " GARI_VERSION " (%s, %s collector)\njava version \"%s\"\nJDK %d in %s\n",
            options_property("java.vm.info"), gc_collector_name(options.gc.collector), version, jdk->version,
            options.jdk_path);
}

static void print_information(JNIEnv *env) {
    if (launch.print_flags) options_print_flags(stdout);
    if (launch.version_stream) print_version(env, launch.version_stream);
    fflush(stdout); // Java writes to the same file, but not through C's buffer.

    if (launch.show_settings) {
        launcher_call_static(env, LAUNCHER_HELPER, "showSettings", "(ZLjava/lang/String;JJJ)V", JNI_TRUE,
                             launcher_string(env, launch.show_settings), (jlong)options.gc.initial_heap_size,
                             (jlong)options.gc.max_heap_size, (jlong)options.thread_stack_size);
        launcher_check(env, "cannot show the settings");
    }
    if (launch.list_modules) {
        launcher_call_static(env, LAUNCHER_HELPER, "listModules", "()V");
        launcher_check(env, "cannot list the modules");
    }
    if (launch.described_module) {
        launcher_call_static(env, LAUNCHER_HELPER, "describeModule", "(Ljava/lang/String;)V",
                             launcher_string(env, launch.described_module));
        launcher_check(env, "cannot describe the module %s", launch.described_module);
    }
}

// The JDK's agent reads the properties com.sun.management.*, and prints its own reason if it cannot start.
static void start_management_agent(JNIEnv *env) {
    launcher_call_static(env, "jdk/internal/agent/Agent", "startAgent", "()V");
    launcher_check(env, "the management agent did not start");
}

static void *run_vm(UNUSED void *argument) {
    if (tools_open)
        tools_open();
    else
        options_refuse_tools();
    census_attach();
    Thread *thread = vm_create(&native_interface);
    signals_enable_thread_dumps();
    VM_EVENT(VM_READY, thread);
    JNIEnv *env = jni_env(thread);
    if (options.management_agent) start_management_agent(env);
    print_information(env);
    if (launch.target && !only_informs()) {
        jclass main_class = main_class_load(env);
        if (!launch.dry_run) VM_EVENT(VM_PROGRAM_FOUND);
        if (!launch.dry_run) main_class_run(env, main_class);
    }
    int status = (*env)->ExceptionCheck(env) ? 1 : 0;
    jni_destroy_vm(thread);
    vm_halt(status);
}

static void check_there_is_work(void) {
    if (launch.target || only_informs()) return;
    if (launch.mode == LAUNCH_JAR) fail("-jar needs the name of a jar");
    if (launch.mode == LAUNCH_SOURCE) fail("--source needs the name of a source file");
    if (!launch.print_flags && !launch.show_settings)
        fail("nothing to run: name a main class, a jar, a module or a source file. gari --help lists the options");
}

// A log would otherwise get the number of a closed stdout, and the program's output with it. Writes still fail.
static void occupy_closed_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
    }
}

// The soft limit is low for the sake of old programs that call select(). Java does not, and its servers count on more.
static void raise_open_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

// Linux keeps the threads that wait in a hash table, and waking one means a search of its bucket. Since 6.17 each
// process has its own table, sized by the processors and not by the threads: 16 buckets on a small machine. Idle
// threads then slow every wake-up, such as that of a pause's workers. This asks for the system's large table, which is
// all that an older kernel has. Once there is a second thread, the change would have to wait for the kernel.
static void use_large_futex_table(void) {
    enum { FUTEX_HASH = 78, SET_SLOTS = 1 }; // PR_FUTEX_HASH and its operation, which older headers lack.
    prctl(FUTEX_HASH, (long)SET_SLOTS, 0L, 0L, 0L);
}

int main(int argc, char **argv) {
    cpu_set_float_mode(CPU_JAVA_FLOAT_MODE); // A preloaded library may have changed it.
    use_large_futex_table();
    occupy_closed_streams();
    signals_initialize();
    crash_report_install();
    prefault_configure_c_heap();
    // The JDK may hold options, so it is looked for first. But help needs none, and a mistyped option is told first.
    const char *jdk_problem = options_find_jdk();
    AUTO_FREE char *stored = jdk_problem ? NULL : options_stored_in_jdk();
    if (stored) options_parse_stored(stored);
    options_parse((size_t)MAX(argc - 1, 0), (const char *const *)argv + 1);
    if (launch.help_stream) {
        options_print_help(launch.help_stream);
        return 0;
    }
    check_there_is_work();
    if (jdk_problem) fail("%s", jdk_problem);
    if (launch.raise_open_file_limit) raise_open_file_limit();
    options_find_stubs();
    options_supply_properties();

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MAX(MIN_C_STACK_SIZE, options.thread_stack_size));
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, run_vm, NULL);
    if (error) fail("cannot start the main thread: %s", strerror(error));
    pthread_join(thread, NULL); // The VM ends the process.
    return 1;
}
