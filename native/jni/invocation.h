// The end of the VM, as native code sees it.
#pragma once

#include <jni.h>

#include "vm/vm.h"

// Does vm_destroy. From then on no thread is attached, and none can attach.
void jni_destroy_vm(Thread *thread);

extern JavaVM java_vm;
