// The options, their defaults and their help. A flag has HotSpot's name wherever HotSpot has such a flag.
#include "vm/options/option_table.h"

#include "support/container.h"
#include "support/processors.h"
#include "support/recording_format.h"
#include "vm/options/hotspot_flags.h"

Options options = {
    .gc = GC_DEFAULT_OPTIONS,
    .thread_stack_size = 1 * MB,
    .max_metaspace_size = SIZE_MAX,
    .tools = {.has_counters = true},
    .record_heap_limit = 16 * MB,
    .class_unloading = true,
    .verify_bytecode = true,
    .show_null_details = true,
    .optimize_bytecode = true,
    .link_call_sites_in_vm = true,
    .max_java_stack_trace_depth = 1024,
};
Launch launch = {.mode = LAUNCH_CLASS, .raise_open_file_limit = true};
ParserSettings parser_settings = {.max_direct_memory_size = UINT64_MAX};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define HEADING(text) \
    { .form = FORM_HEADING, .names = NAMES(NULL), .help = (text) }
#define ROW(form_, names_, value_name_, help_, ...) \
    { .form = (form_), .names = (names_), .value_name = (value_name_), .help = (help_), .action = __VA_ARGS__ }

// After its help, a row names its action and then whatever that action needs.
#define WORD(names, help, ...) ROW(FORM_WORD, names, NULL, help, __VA_ARGS__)
#define JOINED(names, value_name, help, ...) ROW(FORM_JOINED, names, value_name, help, __VA_ARGS__)
#define SEPARATE(names, value_name, help, ...) ROW(FORM_SEPARATE, names, value_name, help, __VA_ARGS__)
#define BOOLEAN(name, variable, help, ...) \
    ROW(FORM_BOOLEAN, NAMES(name), NULL, help, option_set_boolean, .target = &(variable), __VA_ARGS__)
#define QUANTITY(form, name, value_name, variable, help, ...) \
    ROW(form, NAMES(name), value_name, help, option_set_number, .target = &(variable), __VA_ARGS__)
#define NUMBER(name, variable, help, ...) QUANTITY(FORM_NUMBER, name, "N", variable, help, __VA_ARGS__)
#define SIZE(name, variable, help, ...) QUANTITY(FORM_SIZE, name, "SIZE", variable, help, __VA_ARGS__)
#define FRACTION(percentage, ...) \
    ROW(FORM_ANY_FLAG, NAMES(__VA_ARGS__), NULL, NULL, option_fraction, .detail = (percentage), .min = 1)
#define IGNORED(form, ...) ROW(form, NAMES(__VA_ARGS__), NULL, NULL, NULL)
#define REFUSED(feature, form, ...) ROW(form, NAMES(__VA_ARGS__), NULL, NULL, option_refuse, .detail = (feature))
#define LAUNCHER .for_launcher = true
#define TUNING .is_tuning = true

// clang-format off
const Option option_table[] = {
    HEADING("What to run"),
    SEPARATE(NAMES("--class-path", "-classpath", "-cp"), "PATH", "folders, jars and DIR/* joined by ':'",
             option_class_path, LAUNCHER),
    WORD(NAMES("-jar"), "run the Main-Class of a jar", option_jar, LAUNCHER),
    SEPARATE(NAMES("--module", "-m"), "MODULE[/CLASS]", "run a module's main class", option_module, LAUNCHER),
    SEPARATE(NAMES("--source"), "VERSION", "run a source file of any name", option_source, LAUNCHER),
    JOINED(NAMES("-D"), "KEY=VALUE", "set a system property", option_define),
    WORD(NAMES("--enable-preview"), "allow the JDK's preview features", option_set_true,
         .target = &options.enable_preview),
    JOINED(NAMES("-enableassertions", "-ea"), "[:NAME]", "enable assertions; NAME is a class or PACKAGE...",
           option_assertions),
    JOINED(NAMES("-disableassertions", "-da"), "[:NAME]", "disable assertions", option_assertions),
    WORD(NAMES("-enablesystemassertions", "-esa"), "enable the JDK's assertions", option_system_assertions),
    WORD(NAMES("-disablesystemassertions", "-dsa"), "disable the JDK's assertions", option_system_assertions),
    JOINED(NAMES("-Xbootclasspath/a:"), "PATH", "add to the boot loader's path", option_boot_class_path),
    WORD(NAMES("--dry-run"), "load the main class, but do not run it", option_set_true, .target = &launch.dry_run,
         LAUNCHER),

    HEADING("Modules"),
    SEPARATE(NAMES("--module-path", "-p"), "PATH", "where to find modules", option_property,
             .detail = "jdk.module.path"),
    SEPARATE(NAMES("--upgrade-module-path"), "PATH", "modules that replace the JDK's upgradeable ones",
             option_property, .detail = "jdk.module.upgrade.path"),
    SEPARATE(NAMES("--add-modules"), "MODULE,...", "resolve these too", option_numbered_property,
             .detail = "jdk.module.addmods"),
    SEPARATE(NAMES("--limit-modules"), "MODULE,...", "see only these and what they require", option_property,
             .detail = "jdk.module.limitmods"),
    SEPARATE(NAMES("--add-reads"), "MODULE=OTHER", "let a module read another", option_numbered_property,
             .detail = "jdk.module.addreads"),
    SEPARATE(NAMES("--add-exports"), "MODULE/PACKAGE=OTHER", "export a package", option_numbered_property,
             .detail = "jdk.module.addexports"),
    SEPARATE(NAMES("--add-opens"), "MODULE/PACKAGE=OTHER", "open a package to reflection", option_numbered_property,
             .detail = "jdk.module.addopens"),
    SEPARATE(NAMES("--patch-module"), "MODULE=PATH", "add to a module from outside the JDK", option_patch_module,
             .detail = "jdk.module.patch"),
    SEPARATE(NAMES("--enable-native-access"), "MODULE,...", "let these load native code unwarned",
             option_numbered_property, .detail = "jdk.module.enable.native.access"),
    JOINED(NAMES("--illegal-native-access="), "MODE", "allow, warn or deny (JDK 25)", option_property,
           .detail = "jdk.module.illegal.native.access"),
    JOINED(NAMES("--sun-misc-unsafe-memory-access="), "MODE", "allow, warn, debug or deny (JDK 25)", option_property,
           .detail = "sun.misc.unsafe.memory.access"),
    WORD(NAMES("--show-module-resolution"), "trace how modules are resolved", option_property,
         .detail = "jdk.module.showModuleResolution"),
    WORD(NAMES("--validate-modules"), "check the module path and exit", option_validate_modules,
         .detail = "jdk.module.validation", LAUNCHER),
    WORD(NAMES("--list-modules"), "list the modules and exit", option_set_true, .target = &launch.list_modules,
         LAUNCHER),
    SEPARATE(NAMES("--describe-module", "-d"), "MODULE", "describe a module and exit", option_set_text,
             .target = &launch.described_module, LAUNCHER),

    HEADING("Memory (a SIZE may end in k, m or g)"),
    JOINED(NAMES("-Xms"), "SIZE", "initial heap size", option_set_number, .target = &options.gc.initial_heap_size),
    JOINED(NAMES("-Xmx"), "SIZE", "largest heap size", option_set_number, .target = &options.gc.max_heap_size,
           .min = 1),
    JOINED(NAMES("-Xmn"), "SIZE", "size of the young generation", option_young_size, .min = 1,
           TUNING, .detail = "NewSize"),
    JOINED(NAMES("-Xss"), "SIZE", "size of each thread's Java stack", option_stack_size),
    SIZE("InitialHeapSize", options.gc.initial_heap_size, "as -Xms"),
    SIZE("MaxHeapSize", options.gc.max_heap_size, "as -Xmx", .min = 1),
    ROW(FORM_TEXT, NAMES("InitialRAMPercentage"), "PERCENT", "as -Xms, in parts of the machine's memory",
        option_percentage, .target = &parser_settings.initial_ram_percentage),
    ROW(FORM_TEXT, NAMES("MaxRAMPercentage"), "PERCENT", "as -Xmx, in parts of the machine's memory",
        option_percentage, .target = &parser_settings.max_ram_percentage),
    ROW(FORM_TEXT, NAMES("MinRAMPercentage"), "PERCENT", "the same, on a machine with under 250m",
        option_percentage, .target = &parser_settings.min_ram_percentage),
    SIZE("MaxRAM", parser_settings.max_ram, "take the machine to have this much memory"),
    SIZE("NewSize", options.gc.new_size, "initial size of the young generation", TUNING),
    SIZE("MaxNewSize", options.gc.max_new_size, "largest size of the young generation", TUNING),
    ROW(FORM_KILOBYTES, NAMES("ThreadStackSize"), "KILOBYTES", "as -Xss", option_stack_size,
        .target = &options.thread_stack_size),
    SIZE("MaxDirectMemorySize", parser_settings.max_direct_memory_size, "limit of all direct buffers",
         .max = INT64_MAX),
    SIZE("MaxMetaspaceSize", options.max_metaspace_size, "limit of the classes' metadata", .min = 1),
    SIZE("MaxPermSize", options.max_metaspace_size, "the old name of MaxMetaspaceSize", .min = 1),
    BOOLEAN("ClassUnloading", options.class_unloading, "free the classes that nothing reaches"),
    WORD(NAMES("-Xnoclassgc", "-noclassgc"), "as -XX:-ClassUnloading", option_set_false,
         .target = &options.class_unloading),
    ROW(FORM_BOOLEAN, NAMES("UseCompressedOops"), NULL, "keep references in 32 bits", option_compressed_oops,
        .target = &options.gc.use_compressed_oops),

    // The parser and the help add a flag Use<name>GC for each of gc_collectors.
    HEADING("Collecting"),
    NUMBER("NewRatio", options.gc.new_ratio, "old generation's size over the young's", .min = 1, .max = INT32_MAX,
           TUNING),
    NUMBER("SurvivorRatio", options.gc.survivor_ratio, "eden's size over a survivor space's", .min = 1,
           .max = INT32_MAX, TUNING),
    NUMBER("MaxTenuringThreshold", options.gc.max_tenuring_threshold, "collections before promotion", .max = 16,
           TUNING),
    SIZE("PretenureSizeThreshold", options.gc.pretenure_size_threshold, "larger objects start in the old generation",
         TUNING),
    NUMBER("ParallelGCThreads", options.gc.parallel_gc_threads, "workers that share a pause", .max = 256, TUNING),
    NUMBER("ConcGCThreads", options.gc.conc_gc_threads, "ZGC, Shenandoah: workers that run beside the program",
           .max = 256, TUNING),
    BOOLEAN("UseParallelOldGC", options.gc.use_parallel_old_gc, "Parallel: share the full collection too", TUNING),
    BOOLEAN("UseParNewGC", options.gc.use_par_new_gc, "CMS: share the young collection", TUNING),
    NUMBER("CMSInitiatingOccupancyFraction", options.gc.cms_initiating_occupancy_fraction,
           "CMS: percent of the old generation that starts a cycle", .max = 100, TUNING),
    SIZE("G1HeapRegionSize", options.gc.region_size, "G1: from 1m to 32m", TUNING),
    NUMBER("MaxGCPauseMillis", options.gc.max_gc_pause_millis, "G1: the goal for a pause", .min = 1,
           .max = INT32_MAX - 1, TUNING),
    NUMBER("GCPauseIntervalMillis", options.gc.gc_pause_interval_millis, "G1: at most one such pause in this time",
           .max = INT32_MAX, TUNING),
    NUMBER("InitiatingHeapOccupancyPercent", options.gc.initiating_heap_occupancy_percent,
           "G1: old percent of the heap that starts a cycle", .max = 100, TUNING),
    JOINED(NAMES("-Xgc:"), "singlecon", "mark-sweep, with concurrent marking and sweeping", option_jrockit_collector),
    BOOLEAN("CollectCycles", options.gc.collect_cycles, "RefCount: free cycles too, by tracing now and then", TUNING),
    NUMBER("SoftRefLRUPolicyMSPerMB", options.gc.soft_ref_lru_policy_ms_per_mb,
           "life of an unused soft reference for each free MB", .max = INT32_MAX),
    BOOLEAN("DisableExplicitGC", options.disable_explicit_gc, "ignore System.gc()"),
    BOOLEAN("VerifyBeforeGC", options.gc.verify_before_gc, "check the heap before each collection"),
    BOOLEAN("VerifyAfterGC", options.gc.verify_after_gc, "check the heap after each collection"),
    BOOLEAN("UseWriteBarrier", options.gc.use_write_barrier, "off, stop at the first object that would be lost"),
    NUMBER("GCStressInterval", options.gc.stress_interval, "collect at every Nth allocation"),
    BOOLEAN("GCStressConcurrent", options.gc.stress_concurrent, "run concurrent cycles back to back", TUNING),

    HEADING("The JDK's tools"),
    BOOLEAN("UsePerfData", options.tools.has_counters, "keep the file that jps and jstat read"),
    BOOLEAN("PerfDisableSharedMem", options.tools.counters_are_private, "as -XX:-UsePerfData"),
    BOOLEAN("DisableAttachMechanism", options.tools.attach_is_disabled, "refuse jcmd, jstack, jmap and the like"),
    BOOLEAN("StartAttachListener", options.tools.listens_from_start, "listen for those before the first asks"),

    HEADING("Recording"),
    ROW(FORM_TEXT, NAMES("RecordHeap"), "FILE", "record the heap, for gari-lab replay", option_set_text,
        .target = &options.record_heap),
    SIZE("RecordHeapLimit", options.record_heap_limit, "the size at which the recording stops", .min = 4 * KB,
         .max = RECORDING_LARGEST),

    HEADING("At the first OutOfMemoryError"),
    BOOLEAN("ExplainOutOfMemory", options.explain_out_of_memory, "say what fills the heap, and what keeps it"),
    BOOLEAN("HeapDumpOnOutOfMemoryError", options.heap_dump_on_out_of_memory, "write the heap to an HPROF file"),
    ROW(FORM_TEXT, NAMES("HeapDumpPath"), "PATH", "that file, or its folder", option_set_optional_text,
        .target = &options.heap_dump_path),
    BOOLEAN("ExitOnOutOfMemoryError", options.exit_on_out_of_memory, "end the process with status 3"),
    BOOLEAN("CrashOnOutOfMemoryError", options.crash_on_out_of_memory, "abort the process"),
    ROW(FORM_TEXT, NAMES("OnOutOfMemoryError"), "COMMAND", "run that in a shell; %p is the process id",
        option_commands, .target = &options.on_out_of_memory),

    HEADING("Running"),
    JOINED(NAMES("-Xverify"), ":all|remote|none", "which classes to verify", option_verify),
    WORD(NAMES("-noverify"), NULL, option_verify, .detail = ":none"),
    BOOLEAN("BytecodeVerificationRemote", options.verify_bytecode, "verify classes from outside the JDK"),
    BOOLEAN("BytecodeVerificationLocal", options.verify_jdk_bytecode, "verify the JDK's classes"),
    BOOLEAN("OptimizeBytecode", options.optimize_bytecode, "fold bytecodes together, and inline small methods"),
    BOOLEAN("LinkCallSitesInVM", options.link_call_sites_in_vm, "link lambdas and the like without method handles"),
    BOOLEAN("ShowCodeDetailsInExceptionMessages", options.show_null_details, "say which value was null"),
    NUMBER("MaxJavaStackTraceDepth", options.max_java_stack_trace_depth, "most frames in a stack trace; 0 for all",
           .max = INT32_MAX / 2),
    ROW(FORM_NUMBER, NAMES("ActiveProcessorCount"), "N", "take the machine to have this many processors",
        option_processor_count, .target = &processors_declared, .max = INT32_MAX),
    BOOLEAN("MaxFDLimit", launch.raise_open_file_limit, "raise the limit on open files as far as is allowed"),
    BOOLEAN("ManagementServer", options.management_agent, "start the JMX agent, as any -Dcom.sun.management.* does"),
    BOOLEAN("UseContainerSupport", container_support, "heed a container's limits on memory and processors"),
    ROW(FORM_NUMBER, NAMES("AutoBoxCacheMax"), "N", "Integer.valueOf shares its boxes up to this value",
        option_number_property, .detail = "java.lang.Integer.IntegerCache.high", .max = INT32_MAX),
    WORD(NAMES("-Xrs"), "leave SIGHUP, SIGINT, SIGQUIT and SIGTERM to the system", option_set_true,
         .target = &options.reduce_signal_usage),
    BOOLEAN("ReduceSignalUsage", options.reduce_signal_usage, "as -Xrs"),
    ROW(FORM_ANY_FLAG, NAMES("VMOptionsFile"), "FILE", "read more of the VM's options from that file",
        option_options_file),
    BOOLEAN("IgnoreUnrecognizedVMOptions", parser_settings.ignore_unrecognized, "pass over unknown options"),

    HEADING("Information"),
    JOINED(NAMES("-Xlog"), "[:OPTIONS]", "choose what to log; -Xlog:help explains", option_log),
    JOINED(NAMES("-verbose"), ":gc|class", "as -Xlog:gc or -Xlog:class+load", option_verbose),
    JOINED(NAMES("-Xloggc:"), "FILE", "as -Xlog:gc:file=FILE", option_set_text,
           .target = &parser_settings.gc_log_file),
    BOOLEAN("UseLegacyGCLogging", options.gc.use_legacy_gc_logging, "-verbose:gc prints JDK 6's lines"),
    BOOLEAN("PrintGC", parser_settings.print_gc, "as -Xlog:gc"),
    BOOLEAN("PrintGCDetails", parser_settings.print_gc_details, "as -Xlog:gc*"),
    ROW(FORM_TEXT, NAMES("TraceBytecodes"), "CLASS.METHOD", "print each bytecode as it runs; * is a wildcard",
        option_method_patterns, .target = &options.trace_bytecodes),
    ROW(FORM_TEXT, NAMES("PrintTranslation"), "CLASS.METHOD", "at exit, print bytecode beside register form",
        option_method_patterns, .target = &options.print_translation),
    BOOLEAN("PrintFlagsFinal", launch.print_flags, "print the flags once the VM has started"),
    JOINED(NAMES("-XshowSettings"), "[:KIND]", "print settings: properties, vm, locale", option_show_settings,
           LAUNCHER),
    WORD(NAMES("--version", "-version"), "print the version and exit", option_version, LAUNCHER),
    WORD(NAMES("--show-version", "-showversion"), "print the version and go on", option_show_version, LAUNCHER),
    WORD(NAMES("--help", "-help", "-h", "-?"), "print this help and exit", option_help, LAUNCHER),
    WORD(NAMES("--help-extra", "-X"), NULL, option_help, LAUNCHER),

    // Older spellings that `java` still takes.
    JOINED(NAMES("-ms"), "SIZE", NULL, option_set_number, .target = &options.gc.initial_heap_size),
    JOINED(NAMES("-mx"), "SIZE", NULL, option_set_number, .target = &options.gc.max_heap_size, .min = 1),
    JOINED(NAMES("-ss"), "SIZE", NULL, option_stack_size),
    WORD(NAMES("-verbosegc"), NULL, option_set_true, .target = &parser_settings.print_gc),
    WORD(NAMES("-verify", "-Xfuture"), NULL, option_verify, .detail = ":all"),
    WORD(NAMES("-verifyremote"), NULL, option_verify, .detail = ":remote"),
    WORD(NAMES("--full-version", "-fullversion", "-Xinternalversion"), NULL, option_version, LAUNCHER),
    FRACTION("InitialRAMPercentage", "InitialRAMFraction"),
    FRACTION("MaxRAMPercentage", "MaxRAMFraction", "DefaultMaxRAMFraction"),
    FRACTION("MinRAMPercentage", "MinRAMFraction"),

    // These choose or tune parts of HotSpot that gari does not have, and do not change what a program computes.
    IGNORED(FORM_WORD, "-Xint", "-Xmixed", "-Xcomp", "-Xbatch", "-client", "-server", "-Xdiag", "-Xdebug", "-debug",
            "-Xnoagent", "-Xcheck:jni", "--finalization=enabled", "-Xshare:auto", "-Xshare:on", "-Xshare:off",
            "-Xprof", "-noasyncgc", "-cs", "-checksource"),
    IGNORED(FORM_JOINED, "--illegal-access=", "-Xmaxjitcodesize"),
    ROW(FORM_ANY_FLAG, hotspot_inner_flags, NULL, NULL, NULL),
    // A user may be waiting for the effect of these, so each gives a warning.
    ROW(FORM_ANY_FLAG, hotspot_collector_flags, NULL, NULL, NULL, TUNING),
    JOINED(NAMES("-Xminf"), NULL, NULL, NULL, TUNING, .detail = "MinHeapFreeRatio"),
    JOINED(NAMES("-Xmaxf"), NULL, NULL, NULL, TUNING, .detail = "MaxHeapFreeRatio"),
    ROW(FORM_ANY_FLAG, hotspot_visible_flags, NULL, NULL, option_pass_over),

    REFUSED("Java agents", FORM_JOINED, "-javaagent:"),
    REFUSED("native agents, debuggers and JVMTI", FORM_JOINED, "-agentlib:", "-agentpath:", "-Xrun"),
    REFUSED("the Java Flight Recorder (JFR)", FORM_ANY_FLAG, "StartFlightRecording"),
    REFUSED("writing a class-data archive", FORM_WORD, "-Xshare:dump"),
    REFUSED("writing or printing a class-data archive", FORM_ANY_FLAG, "DumpSharedSpaces", "PrintSharedArchiveAndExit"),
    REFUSED("that list of flags (-XX:+PrintFlagsFinal gives one)", FORM_ANY_FLAG, "PrintFlagsInitial",
            "PrintFlagsRanges"),
    REFUSED("a heap in a file", FORM_ANY_FLAG, "AllocateHeapAt"),
    REFUSED("running a command after a crash", FORM_ANY_FLAG, "OnError"),
    REFUSED("HotSpot's file of flags (an @FILE does the same)", FORM_ANY_FLAG, "Flags"),
    ROW(FORM_ANY_FLAG, NAMES("PrintGCTimeStamps", "PrintGCDateStamps", "PrintHeapAtGC", "PrintTenuringDistribution",
        "PrintGCApplicationStoppedTime", "PrintGCApplicationConcurrentTime", "PrintGCCause", "PrintReferenceGC",
        "PrintAdaptiveSizePolicy", "PrintPromotionFailure", "UseGCLogFileRotation", "NumberOfGCLogFiles",
        "GCLogFileSize"), NULL, NULL, option_old_log_flag),
    REFUSED("turning finalization off", FORM_WORD, "--finalization=disabled"),
    REFUSED("replacing the boot class path (-Xbootclasspath/a: adds to it)", FORM_JOINED, "-Xbootclasspath:",
            "-Xbootclasspath/p:"),
    REFUSED("splash screens", FORM_JOINED, "-splash:"),
};
// clang-format on

const size_t option_count = COUNT_OF(option_table);
