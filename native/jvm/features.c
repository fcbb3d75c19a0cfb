// The JDK asks which optional features its VM has, and does without those that are denied here.
#include "native/builtins.h"
#include "native/jni/jni_env.h"
#include "support/container.h"
#include "vm/objects/exceptions.h"
#include "vm/options/flags.h"
#include "vm/options/options.h"

JNIEXPORT jboolean JVM_IsPreviewEnabled(void) { return options.enable_preview; }
JNIEXPORT jboolean JVM_IsFinalizationEnabled(UNUSED JNIEnv *env) { return true; }

// Compare-and-swap on eight bytes.
JNIEXPORT jboolean JVM_SupportsCX8(void) { return true; }

JNIEXPORT jboolean JVM_IsForeignLinkerSupported(void) { return true; }
JNIEXPORT jboolean JVM_IsStaticallyLinked(void) { return false; }
JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void) { return !flag_was_given("EnableDynamicAgentLoading"); }

// ---- The metrics of containers. ----

JNIEXPORT jboolean JVM_IsUseContainerSupport(void) { return container_support; }

JNIEXPORT jboolean JVM_IsContainerized(void) {
    return container_memory() != CONTAINER_NO_LIMIT || container_processors() != CONTAINER_NO_LIMIT;
}

// ---- Class data sharing: no archive is read or written, so each class initializes itself. ----

JNIEXPORT jboolean JVM_IsSharingEnabled(UNUSED JNIEnv *env) { return false; }
JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(UNUSED JNIEnv *env) { return false; }
JNIEXPORT jboolean JVM_IsDumpingClassList(UNUSED JNIEnv *env) { return false; }
JNIEXPORT jint JVM_GetCDSConfigStatus(void) { return 0; }
JNIEXPORT jboolean JVM_NeedsClassInitBarrierForCDS(UNUSED JNIEnv *env, UNUSED jclass class) { return false; }

// The order of Set.of and Map.of follows from this seed, or from the clock if it is 0.
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) { return options.gc.is_repeatable ? (jlong)HASH_MULTIPLIER : 0; }
JNIEXPORT void JVM_InitializeFromArchive(UNUSED JNIEnv *env, UNUSED jclass class) {}

// ---- VectorSupport. With no vector instructions to offer, the Vector API computes lane by lane in Java. ----

static jint max_lane_count(UNUSED JNIEnv *env, UNUSED jclass class, UNUSED jclass element) { return -1; }
static jstring cpu_features(JNIEnv *env, UNUSED jclass class) { return (*env)->NewStringUTF(env, ""); }

// ---- registerNatives. Built-in methods are found without it; an unsupported feature is stopped at it. ----

static jint register_nothing(UNUSED JNIEnv *env, UNUSED jclass class) { return 0; }

static void refuse_incubating_linker(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    throw_unsupported(thread, "The incubating foreign linker of JDK 17");
}

static void refuse_flight_recorder(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    throw_unsupported(thread, "The flight recorder (JFR)");
}

const Builtin feature_builtins[] = {
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", NULL, max_lane_count},
    {"jdk/internal/vm/vector/VectorSupport", "getCPUFeatures", NULL, cpu_features},

    {"java/lang/invoke/MethodHandleNatives", "registerNatives", NULL, register_nothing},
    {"jdk/internal/foreign/abi/NativeEntryPoint", "registerNatives", NULL, register_nothing},
    {"jdk/internal/foreign/abi/UpcallLinker", "registerNatives", NULL, register_nothing},
    {"jdk/internal/foreign/abi/UpcallStubs", "registerNatives", NULL, register_nothing},
    {"jdk/internal/misc/ScopedMemoryAccess", "registerNatives", NULL, register_nothing},
    {"jdk/internal/misc/Unsafe", "registerNatives", NULL, register_nothing},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", NULL, register_nothing},

    {"jdk/internal/foreign/abi/ProgrammableInvoker", "registerNatives", NULL, refuse_incubating_linker},
    {"jdk/internal/foreign/abi/ProgrammableUpcallHandler", "registerNatives", NULL, refuse_incubating_linker},
    {"jdk/internal/invoke/NativeEntryPoint", "registerNatives", NULL, refuse_incubating_linker},
    {"jdk/jfr/internal/JVM", "registerNatives", NULL, refuse_flight_recorder},
    {0},
};
