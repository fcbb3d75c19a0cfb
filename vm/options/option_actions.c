// What each row of the option table does with its value.
#include "vm/options/option_table.h"

#include "gc/heap/memory.h"
#include "gc/heap/sizing.h"
#include "support/log.h"
#include "support/quantity.h"
#include "vm/options/flags.h"

#define MIN_STACK_SIZE (64 * KB)
#define MAX_STACK_SIZE (1 * GB)

// ---- Plain values ----

void option_set_true(const Option *option, UNUSED const char *typed, UNUSED const char *value) {
    *(bool *)option->target = true;
}

void option_set_false(const Option *option, UNUSED const char *typed, UNUSED const char *value) {
    *(bool *)option->target = false;
}

// A script whose variable is empty asks for the default.
void option_set_optional_text(const Option *option, UNUSED const char *typed, const char *value) {
    *(const char **)option->target = *value ? value : NULL;
}

// A repeated flag adds its commands to the earlier ones.
void option_commands(const Option *option, UNUSED const char *typed, const char *value) {
    const char **commands = option->target;
    if (*value) *commands = *commands ? text_format("%s\n%s", *commands, value) : value;
}

void option_set_text(const Option *option, const char *typed, const char *value) {
    if (!*value) fail("%s needs a %s", typed, option->value_name);
    *(const char **)option->target = value;
}

// A repeated flag adds its patterns to the earlier ones.
static void add_patterns(const Option *option, const char *value) {
    const char **patterns = option->target;
    *patterns = *patterns ? text_format("%s,%s", *patterns, value) : value;
}

void option_class_patterns(const Option *option, const char *typed, const char *value) {
    if (!value[strspn(value, ", ")]) fail("%s needs a CLASS, such as Point, java.lang.String or 'int[]'", typed);
    add_patterns(option, value);
}

void option_method_patterns(const Option *option, const char *typed, const char *value) {
    if (!strpbrk(value, ".*") || strpbrk(value, "(:"))
        fail("%s needs CLASS.METHOD, such as Main.main or 'java.util.ArrayList.*', with no parameters", typed);
    add_patterns(option, value);
}

void option_set_boolean(const Option *option, UNUSED const char *typed, const char *value) {
    *(bool *)option->target = *value == '+';
}

static uint64_t read_number(const Option *option, const char *typed, const char *value) {
    bool is_size = option->form == FORM_SIZE || option->form == FORM_JOINED;
    uint64_t number;
    if (!quantity_parse(value, &number)) {
        if (is_size) fail("invalid size in %s: give a whole number and k, m or g, such as 512m", typed);
        fail("invalid number in %s: give a whole number that is not negative", typed);
    }
    const char *kind = is_size ? "size" : "number";
    if (option->max && (number < option->min || number > option->max))
        fail("invalid %s in %s: it must be from %lu to %lu", kind, typed, option->min, option->max);
    if (number < option->min) fail("invalid %s in %s: it must be at least %lu", kind, typed, option->min);
    return number;
}

void option_set_number(const Option *option, const char *typed, const char *value) {
    *(uint64_t *)option->target = read_number(option, typed, value);
}

void option_refuse(const Option *option, const char *typed, const char *value) {
    if (option_is_flag(option) && (text_equals(value, "-") || text_equals(value, "="))) return; // It asks for nothing.
    fail("gari does not support %s: %s", option->detail, typed);
}

void option_old_log_flag(UNUSED const Option *option, const char *typed, const char *value) {
    if (!parser_settings.old_log_flag && !text_equals(value, "-")) parser_settings.old_log_flag = typed;
}

void option_pass_over(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    VECTOR_PUSH(&parser_settings.passed_over, typed);
}

// ---- The VM ----

void option_processor_count(const Option *option, const char *typed, const char *value) {
    option_set_number(option, typed, text_equals(value, "-1") ? "0" : value); // Both leave it to the system.
}

void option_young_size(const Option *option, const char *typed, const char *value) {
    options.gc.new_size = options.gc.max_new_size = read_number(option, typed, value);
}

void option_compressed_oops(const Option *option, const char *typed, const char *value) {
    option_set_boolean(option, typed, value);
    options.gc.asked_for_compressed_oops = options.gc.use_compressed_oops;
}

void option_percentage(const Option *option, const char *typed, const char *value) {
    char *end;
    double percent = strtod(value, &end);
    if (*end || !(percent >= 0 && percent <= 100))
        fail("invalid number in %s: give one from 0 to 100, such as 75 or 62.5", typed);
    option_set_text(option, typed, value);
}

void option_threshold_scaling(const Option *option, const char *typed, const char *value) {
    char *end;
    options.compiler.threshold_scaling = strtod(value, &end);
    if (*end || !(options.compiler.threshold_scaling >= 0))
        fail("invalid number in %s: give one that is not negative, such as 2 or 0.01", typed);
    option_set_text(option, typed, value);
}

// The compiler takes only what has run, so this is as soon as can be.
void option_compile_at_once(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    options.compiler.is_on = true;
    options.compiler.in_background = false;
    option_threshold_scaling(flag_find("CompileThresholdScaling"), typed, "0.0001");
}

void option_seconds(const Option *option, const char *typed, const char *value) {
    char *end;
    double seconds = strtod(value, &end);
    if (*end || end == value || !(seconds >= 0 && seconds <= INT32_MAX))
        fail("invalid number in %s: give seconds from 0 to %d, such as 5 or 0.5", typed, INT32_MAX);
    option_set_text(option, typed, value);
}

// -Xminf0.25 is the older way to say -XX:MinHeapFreeRatio=25.
void option_free_fraction(const Option *option, const char *typed, const char *value) {
    char *end;
    double fraction = strtod(value, &end);
    if (*end || end == value || !(fraction >= 0 && fraction <= 1))
        fail("invalid number in %s: give one from 0 to 1, such as 0.4", typed);
    *(uint64_t *)option->target = (uint64_t)(fraction * 1000) / 10;
}

// -XX:MaxRAMFraction=4 is the older way to say -XX:MaxRAMPercentage=25, which wins if both are given.
void option_fraction(const Option *option, const char *typed, const char *value) {
    double percent = 100.0 / (double)read_number(option, typed, value + (*value == '='));
    if (!flag_was_given(option->detail)) *(const char **)flag_find(option->detail)->target = text_format("%f", percent);
}

static double percentage_or(const char *given, double otherwise) { return given ? strtod(given, NULL) : otherwise; }

// -Xms and -Xmx come first. Beside those, a share of the memory gives way rather than contradict them.
static void size_heap_by_memory(const ParserSettings *settings) {
    GcOptions *gc = &options.gc;
    const char *max = settings->max_ram_percentage, *min = settings->min_ram_percentage;
    double initial = percentage_or(settings->initial_ram_percentage, 0);
    if (!max && !min && initial == 0 && !settings->max_ram) return;
    size_t memory = settings->max_ram ? settings->max_ram : memory_physical();
    if (!gc->max_heap_size) {
        size_t share = sizing_share_of_memory(memory, percentage_or(min, DEFAULT_MIN_RAM_PERCENTAGE),
                                              percentage_or(max, DEFAULT_MAX_RAM_PERCENTAGE));
        gc->max_heap_size = MAX(share, gc->initial_heap_size);
    }
    if (!gc->initial_heap_size && initial > 0) {
        size_t share = MAX((size_t)((double)memory * initial / 100), HEAP_SMALLEST_INITIAL);
        gc->initial_heap_size = MIN(share, gc->max_heap_size);
    }
}

void option_stack_size(const Option *option, const char *typed, const char *value) {
    uint64_t unit = option->form == FORM_KILOBYTES ? KB : 1, number = read_number(option, typed, value);
    if (number == 0) return; // As in HotSpot, it asks for the default.
    if (number < MIN_STACK_SIZE / unit || number > MAX_STACK_SIZE / unit)
        fail("invalid size in %s: a thread's stack must be between %zuk and %zug", typed, MIN_STACK_SIZE / KB,
             MAX_STACK_SIZE / GB);
    options.thread_stack_size = align_up(number * unit, KB);
}

void option_verify(const Option *option, const char *typed, const char *value) {
    if (option->form == FORM_WORD) value = option->detail;
    bool none = text_equals(value, ":none");
    bool all = !none && (!*value || text_equals(value, ":all"));
    if (!none && !all && !text_equals(value, ":remote")) fail("invalid option %s: give all, remote or none", typed);
    options.verify_bytecode = !none;
    options.verify_jdk_bytecode = all;
}

// `typed` is -XX:+Use<name>GC or -XX:-Use<name>GC.
void option_collector(UNUSED const Option *option, const char *typed, const char *value) {
    bool enabled = text_equals(value, "+");
    if (!enabled && !text_equals(value, "-")) fail("%s: a collector is chosen as in -XX:+UseSerialGC", typed);
    AUTO_FREE char *name = flag_name(typed);
    const Collector *named = flag_collector(name), *chosen = options.gc.collector;
    if (enabled && chosen && chosen != named)
        fail("two collectors at once: -XX:+%s and %s", flag_of_collector(chosen), typed);
    if (enabled || chosen == named) options.gc.collector = enabled ? named : NULL;
}

// -ea, -ea:Class, -ea:package... and -ea:... for the unnamed package; the same with -da.
void option_assertions(UNUSED const Option *option, const char *typed, const char *value) {
    bool enabled = typed[1] == 'e';
    if (!*value || text_equals(value, ":")) {
        options.user_assertions = enabled;
        return;
    }
    const char *name = value + 1;
    size_t length = strlen(name);
    bool is_package = length >= 3 && text_equals(name + length - 3, "...");
    if (is_package) name = text_format("%.*s", (int)(length - 3), name);
    VECTOR_PUSH(&options.assertion_rules, (AssertionRule){name, is_package, enabled});
}

void option_system_assertions(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    options.system_assertions = typed[1] == 'e';
}

// ---- The log ----

void option_log(UNUSED const Option *option, const char *typed, const char *value) {
    char *problem = log_configure(value);
    if (problem) fail("invalid option %s: %s", typed, problem);
}

void option_jrockit_collector(const Option *option, const char *typed, const char *value) {
    if (strcasecmp(value, "singlecon") != 0) fail("%s: of JRockit's collectors, gari has only -Xgc:singlecon", typed);
    option_collector(option, "-XX:+UseMarkSweepGC", "+");
    options.gc.single_generation_concurrent = true;
}

void option_verbose(const Option *option, const char *typed, const char *value) {
    if (!*value || text_equals(value, ":class"))
        option_log(option, typed, ":class+load");
    else if (text_equals(value, ":gc"))
        parser_settings.print_gc = true;
    else if (text_equals(value, ":module") || text_equals(value, ":jni"))
        option_log(option, typed, value);
    else
        fail("invalid option %s: give -verbose:gc or -verbose:class", typed);
}

void option_finish(void) {
    const ParserSettings *settings = &parser_settings;
    size_heap_by_memory(settings);
    // Epsilon frees nothing, so a program cannot recover from a full heap.
    if (!flag_was_given("ExitOnOutOfMemoryError"))
        options.exit_on_out_of_memory = options.gc.collector == flag_collector("UseEpsilonGC");
    bool legacy = options.gc.use_legacy_gc_logging;
    const char *selector = legacy ? ":legacy" : settings->print_gc_details ? ":gc*" : ":gc";
    options.gc.legacy_log_has_times = settings->gc_log_file != NULL;
    if (settings->gc_log_file) {
        AUTO_FREE char *value = text_format("%s:file=\"%s\"%s", selector, settings->gc_log_file, legacy ? ":none" : "");
        option_log(NULL, "-Xloggc", value);
    } else if (settings->print_gc || settings->print_gc_details) {
        option_log(NULL, "-verbose:gc", legacy ? ":legacy:stdout:none" : selector);
    }
    for (size_t i = 0; i < settings->passed_over.count; i++)
        log_print(LOG_WARNING, LOG_LOGGING, "Option %s has no effect in gari", settings->passed_over.items[i]);
    if (options.management_agent)
        option_numbered_property(&(Option){.detail = "jdk.module.addmods"}, NULL, "jdk.management.agent");
    if (settings->max_direct_memory_size != UINT64_MAX)
        options_set_property("sun.nio.MaxDirectMemorySize", text_format("%lu", settings->max_direct_memory_size));
}

// ---- The tools ----

void option_agent(const Option *option, const char *typed, const char *value) {
    size_t length = strcspn(value, text_starts_with(typed, "-Xrun") ? ":" : "=");
    if (length == 0) fail("%s needs a value: %s", typed, option->value_name);
    AgentOption agent = {text_format("%.*s", (int)length, value), value[length] ? value + length + 1 : NULL,
                         text_starts_with(typed, "-agentpath")};
    if (text_starts_with(typed, "-javaagent")) agent = (AgentOption){"instrument", value, false};
    if (text_equals(agent.library, "instrument"))
        option_numbered_property(&(Option){.detail = "jdk.module.addmods"}, NULL, "java.instrument");
    VECTOR_PUSH(&options.tools.agents, agent);
}

// Its arguments follow '=' or ':'.
void option_flight_recording(UNUSED const Option *option, UNUSED const char *typed, const char *value) {
    if (!text_equals(value, "-")) VECTOR_PUSH(&options.tools.flight_recordings, *value ? value + 1 : value);
}

void options_refuse_tools(void) {
    if (options.tools.flight_recordings.count > 0 || options.tools.agents.count > 0 || options.record_heap ||
        options.record_steps || options.trace_bytecodes || options.print_translation || options.print_layout ||
        options.print_lifetimes || options.heap_dump_on_out_of_memory || options.explain_out_of_memory ||
        options.on_out_of_memory || options.crash_on_out_of_memory || flag_was_given("ExitOnOutOfMemoryError"))
        fail("this gari was built without vm/tools, which one of the options needs");
}

// ---- Properties ----

void option_define(UNUSED const Option *option, UNUSED const char *typed, const char *value) {
    size_t key_length = strcspn(value, "=");
    if (text_starts_with(value, "com.sun.management")) options.management_agent = true;
    options_set_property(text_format("%.*s", (int)key_length, value), value[key_length] ? value + key_length + 1 : "");
}

void option_property(const Option *option, UNUSED const char *typed, const char *value) {
    options_set_property(option->detail, option->form == FORM_WORD ? "true" : value);
}

// The JDK would pass over a value that is no number, in silence.
void option_number_property(const Option *option, const char *typed, const char *value) {
    options_set_property(option->detail, text_format("%lu", read_number(option, typed, value)));
}

// The module system does the checking as it starts, and ends the process if it finds an error.
void option_validate_modules(const Option *option, const char *typed, const char *value) {
    launch.validate_modules = true;
    option_property(option, typed, value);
}

// An option that may be repeated reaches the module system as KEY.0, KEY.1 and so on.
void option_numbered_property(const Option *option, UNUSED const char *typed, const char *value) {
    char *key = NULL;
    for (size_t number = 0; !key || options_property(key); number++) {
        free(key);
        key = text_format("%s.%zu", option->detail, number);
    }
    options_set_property(key, value);
}

// The JDK's class loaders apply patches, but the VM reads the boot loader's modules itself.
void option_patch_module(const Option *option, const char *typed, const char *value) {
    if (text_starts_with(value, "java.") || text_starts_with(value, "jdk."))
        fail("gari does not support patching a module of the JDK: %s", typed);
    option_numbered_property(option, typed, value);
}

void option_class_path(UNUSED const Option *option, UNUSED const char *typed, const char *value) {
    options_set_property("java.class.path", options_expand_wildcards(value));
}

void option_boot_class_path(UNUSED const Option *option, UNUSED const char *typed, const char *value) {
    options.boot_class_path = options.boot_class_path ? text_format("%s:%s", options.boot_class_path, value) : value;
    options_set_property("jdk.boot.class.path.append", options.boot_class_path);
}

// ---- The launcher ----

static void set_mode(LaunchMode mode, const char *typed) {
    if (launch.mode != LAUNCH_CLASS && launch.mode != mode)
        fail("%s: only one of -jar, --module and --source can be given", typed);
    launch.mode = mode;
}

void option_jar(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    set_mode(LAUNCH_JAR, typed);
}

void option_module(UNUSED const Option *option, const char *typed, const char *value) {
    set_mode(LAUNCH_MODULE, typed);
    launch.target = value;
}

void option_source(UNUSED const Option *option, const char *typed, const char *value) {
    set_mode(LAUNCH_SOURCE, typed);
    options_set_property("jdk.internal.javac.source", value);
}

// As with `java`, the spelling with two dashes prints on stdout, and the older one on stderr.
static FILE *stream_for(const char *typed) { return text_starts_with(typed, "--") ? stdout : stderr; }

void option_help(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    launch.help_stream = stream_for(typed);
}

void option_show_version(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    launch.version_stream = stream_for(typed);
}

void option_version(const Option *option, const char *typed, const char *value) {
    option_show_version(option, typed, value);
    launch.stop_after_version = true;
}

void option_show_settings(UNUSED const Option *option, const char *typed, UNUSED const char *value) {
    launch.show_settings = typed;
}
