// What differs between JDK 17, 21 and 25. Other code asks for the difference by name, never for the version.
#pragma once

#include "support/base.h"

// How LauncherHelper tells which main method it chose.
typedef enum { MAIN_ALWAYS_CLASSIC, MAIN_IN_TYPE_BITS, MAIN_IN_TWO_FLAGS } MainReport;

typedef struct {
    int version;
    uint16_t class_file_version;
    int32_t jni_version;
    MainReport main_report;
    bool has_source_launcher;      // Source files are run by SourceLauncher, which wants sun.java.launcher.mode.
    bool thread_has_holder;        // A Thread's status, priority, daemon flag and stack size are in its `holder`.
    bool monitors_unmount;         // A virtual thread that holds or awaits a monitor gives up its carrier.
    bool sleep_takes_nanos;        // JVM_Sleep's argument is in nanoseconds, not milliseconds.
    bool find_native_takes_class;  // ClassLoader.findNative has four parameters, not two.
    bool trace_from_throwable;     // JVM_InitStackTraceElementArray gets the throwable, not its backtrace and depth.
    bool walk_takes_continuation;  // JVM_CallStackWalk gets a scope and a continuation.
    bool walk_counts_frames;       // The walker has an int mode, exchanges counts of frames, and fills ClassFrameInfo.
    bool link_takes_pool_index;    // linkCallSite and linkDynamicConstant get the constant pool index.
    bool lambda_names_are_counted; // Host$$Lambda$1, not Host$$Lambda.
    bool records_use_objects;      // A record's toString reaches its components through Objects.toString.
    bool reflection_counts_arguments; // Method.invoke's complaint about the number of arguments gives both numbers.
    bool reflection_names_receiver;   // Its complaint about the receiver names both classes.
} JdkTraits;

// Those of the JDK in use, once the launcher has found it.
extern const JdkTraits *jdk;

// NULL for a version that gari does not support.
const JdkTraits *jdk_traits(int version);
