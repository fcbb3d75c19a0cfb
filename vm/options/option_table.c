// The options, their defaults and their help. A flag has HotSpot's name wherever HotSpot has such a flag.
#include "vm/options/option_table.h"

Options options = {
    .gc = GC_DEFAULT_OPTIONS,
    .thread_stack_size = 1 * MB,
    .max_metaspace_size = SIZE_MAX,
    .verify_bytecode = true,
    .show_null_details = true,
    .optimize_bytecode = true,
    .link_call_sites_in_vm = true,
    .max_java_stack_trace_depth = 1024,
};
Launch launch = {.mode = LAUNCH_CLASS};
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
#define BOOLEAN(name, variable, help) \
    ROW(FORM_BOOLEAN, NAMES(name), NULL, help, option_set_boolean, .target = &(variable))
#define QUANTITY(form, name, value_name, variable, help, ...) \
    ROW(form, NAMES(name), value_name, help, option_set_number, .target = &(variable), __VA_ARGS__)
#define NUMBER(name, variable, help, ...) QUANTITY(FORM_NUMBER, name, "N", variable, help, __VA_ARGS__)
#define SIZE(name, variable, help, ...) QUANTITY(FORM_SIZE, name, "SIZE", variable, help, __VA_ARGS__)
#define IGNORED(form, ...) ROW(form, NAMES(__VA_ARGS__), NULL, NULL, NULL)
#define REFUSED(feature, form, ...) ROW(form, NAMES(__VA_ARGS__), NULL, NULL, option_refuse, .detail = (feature))
#define LAUNCHER .for_launcher = true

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
    WORD(NAMES("--list-modules"), "list the modules and exit", option_set_true, .target = &launch.list_modules,
         LAUNCHER),
    SEPARATE(NAMES("--describe-module", "-d"), "MODULE", "describe a module and exit", option_set_text,
             .target = &launch.described_module, LAUNCHER),

    HEADING("Memory (a SIZE may end in k, m or g)"),
    JOINED(NAMES("-Xms"), "SIZE", "initial heap size", option_set_number, .target = &options.gc.initial_heap_size),
    JOINED(NAMES("-Xmx"), "SIZE", "largest heap size", option_set_number, .target = &options.gc.max_heap_size,
           .min = 1),
    JOINED(NAMES("-Xmn"), "SIZE", "size of the young generation", option_young_size, .min = 1),
    JOINED(NAMES("-Xss"), "SIZE", "size of each thread's Java stack", option_stack_size),
    SIZE("InitialHeapSize", options.gc.initial_heap_size, "as -Xms"),
    SIZE("MaxHeapSize", options.gc.max_heap_size, "as -Xmx", .min = 1),
    ROW(FORM_TEXT, NAMES("InitialRAMPercentage"), "PERCENT", "as -Xms, in parts of the machine's memory",
        option_percentage, .target = &parser_settings.initial_ram_percentage),
    ROW(FORM_TEXT, NAMES("MaxRAMPercentage"), "PERCENT", "as -Xmx, in parts of the machine's memory",
        option_percentage, .target = &parser_settings.max_ram_percentage),
    SIZE("MaxRAM", parser_settings.max_ram, "take the machine to have this much memory"),
    SIZE("NewSize", options.gc.new_size, "initial size of the young generation"),
    SIZE("MaxNewSize", options.gc.max_new_size, "largest size of the young generation"),
    ROW(FORM_KILOBYTES, NAMES("ThreadStackSize"), "KILOBYTES", "as -Xss", option_stack_size,
        .target = &options.thread_stack_size),
    SIZE("MaxDirectMemorySize", parser_settings.max_direct_memory_size, "limit of all direct buffers",
         .max = INT64_MAX),
    SIZE("MaxMetaspaceSize", options.max_metaspace_size, "limit of the classes' metadata", .min = 1),
    SIZE("MaxPermSize", options.max_metaspace_size, "the old name of MaxMetaspaceSize", .min = 1),
    BOOLEAN("UseCompressedOops", options.gc.use_compressed_oops, "keep references in 32 bits"),

    // The parser and the help add a flag Use<name>GC for each of gc_collectors.
    HEADING("Collecting"),
    NUMBER("NewRatio", options.gc.new_ratio, "old generation's size over the young's", .min = 1, .max = INT32_MAX),
    NUMBER("SurvivorRatio", options.gc.survivor_ratio, "eden's size over a survivor space's", .min = 1,
           .max = INT32_MAX),
    NUMBER("MaxTenuringThreshold", options.gc.max_tenuring_threshold, "collections before promotion", .max = 16),
    SIZE("PretenureSizeThreshold", options.gc.pretenure_size_threshold, "larger objects start in the old generation"),
    NUMBER("SoftRefLRUPolicyMSPerMB", options.gc.soft_ref_lru_policy_ms_per_mb,
           "life of an unused soft reference for each free MB", .max = INT32_MAX),
    BOOLEAN("DisableExplicitGC", options.disable_explicit_gc, "ignore System.gc()"),
    BOOLEAN("VerifyBeforeGC", options.gc.verify_before_gc, "check the heap before each collection"),
    BOOLEAN("VerifyAfterGC", options.gc.verify_after_gc, "check the heap after each collection"),
    NUMBER("GCStressInterval", options.gc.stress_interval, "collect at every Nth allocation"),

    HEADING("At the first OutOfMemoryError"),
    BOOLEAN("ExplainOutOfMemory", options.explain_out_of_memory, "say what fills the heap, and what keeps it"),
    BOOLEAN("HeapDumpOnOutOfMemoryError", options.heap_dump_on_out_of_memory, "write the heap to an HPROF file"),
    ROW(FORM_TEXT, NAMES("HeapDumpPath"), "PATH", "that file, or its folder", option_set_text,
        .target = &options.heap_dump_path),
    BOOLEAN("ExitOnOutOfMemoryError", options.exit_on_out_of_memory, "end the process with status 3"),

    HEADING("Running"),
    JOINED(NAMES("-Xverify"), ":all|remote|none", "which classes to verify", option_verify),
    WORD(NAMES("-noverify"), NULL, option_verify),
    BOOLEAN("BytecodeVerificationRemote", options.verify_bytecode, "verify classes from outside the JDK"),
    BOOLEAN("BytecodeVerificationLocal", options.verify_jdk_bytecode, "verify the JDK's classes"),
    BOOLEAN("OptimizeBytecode", options.optimize_bytecode, "fold bytecodes together, and inline small methods"),
    BOOLEAN("LinkCallSitesInVM", options.link_call_sites_in_vm, "link lambdas and the like without method handles"),
    BOOLEAN("ShowCodeDetailsInExceptionMessages", options.show_null_details, "say which value was null"),
    NUMBER("MaxJavaStackTraceDepth", options.max_java_stack_trace_depth, "most frames in a stack trace; 0 for all",
           .max = INT32_MAX / 2),
    NUMBER("ActiveProcessorCount", options.active_processor_count, "the number of processors to report",
           .max = INT32_MAX),
    ROW(FORM_TEXT, NAMES("AutoBoxCacheMax"), "N", "Integer.valueOf shares its boxes up to this value",
        option_property, .detail = "java.lang.Integer.IntegerCache.high"),
    WORD(NAMES("-Xrs"), "leave SIGHUP, SIGINT, SIGQUIT and SIGTERM to the system", option_set_true,
         .target = &options.reduce_signal_usage),
    BOOLEAN("IgnoreUnrecognizedVMOptions", parser_settings.ignore_unrecognized, "pass over unknown options"),

    HEADING("Information"),
    JOINED(NAMES("-Xlog"), "[:OPTIONS]", "choose what to log; -Xlog:help explains", option_log),
    JOINED(NAMES("-verbose"), ":gc|class", "as -Xlog:gc or -Xlog:class+load", option_verbose),
    JOINED(NAMES("-Xloggc:"), "FILE", "as -Xlog:gc:file=FILE", option_set_text,
           .target = &parser_settings.gc_log_file),
    BOOLEAN("PrintGC", parser_settings.print_gc, "as -Xlog:gc"),
    BOOLEAN("PrintGCDetails", parser_settings.print_gc_details, "as -Xlog:gc*"),
    BOOLEAN("PrintFlagsFinal", launch.print_flags, "print the flags once the VM has started"),
    JOINED(NAMES("-XshowSettings"), "[:KIND]", "print settings: properties, vm, locale", option_show_settings,
           LAUNCHER),
    WORD(NAMES("--version", "-version"), "print the version and exit", option_version, LAUNCHER),
    WORD(NAMES("--show-version", "-showversion"), "print the version and go on", option_show_version, LAUNCHER),
    WORD(NAMES("--help", "-help", "-h", "-?"), "print this help and exit", option_help, LAUNCHER),
    WORD(NAMES("--help-extra", "-X"), NULL, option_help, LAUNCHER),

    // These choose or tune parts of HotSpot that gari does not have, and do not change what a program computes.
    IGNORED(FORM_WORD, "-Xint", "-Xmixed", "-Xcomp", "-Xbatch", "-client", "-server", "-Xdiag", "-Xdebug",
            "-Xcheck:jni", "--finalization=enabled", "-Xshare:auto", "-Xshare:on", "-Xshare:off"),
    IGNORED(FORM_JOINED, "--illegal-access="),
    IGNORED(FORM_ANY_FLAG, "UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions", "UsePerfData",
            "PerfDisableSharedMem", "DisableAttachMechanism", "EnableDynamicAgentLoading", "NativeMemoryTracking",
            "ErrorFile", "CreateCoredumpOnCrash", "UseBiasedLocking", "UseThreadPriorities", "ThreadPriorityPolicy",
            "UseContainerSupport", "GuaranteedSafepointInterval", "EnableJVMCI", "UseJVMCICompiler"),
    IGNORED(FORM_ANY_FLAG, "MetaspaceSize", "PermSize", "CompressedClassSpaceSize", "UseCompressedClassPointers",
            "UseCompactObjectHeaders", "StringTableSize", "UseStringDeduplication", "AlwaysPreTouch",
            "UseLargePages", "LargePageSizeInBytes", "UseTransparentHugePages", "UseNUMA", "UseCondCardMark",
            "MinRAMPercentage", "ParallelRefProcEnabled", "UseGCOverheadLimit"),
    IGNORED(FORM_ANY_FLAG, "TieredCompilation", "TieredStopAtLevel", "BackgroundCompilation", "CICompilerCount",
            "CompileThreshold", "CompileThresholdScaling", "CompileCommand", "CompileCommandFile", "CompileOnly",
            "CompilationMode", "UseCompiler", "UseOnStackReplacement", "DontCompileHugeMethods", "PrintCompilation",
            "PrintInlining", "Inline", "MaxInlineSize", "MaxInlineLevel", "FreqInlineSize", "InlineSmallCode",
            "MaxTrivialSize", "DoEscapeAnalysis", "EliminateAllocations", "EliminateLocks", "EliminateAutoBox",
            "OptimizeStringConcat", "OmitStackTraceInFastThrow", "UseSuperWord", "UseAVX", "UseSSE",
            "LoopUnrollLimit", "UseCountedLoopSafepoints", "TypeProfileLevel", "TypeProfileWidth",
            "DebugNonSafepoints", "PreserveFramePointer", "ReservedCodeCacheSize", "InitialCodeCacheSize",
            "SegmentedCodeCache", "UseCodeCacheFlushing", "NonNMethodCodeHeapSize", "ProfiledCodeHeapSize",
            "NonProfiledCodeHeapSize"),
    IGNORED(FORM_ANY_FLAG, "SharedArchiveFile", "SharedClassListFile", "ArchiveClassesAtExit",
            "AutoCreateSharedArchive", "UseSharedSpaces", "VerifySharedSpaces", "AOTCache", "AOTMode",
            "AOTClassLinking"),

    REFUSED("Java agents", FORM_JOINED, "-javaagent:"),
    REFUSED("native agents, debuggers and JVMTI", FORM_JOINED, "-agentlib:", "-agentpath:", "-Xrun"),
    REFUSED("the Java Flight Recorder (JFR)", FORM_ANY_FLAG, "StartFlightRecording", "FlightRecorder",
            "FlightRecorderOptions"),
    REFUSED("writing a class-data archive", FORM_WORD, "-Xshare:dump"),
    REFUSED("running a command after an error", FORM_ANY_FLAG, "OnError", "OnOutOfMemoryError"),
    REFUSED("a core dump at an OutOfMemoryError (-XX:+ExitOnOutOfMemoryError ends the process)", FORM_ANY_FLAG,
            "CrashOnOutOfMemoryError"),
    REFUSED("HotSpot's files of options (an @FILE does the same)", FORM_ANY_FLAG, "Flags", "VMOptionsFile"),
    REFUSED("JDK 8's flags for the GC log (-Xlog:gc*:file=FILE:time replaces them)", FORM_ANY_FLAG,
            "PrintGCTimeStamps", "PrintGCDateStamps", "PrintHeapAtGC", "PrintTenuringDistribution",
            "PrintGCApplicationStoppedTime", "UseGCLogFileRotation", "NumberOfGCLogFiles", "GCLogFileSize"),
    REFUSED("turning finalization off", FORM_WORD, "--finalization=disabled"),
    REFUSED("replacing the boot class path (-Xbootclasspath/a: adds to it)", FORM_JOINED, "-Xbootclasspath:",
            "-Xbootclasspath/p:"),
    REFUSED("splash screens", FORM_JOINED, "-splash:"),
    ROW(FORM_ANY_FLAG, NAMES("UseSerialGC", "UseEpsilonGC", "UseParallelGC", "UseConcMarkSweepGC", "UseG1GC",
        "UseShenandoahGC", "UseZGC"), NULL, NULL, option_collector),
};
// clang-format on

const size_t option_count = COUNT_OF(option_table);
