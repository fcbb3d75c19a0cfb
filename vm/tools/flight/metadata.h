// The types of a flight recording. A file describes its own, so a reader needs to know none of them beforehand. The
// names are HotSpot's, because tools look for those.
#pragma once

#include "support/base.h"

// X(NAME, name, fields). A field is NAME:TYPE. In front of its type, * means a key into a pool of constants and [ an
// array. Behind it, @ gives the unit: a moment, a span, or bytes. Whoever writes a value keeps to this order.
// clang-format off
#define VALUE_TYPES(X) \
    X(BOOLEAN, "boolean", "") X(INT, "int", "") X(LONG, "long", "") X(STRING, "java.lang.String", "") \
    X(THREAD, "java.lang.Thread", \
      "osName:String osThreadId:long javaName:String javaThreadId:long group:*ThreadGroup virtual:boolean") \
    X(GROUP, "jdk.types.ThreadGroup", "parent:*ThreadGroup name:String") \
    X(CLASS, "java.lang.Class", "classLoader:*ClassLoader name:String modifiers:int hidden:boolean") \
    X(LOADER, "jdk.types.ClassLoader", "type:*Class name:String") \
    X(METHOD, "jdk.types.Method", "type:*Class name:String descriptor:String modifiers:int hidden:boolean") \
    X(FRAME_TYPE, "jdk.types.FrameType", "description:String") \
    X(FRAME, "jdk.types.StackFrame", "method:*Method lineNumber:int bytecodeIndex:int type:*FrameType") \
    X(TRACE, "jdk.types.StackTrace", "truncated:boolean frames:[StackFrame") \
    X(SPACE, "jdk.types.VirtualSpace", "committedSize:long@bytes reservedSize:long@bytes")

#define START "startTime:long@moment "
#define SPAN START "duration:long@span eventThread:*Thread "
#define EVENT_TYPES(X) \
    X(EXECUTION_SAMPLE, "jdk.ExecutionSample", START "sampledThread:*Thread stackTrace:*StackTrace state:String") \
    X(ALLOCATION_SAMPLE, "jdk.ObjectAllocationSample", \
      START "eventThread:*Thread stackTrace:*StackTrace objectClass:*Class weight:long@bytes") \
    X(MONITOR_ENTER, "jdk.JavaMonitorEnter", SPAN "stackTrace:*StackTrace monitorClass:*Class address:long@address") \
    X(MONITOR_WAIT, "jdk.JavaMonitorWait", \
      SPAN "stackTrace:*StackTrace monitorClass:*Class timeout:long@span timedOut:boolean address:long@address") \
    X(PARK, "jdk.ThreadPark", SPAN "stackTrace:*StackTrace parkedClass:*Class timeout:long@span address:long@address") \
    X(SLEEP, "jdk.ThreadSleep", SPAN "stackTrace:*StackTrace time:long@span") \
    X(COLLECTION, "jdk.GarbageCollection", \
      SPAN "gcId:int name:String cause:String sumOfPauses:long@span longestPause:long@span") \
    X(YOUNG_COLLECTION, "jdk.YoungGarbageCollection", SPAN "gcId:int") \
    X(OLD_COLLECTION, "jdk.OldGarbageCollection", SPAN "gcId:int") \
    X(PAUSE, "jdk.GCPhasePause", SPAN "gcId:int name:String") \
    X(HEAP_SUMMARY, "jdk.GCHeapSummary", START "gcId:int when:String heapSpace:VirtualSpace heapUsed:long@bytes") \
    X(COMPILATION, "jdk.Compilation", \
      SPAN "compileId:int compiler:String method:*Method compileLevel:int succeded:boolean isOsr:boolean " \
      "codeSize:long@bytes") \
    X(DEOPTIMIZATION, "jdk.Deoptimization", \
      START "eventThread:*Thread stackTrace:*StackTrace compileId:int compiler:String method:*Method lineNumber:int " \
      "bci:int reason:String") \
    X(VM_INFORMATION, "jdk.JVMInformation", \
      START "jvmName:String jvmVersion:String jvmArguments:String jvmFlags:String javaArguments:String " \
      "jvmStartTime:long@date pid:long")
// clang-format on

// The format fixes the first two numbers.
typedef enum {
    FLIGHT_METADATA,
    FLIGHT_CONSTANTS,
#define X(NAME, ...) FLIGHT_##NAME,
    VALUE_TYPES(X) EVENT_TYPES(X)
#undef X
        FLIGHT_TYPE_LIMIT
} FlightType;

// ---- The encoding. ----

typedef VECTOR(uint8_t) Buffer;

// Seven bits in each byte, the lowest first; the top bit says that more follow. A ninth byte has eight.
void put_number(Buffer *buffer, int64_t number);
void put_bytes(Buffer *buffer, const void *bytes, size_t count);

// NULL is a null string.
void put_text(Buffer *buffer, const char *text);

// The body of the event that describes all the types.
const Buffer *metadata_bytes(void);
