#include "vm/tools/attach/operations.h"

#include <errno.h>

#include "support/memory_stream.h"
#include "vm/objects/handle.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/commands/command.h"
#include "vm/tools/jvmti/agents.h"

typedef struct {
    Thread *thread;
    FILE *out;
    const char *const *arguments;
} Request;

#define RUN(request, ...) command_run((request)->thread, (request)->out, (const char *const[]){__VA_ARGS__, NULL})

static bool refuse(const Request *request, const char *problem) {
    fprintf(request->out, "%s\n", problem);
    return false;
}

// A line of a file given to `jcmd -f` may be a comment.
static bool run_commands(const Request *request) {
    AUTO_FREE char *lines = text_format("%s", request->arguments[0]);
    bool succeeded = true;
    for (char *rest = lines, *line; succeeded && (line = strsep(&rest, "\r\n"));) {
        bool is_blank = !line[strspn(line, " ")];
        if (*line != '#' && (!is_blank || !*request->arguments[0]))
            succeeded = command_run_line(request->thread, request->out, line, ' ');
    }
    return succeeded;
}

static bool dump_threads(const Request *request) {
    return RUN(request, "Thread.print", strchr(request->arguments[0], 'l') ? "-l" : NULL);
}

static const char *all_or_live(const char *argument) { return text_equals(argument, "-all") ? argument : NULL; }

static bool dump_heap(const Request *request) {
    if (*request->arguments[2]) return refuse(request, "gari does not support compressing a heap dump");
    AUTO_FREE char *file = text_format("filename=%s", request->arguments[0]);
    return RUN(request, "GC.heap_dump", file, all_or_live(request->arguments[1]));
}

// Returns false with errno set. A pipe or a slow disk may keep the thread for long, so it is safe meanwhile.
static bool save(Thread *thread, const char *path, const char *text) {
    safepoint_enter(thread);
    FILE *file = fopen(path, "we");
    bool is_written = file && fputs(text, file) >= 0;
    if (file && fclose(file) != 0) is_written = false;
    int error = errno;
    safepoint_leave(thread);
    errno = error;
    return is_written;
}

static bool inspect_heap(const Request *request) {
    const char *path = request->arguments[1];
    AUTO_FREE char *text = NULL;
    Request redirected = {request->thread, memory_stream_open(&text), request->arguments};
    bool succeeded = RUN(&redirected, "GC.class_histogram", all_or_live(request->arguments[0]));
    fclose(redirected.out);
    if (!succeeded || !*path)
        fputs(text, request->out);
    else if ((succeeded = save(request->thread, path, text)))
        fprintf(request->out, "Heap inspection file created: %s\n", path);
    else
        fprintf(request->out, "Unable to create %s: %m\n", path);
    return succeeded;
}

static bool print_properties(const Request *request, const char *method) {
    if (command_prepare_for_java(request->thread)) command_print_properties(request->thread, request->out, method);
    return !command_report_exception(request->thread, request->out);
}

static bool system_properties(const Request *request) { return RUN(request, "VM.system_properties"); }

static bool agent_properties(const Request *request) {
    return print_properties(request, "serializeAgentPropertiesToByteArray");
}

static bool print_flag(const Request *request) {
    AUTO_FREE char *text = command_flag_text(request->arguments[0]);
    fprintf(request->out, text ? "%s\n" : "no such flag '%s'\n", text ? text : request->arguments[0]);
    return true;
}

static bool set_flag(const Request *request) {
    AUTO_FREE char *problem = command_set_flag(request->arguments[0], request->arguments[1]);
    return !problem || refuse(request, problem);
}

static bool load_agent(const Request *request) {
    const char *const *arguments = request->arguments;
    AgentOption agent = {arguments[0], *arguments[2] ? arguments[2] : NULL, text_equals(arguments[1], "true")};
    return agents_load_later(request->thread, request->out, agent);
}

static bool tell_version(const Request *request) { return fputs("1", request->out) >= 0; }

bool operation_run(Thread *thread, FILE *out, const char *name, const char *const *arguments) {
    static const struct {
        const char *name;
        bool (*run)(const Request *request);
    } operations[] = {
        {"jcmd", run_commands},
        {"threaddump", dump_threads},
        {"dumpheap", dump_heap},
        {"inspectheap", inspect_heap},
        {"properties", system_properties},
        {"agentProperties", agent_properties},
        {"printflag", print_flag},
        {"setflag", set_flag},
        {"getversion", tell_version},
        {"load", load_agent},
    };
    HANDLE_SCOPE(thread);
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (text_equals(operations[i].name, name)) return operations[i].run(&(Request){thread, out, arguments});
    fprintf(out, "Operation %s not recognized!\n", name);
    return false;
}
