// java.lang.ref: the referent, and the list of References that the collector has cleared.
#include "vm/objects/references.h"

#include "native/jni/jni_env.h"
#include "vm/jdk/known.h"
#include "vm/objects/objects.h"

static HeapSlot *referent_slot(jobject reference) {
    return object_slot(handle_get(reference), known_field.Reference_referent);
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM(env);
    return access_peek_referent(referent_slot(reference)) == handle_get(object);
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

// A concurrent collector may have found the referent dead and not yet cleared it. A store's barrier would revive it.
JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    HeapSlot *slot = referent_slot(reference);
    if (access_peek_referent(slot)) access_store(slot, NULL);
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return references_are_pending();
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    references_wait_for_pending(thread);
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return references_take_pending(thread);
}

// This feeds HotSpot's statistics on finalizers, which gari does not keep.
JNIEXPORT void JVM_ReportFinalizationComplete(UNUSED JNIEnv *env, UNUSED jobject finalized) {}
