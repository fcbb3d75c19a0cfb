// The JDK asks which optional features its VM has, and does without those that are denied here.
#include "native/jni/jni_env.h"
#include "support/container.h"
#include "vm/options/options.h"

JNIEXPORT jboolean JVM_IsPreviewEnabled(void) { return options.enable_preview; }
JNIEXPORT jboolean JVM_IsFinalizationEnabled(UNUSED JNIEnv *env) { return true; }

// Compare-and-swap on eight bytes.
JNIEXPORT jboolean JVM_SupportsCX8(void) { return true; }

JNIEXPORT jboolean JVM_IsContinuationsSupported(void) { return false; }
JNIEXPORT jboolean JVM_IsForeignLinkerSupported(void) { return false; }
JNIEXPORT jboolean JVM_IsStaticallyLinked(void) { return false; }
JNIEXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void) { return false; }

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
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) { return 0; }
JNIEXPORT jboolean JVM_NeedsClassInitBarrierForCDS(UNUSED JNIEnv *env, UNUSED jclass class) { return false; }
JNIEXPORT void JVM_InitializeFromArchive(UNUSED JNIEnv *env, UNUSED jclass class) {}
