// Starting and ending the virtual machine.
#pragma once

typedef struct Thread Thread;
typedef struct NativeInterface NativeInterface;

// Boots the JDK as `options` says, and makes the caller its main thread. Failure ends the process with a message.
// The thread is returned in native state, as JNI code expects it.
Thread *vm_create(const NativeInterface *natives);

// Ends the main thread, reporting its pending exception as uncaught; waits for the last non-daemon thread; and runs
// the shutdown hooks. The thread is in native state.
void vm_destroy(Thread *thread);

// Ends the process at once, as Runtime.halt does.
_Noreturn void vm_halt(int status);
