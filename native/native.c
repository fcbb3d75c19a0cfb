// Puts together what native/ gives the VM.
#include "native/native.h"

#include "native/intrinsics/intrinsics.h"
#include "native/intrinsics/libraries.h"
#include "native/jni/bridge.h"
#include "native/jni/functions.h"
#include "native/jvm/libraries.h"

static void start(UNUSED Thread *thread) {
    jni_fill_table();
    libjava_load();
}

const NativeInterface native_interface = {
    .jni_functions = &jni_table,
    .start = start,
    .call = bridge_call,
    .finish_call = bridge_finish_call,
    .prepare_class = libraries_load_for,
    .find_intrinsic = intrinsics_find,
};
