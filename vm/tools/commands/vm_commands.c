// The commands about the VM itself, which run no Java.
#include "support/clock.h"
#include "support/log.h"
#include "vm/diagnostics/thread_dump.h"
#include "vm/options/flags.h"
#include "vm/options/option_table.h"
#include "vm/tools/commands/command.h"
#include "vm/tools/logs/logs.h"

static const char *or_empty(const char *text) { return text ? text : ""; }

static void print_version(Invocation *invocation) {
    fprintf(invocation->out, "gari version %s\nJDK %s\n", options_property("java.vm.version"), options.jdk_version);
}

static void print_date(FILE *out) {
    char date[32];
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    fputs(date, out);
}

static void print_uptime(Invocation *invocation) {
    if (command_number(invocation, "-date")) {
        print_date(invocation->out);
        fputs(": ", invocation->out);
    }
    int64_t millis = log_uptime() / NANOS_PER_MILLI;
    fprintf(invocation->out, "%ld.%03ld s\n", millis / 1000, millis % 1000);
}

static void print_command_line(Invocation *invocation) {
    AUTO_FREE char *arguments = options_joined_arguments();
    fprintf(invocation->out,
            "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
            arguments, or_empty(options_property("sun.java.command")), or_empty(options_property("java.class.path")),
            or_empty(options_property("sun.java.launcher")));
}

static void print_threads(Invocation *invocation) {
    AUTO_FREE char *text = thread_dump(invocation->thread, command_number(invocation, "-l"));
    print_date(invocation->out);
    fprintf(invocation->out, "\n%s", text);
}

// The quotes keep a colon in a file's name from ending that part of the option.
static void configure_log(Invocation *invocation) {
    const char *what = command_text(invocation, "what"), *output = or_empty(command_text(invocation, "output"));
    if (!what && !*output && !command_number(invocation, "disable"))
        return command_fail(invocation, "VM.log needs what=SELECTORS, output=OUTPUT or disable.");
    if (text_starts_with(output, "file=")) output += strlen("file=");
    const char *quote = strchr(output, ':') ? "\"" : "";
    AUTO_FREE char *option = text_format(":%s:%s%s%s:%s:%s", or_empty(what), quote, output, quote,
                                         or_empty(command_text(invocation, "decorators")),
                                         or_empty(command_text(invocation, "output_options")));
    AUTO_FREE char *problem = log_reconfigure(command_number(invocation, "disable") ? "disable" : option);
    if (problem) command_fail(invocation, "Invalid log configuration: %s", problem);
    logs_attach();
}

// ---- Flags. ----

char *command_flag_text(const char *name) {
    AUTO_FREE char *value = flag_value(name);
    if (!value) return NULL;
    if (text_equals(value, "true") || text_equals(value, "false"))
        return text_format(FLAG_PREFIX "%c%s", *value == 't' ? '+' : '-', name);
    return text_format(FLAG_PREFIX "%s=%s", name, value);
}

static void print_flags(Invocation *invocation) {
    if (command_number(invocation, "-all")) return options_print_flags(invocation->out);
    for (const Option *option = option_table; option < option_table + option_count; option++) {
        if (!option_is_flag(option) || !option->target) continue;
        bool is_chosen_at_start = option->target == &options.gc.max_heap_size ||
                                  option->target == &options.gc.initial_heap_size ||
                                  option->target == &options.gc.use_compressed_oops;
        if (!is_chosen_at_start && !flag_was_given(option->names[0])) continue;
        AUTO_FREE char *text = command_flag_text(option->names[0]);
        fprintf(invocation->out, "%s ", text);
    }
    AUTO_FREE char *collector = flag_of_collector(options.gc.collector);
    fprintf(invocation->out, FLAG_PREFIX "+%s\n", collector);
}

// The former path stays, since another thread may be reading it.
char *command_set_flag(const char *name, const char *value) {
    if (text_equals(name, "HeapDumpPath")) {
        STORE_RELEASE(&options.heap_dump_path, text_format("%s", value));
        return NULL;
    }
    if (!text_equals(name, "HeapDumpOnOutOfMemoryError"))
        return text_format("flag '%s' cannot be changed: only HeapDumpOnOutOfMemoryError and HeapDumpPath can", name);
    bool on = strcasecmp(value, "true") == 0 || text_equals(value, "1");
    if (!on && strcasecmp(value, "false") != 0 && !text_equals(value, "0"))
        return text_format("flag '%s' needs true or false, not '%s'", name, value);
    STORE_RELAXED(&options.heap_dump_on_out_of_memory, on);
    return NULL;
}

static void set_flag(Invocation *invocation) {
    AUTO_FREE char *problem =
        command_set_flag(command_text(invocation, "flag name"), command_text(invocation, "value"));
    if (problem) command_fail(invocation, "%s", problem);
}

const Command vm_commands[] = {
    {"help", "List the commands, or describe one.", "Low", command_help,
     .parameters = {{"command name", "The command to describe", .is_positional = true},
                    {"-all", "Say what each command does", TYPE_BOOLEAN}}},
    {"VM.version", "Print the versions of gari and of the JDK.", "Low", .run = print_version},
    {"VM.uptime", "Print how long the VM has run.", "Low", print_uptime,
     .parameters = {{"-date", "Put the present time in front", TYPE_BOOLEAN}}},
    {"VM.command_line", "Print the command line that started the VM.", "Low", .run = print_command_line},
    {"VM.flags", "Print the flags that were given, the heap's size and the collector.", "Low", print_flags,
     .parameters = {{"-all", "Print all flags", TYPE_BOOLEAN}}},
    {"VM.set_flag", "Change HeapDumpOnOutOfMemoryError or HeapDumpPath.", "Low", set_flag,
     .parameters = {{"flag name", "The flag", .is_positional = true, .is_mandatory = true},
                    {"value", "Its new value", .is_positional = true, .is_mandatory = true}}},
    {"VM.log", "Change what is logged, as -Xlog does.", "Low", configure_log,
     .parameters = {{"what", "Selectors, such as gc*=info", TYPE_STRING},
                    {"output", "stdout, stderr or a file", TYPE_STRING},
                    {"output_options", "Such as filecount=5,filesize=20m", TYPE_STRING},
                    {"decorators", "Such as uptime,level,tags", TYPE_STRING},
                    {"disable", "Turn all logging off", TYPE_BOOLEAN}}},
    {"Thread.print", "Print the stacks of all threads, and any deadlock.", "Medium: it stops the world.", print_threads,
     .parameters = {{"-l", "Also print the locks of java.util.concurrent, which takes a trace of the heap",
                     TYPE_BOOLEAN},
                    {"-e", "Has no effect", TYPE_BOOLEAN}}},
    {0},
};
