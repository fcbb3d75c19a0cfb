// The JNI function table. Each family of functions has a file, which puts them into the table at start-up.
//
// A jobject is a Handle, a jmethodID a Method *, and a jfieldID a Field *.
#pragma once

#include "native/jni/locals.h"

typedef struct JNINativeInterface_ JniFunctions;

// JDK 17's jni.h ends at GetModule, yet gari built with it must serve later JDKs. So their functions go by number.
enum { JNI_GET_MODULE = 233, JNI_IS_VIRTUAL_THREAD, JNI_GET_STRING_UTF_LENGTH_AS_LONG, JNI_FUNCTION_COUNT };
_Static_assert(offsetof(JniFunctions, GetModule) == JNI_GET_MODULE * sizeof(void *), "jni.h numbers them differently");

typedef union {
    JniFunctions named;
    void *numbered[JNI_FUNCTION_COUNT];
} JniTable;

extern JniTable jni_table;

void jni_fill_table(void);

void jni_add_arrays(JniFunctions *table);
void jni_add_buffers(JniFunctions *table);
void jni_add_calls(JniFunctions *table);
void jni_add_classes(JniFunctions *table);
void jni_add_critical(JniFunctions *table);
void jni_add_exceptions(JniFunctions *table);
void jni_add_fields(JniFunctions *table);
void jni_add_invocation(JniFunctions *table);
void jni_add_natives(JniFunctions *table);
void jni_add_objects(JniTable *table);
void jni_add_strings(JniTable *table);

// X(the name in JNI's functions, C type, type, member of jvalue)
#define JNI_PRIMITIVES(X)        \
    X(Boolean, jboolean, 'Z', z) \
    X(Byte, jbyte, 'B', b)       \
    X(Char, jchar, 'C', c)       \
    X(Short, jshort, 'S', s)     \
    X(Int, jint, 'I', i)         \
    X(Long, jlong, 'J', j)       \
    X(Float, jfloat, 'F', f)     \
    X(Double, jdouble, 'D', d)

#define JNI_TYPES(X) JNI_PRIMITIVES(X) X(Object, jobject, 'L', l)

// Only the member of `value` that `type` names need be set. A reference comes out raw.
static inline Slot slot_of_jvalue(char type, jvalue value) {
    switch (type) {
    case 'Z': return (Slot){.i = value.z != 0};
    case 'B': return (Slot){.i = value.b};
    case 'C': return (Slot){.i = value.c};
    case 'S': return (Slot){.i = value.s};
    case 'I': return (Slot){.i = value.i};
    case 'J': return (Slot){.i = value.j};
    case 'F': return slot_of_float(value.f);
    case 'D': return (Slot){.d = value.d};
    case 'L': return (Slot){.ref = handle_get(value.l)};
    default: return (Slot){0};
    }
}

// On a little-endian processor, each member of a jvalue lies over the bits of the slot that hold its value.
static inline jvalue jvalue_of_primitive(Slot slot) { return (jvalue){.j = slot.i}; }

// Memory for a copy that native code is given, to be freed. Throws OutOfMemoryError if there is none.
void *jni_allocate_copy(Thread *thread, size_t size);

// Whether the JDK in use knows this version of JNI.
bool jni_version_is_supported(jint version);
