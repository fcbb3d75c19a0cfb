// What the command line asked for.
#pragma once

#include "gc/gc.h"

#define GARI_VERSION "0.1.0"

typedef struct {
    const char *key, *value;
} Property;

// One -ea or -da with an argument. `name` has dots, and no "..." at its end.
typedef struct {
    const char *name;
    bool is_package, enabled;
} AssertionRule;

// docs/compiler.md explains each.
typedef struct {
    bool is_on, in_background, enters_loops;
    uint64_t highest_tier;
    const char *threshold_scaling_text;
    double threshold_scaling;
    size_t code_cache_size;
    uint64_t avx_level;
    const char *commands, *command_file, *compile_only;
    bool prints_compilation, prints_inlining, prints_totals, writes_perf_map;
    bool inlines, threads_jumps, removes_redundancy, removes_allocations, hoists_invariants, hoists_range_checks;
    bool vectorizes;
    uint64_t unroll_limit;
    uint64_t conditional_move_limit;
    uint64_t stress_deoptimization;
} CompilerOptions;

// A library of JVMTI. A Java agent is the library "instrument", with the jar as its argument.
typedef struct {
    const char *library, *argument; // The second may be NULL.
    bool is_path;
} AgentOption;

// docs/tools.md explains each.
typedef struct {
    bool has_counters, counters_are_private;
    bool attach_is_disabled, listens_from_start;
    bool loads_agents_later;
    VECTOR(AgentOption) agents;
    VECTOR(const char *) flight_recordings; // The arguments of JFR.start for each, joined by commas.
} ToolOptions;

typedef struct {
    ToolOptions tools;
    GcOptions gc;
    CompilerOptions compiler;
    size_t thread_stack_size;  // -Xss
    size_t max_metaspace_size; // SIZE_MAX for no limit.
    bool class_unloading;
    bool disable_explicit_gc;
    bool heap_dump_on_out_of_memory, exit_on_out_of_memory, explain_out_of_memory;
    const char *heap_dump_path; // A file or a folder, or NULL.
    const char *record_heap;    // A file, or NULL.
    size_t record_heap_limit;
    const char *record_steps, *record_steps_file; // Patterns of methods, or NULL; and a file.
    size_t record_steps_limit;
    const char *on_out_of_memory; // Shell commands, or NULL.
    bool crash_on_out_of_memory;
    bool enable_preview;
    bool management_agent;      // Serves the beans to JMX clients.
    bool reduce_signal_usage;   // -Xrs
    bool verify_bytecode;       // Of classes from outside the JDK.
    bool verify_jdk_bytecode;   // Of the JDK's own, too.
    bool show_null_details;     // -XX:+ShowCodeDetailsInExceptionMessages
    bool optimize_bytecode;     // Off, each bytecode becomes an instruction of its own, and no call is inlined.
    bool is_debuggable;         // An agent may stop at any bytecode and use any local. It turns the former off.
    bool link_call_sites_in_vm; // Off, lambdas, concatenation and record methods go through java.lang.invoke.
    uint64_t max_java_stack_trace_depth;
    const char *trace_bytecodes, *print_translation; // Patterns of methods, joined by commas; or NULL.
    const char *print_layout;                        // The same, of classes.
    bool print_lifetimes;

    bool user_assertions, system_assertions;
    VECTOR(AssertionRule) assertion_rules; // In the command line's order.

    const char *jdk_path;        // Checked to hold a supported JDK.
    const char *jdk_version;     // As in "17.0.15".
    const char *java_home;       // The same JDK, but with gari as its bin/java.
    const char *stubs_path;      // The compiled jdk-stubs/.
    const char *api_path;        // The folder with the class gari.Heap.
    const char *boot_class_path; // -Xbootclasspath/a, or NULL.

    VECTOR(Property) properties;       // All system properties that the VM supplies; each key stands once.
    VECTOR(const char *) vm_arguments; // The options as they were typed.
} Options;

// Filled before the VM starts, and constant from then on.
extern Options options;
