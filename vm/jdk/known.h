// The JDK's classes and fields that the VM itself uses on hot paths.
#pragma once

#include "vm/types.h"

// These are loaded, in this order, before any Java code runs.
// clang-format off
#define KNOWN_CLASSES(X) \
    X(Object, "java/lang/Object") \
    X(Class, "java/lang/Class") \
    X(Cloneable, "java/lang/Cloneable") \
    X(Serializable, "java/io/Serializable") \
    X(String, "java/lang/String") \
    X(ClassLoader, "java/lang/ClassLoader") \
    X(Module, "java/lang/Module") \
    X(Thread, "java/lang/Thread") \
    X(Throwable, "java/lang/Throwable") \
    X(Reference, "java/lang/ref/Reference") \
    X(SoftReference, "java/lang/ref/SoftReference")

// X(class, its name, field, descriptor). With a descriptor, the VM adds the field if the class does not declare it.
#define KNOWN_FIELDS(X) \
    X(String, "java/lang/String", value, NULL) \
    X(String, "java/lang/String", coder, NULL) \
    X(String, "java/lang/String", hash, NULL) \
    X(StringBuilder, "java/lang/AbstractStringBuilder", value, NULL) \
    X(StringBuilder, "java/lang/AbstractStringBuilder", coder, NULL) \
    X(StringBuilder, "java/lang/AbstractStringBuilder", count, NULL) \
    X(Class, "java/lang/Class", vmClass, "J") \
    X(Class, "java/lang/Class", vmConstants, "[Ljava/lang/Object;") \
    X(Class, "java/lang/Class", vmArrayClass, "Ljava/lang/Class;") \
    X(Class, "java/lang/Class", classLoader, NULL) \
    X(Class, "java/lang/Class", module, NULL) \
    X(Class, "java/lang/Class", componentType, NULL) \
    X(Class, "java/lang/Class", classData, NULL) \
    X(Class, "java/lang/Class", protectionDomain, "Ljava/lang/Object;") \
    X(Class, "java/lang/Class", signers, "Ljava/lang/Object;") \
    X(Class, "java/lang/Class", modifiers, "C") \
    X(Class, "java/lang/Class", primitive, "Z") \
    X(ClassLoader, "java/lang/ClassLoader", vmLoader, "J") \
    X(ClassLoader, "java/lang/ClassLoader", vmKept, "[Ljava/lang/Object;") \
    X(ClassLoader, "java/lang/ClassLoader", unnamedModule, NULL) \
    X(Module, "java/lang/Module", vmModule, "J") \
    X(Thread, "java/lang/Thread", eetop, NULL) \
    X(Thread, "java/lang/Thread", interrupted, NULL) \
    X(Thread, "java/lang/Thread", name, NULL) \
    X(VirtualThread, "java/lang/VirtualThread", state, NULL) \
    X(VirtualThread, "java/lang/VirtualThread", cont, NULL) \
    X(VirtualThread, "java/lang/VirtualThread", carrierThread, NULL) \
    X(VirtualThread, "java/lang/VirtualThread", vmToolState, "J") \
    X(Continuation, "jdk/internal/vm/Continuation", vmFrames, "[Ljava/lang/Object;") \
    X(Continuation, "jdk/internal/vm/Continuation", vmWaiter, "J") \
    X(Throwable, "java/lang/Throwable", backtrace, NULL) \
    X(Throwable, "java/lang/Throwable", vmLoaders, "Ljava/lang/Object;") \
    X(Throwable, "java/lang/Throwable", depth, NULL) \
    X(Throwable, "java/lang/Throwable", stackTrace, NULL) \
    X(Reference, "java/lang/ref/Reference", referent, NULL) \
    X(Reference, "java/lang/ref/Reference", next, NULL) \
    X(Reference, "java/lang/ref/Reference", discovered, NULL) \
    X(SoftReference, "java/lang/ref/SoftReference", timestamp, NULL) \
    X(SoftReference, "java/lang/ref/SoftReference", clock, NULL) \
    X(Buffer, "java/nio/Buffer", address, NULL) \
    X(Buffer, "java/nio/Buffer", position, NULL) \
    X(Buffer, "java/nio/Buffer", limit, NULL) \
    X(Buffer, "java/nio/Buffer", segment, NULL) \
    X(ByteBuffer, "java/nio/ByteBuffer", bigEndian, NULL) \
    X(MethodHandle, "java/lang/invoke/MethodHandle", form, NULL) \
    X(NativeEntryPoint, "jdk/internal/foreign/abi/NativeEntryPoint", downcallStubAddress, NULL) \
    X(LambdaForm, "java/lang/invoke/LambdaForm", vmentry, NULL) \
    X(MemberName, "java/lang/invoke/MemberName", vmTarget, "J") \
    X(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName", vmTarget, "J") \
    X(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName", vmholder, "Ljava/lang/Class;")
// clang-format on

typedef struct {
#define X(Name, name) Class *Name;
    KNOWN_CLASSES(X)
#undef X
} KnownClasses;

// Offsets, each set when its class is loaded. vmClass, vmLoader, vmModule and eetop hold the VM's record for the
// object; vmTarget holds the Method, or the Field, that a resolved member stands for. A Continuation has its frozen
// stack, and its place in a monitor's queue; a VirtualThread what a Thread record has in `tool_state`. The other vm
// fields keep classes from being unloaded: see vm/classes/unloading.h.
typedef struct {
#define X(Name, class_name, field, descriptor) uint32_t Name##_##field;
    KNOWN_FIELDS(X)
#undef X
} KnownFields;

extern KnownClasses known_class;
extern KnownFields known_field;

typedef struct {
    const char *class_name, *name, *descriptor;
    uint32_t *offset;
} KnownField;

// The rows for one class of the boot loader.
const KnownField *known_fields_of(const char *class_name, size_t *count);
