// The messages on stdout are HotSpot's, because scripts look for them there.
#include "vm/tools/out_of_memory.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/output_file.h"
#include "vm/diagnostics/explain.h"
#include "vm/options/options.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/commands/command.h"
#include "vm/vm.h"

enum { EXIT_OUT_OF_MEMORY = 3 };

// To be freed.
static char *dump_path(void) {
    AUTO_FREE char *path = output_file_name(options.heap_dump_path ? options.heap_dump_path : "");
    struct stat status;
    if (*path && (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))) return text_format("%s", path);
    return text_format("%s%sjava_pid%d.hprof", path, *path && path[strlen(path) - 1] != '/' ? "/" : "", getpid());
}

static void dump_heap(const char *message) {
    AUTO_FREE char *path = dump_path();
    printf("java.lang.OutOfMemoryError: %s\n", message);
    command_dump_heap(stdout, path, false);
    fflush(stdout);
}

static void run_commands(const char *message) {
    AUTO_FREE char *commands = output_file_name(options.on_out_of_memory);
    printf("#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n#   Executing /bin/sh -c \"%s\"...\n",
           message, options.on_out_of_memory, commands);
    fflush(stdout);
    // NOLINTNEXTLINE(cert-env33-c): the user has asked for a shell.
    if (system(commands) < 0) fprintf(stderr, "Warning: cannot run -XX:OnOutOfMemoryError: %s\n", strerror(errno));
}

void out_of_memory_report(const VmEvent *event) {
    Thread *thread = event->thread;
    const char *message = event->text;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool reported;
    // Other threads that run out wait here, so that none drops its objects or ends the VM before the report.
    safepoint_lock(thread, &lock);
    if (!reported &&
        (options.heap_dump_on_out_of_memory || options.explain_out_of_memory || options.on_out_of_memory)) {
        safepoint_stop_world(thread, "ReportOutOfMemory");
        if (options.heap_dump_on_out_of_memory) dump_heap(message);
        if (options.explain_out_of_memory) {
            fprintf(stderr, "Explaining java.lang.OutOfMemoryError: %s\n", message);
            explain_heap(stderr, event->of_metaspace);
        }
        if (options.on_out_of_memory) run_commands(message);
        safepoint_resume_world();
    }
    reported = true;
    if (options.crash_on_out_of_memory) {
        printf("Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        fflush(stdout);
        abort();
    }
    if (options.exit_on_out_of_memory) {
        printf("Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        vm_halt(EXIT_OUT_OF_MEMORY);
    }
    pthread_mutex_unlock(&lock);
}
