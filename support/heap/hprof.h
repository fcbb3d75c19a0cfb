// The HPROF format of heap dumps. Numbers are big-endian, and ids have the size that the header gives.
//
//     file      "JAVA PROFILE 1.0.2" 0 | id size (32) | time (64) | records
//     record    tag (8) | microseconds (32) | length (32) | body
//
// Strings, classes and stack traces come first. The heap follows in segments, each a row of entries that have a tag but
// no length.
#pragma once

#include "support/base.h"

#define HPROF_MAGIC "JAVA PROFILE "

typedef enum {
    HPROF_STRING = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_HEAP_DUMP = 0x0C, // The whole heap in one record, as version 1.0.1 has it.
    HPROF_SEGMENT = 0x1C,
    HPROF_END = 0x2C,
} HprofRecord;

typedef enum {
    HPROF_ROOT_JNI_GLOBAL = 0x01,
    HPROF_ROOT_JNI_LOCAL = 0x02,
    HPROF_ROOT_JAVA_FRAME = 0x03,
    HPROF_ROOT_NATIVE_STACK = 0x04,
    HPROF_ROOT_STICKY_CLASS = 0x05,
    HPROF_ROOT_THREAD_BLOCK = 0x06,
    HPROF_ROOT_MONITOR = 0x07,
    HPROF_ROOT_THREAD = 0x08,
    HPROF_CLASS = 0x20,
    HPROF_INSTANCE = 0x21,
    HPROF_OBJECT_ARRAY = 0x22,
    HPROF_PRIMITIVE_ARRAY = 0x23,
    HPROF_ROOT_UNKNOWN = 0xFF,
} HprofEntry;

// The descriptor of each type of value, at the index that is its code.
#define HPROF_TYPES "??L?ZCFDBSIJ"
enum { HPROF_OBJECT = 2, HPROF_CHAR = 5, HPROF_TYPE_LIMIT = sizeof HPROF_TYPES - 1 };

// 0 for a code that is no type.
static inline size_t hprof_value_size(uint64_t type, size_t id_size) {
    static const uint8_t sizes[HPROF_TYPE_LIMIT] = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};
    return type == HPROF_OBJECT ? id_size : type < HPROF_TYPE_LIMIT ? sizes[type] : 0;
}

// gari records two things for which the format has no place as strings with ids that no address can have, so that other
// readers pass them over. One says how wide references were. The others describe the variable behind each frame root:
// the first such root has HPROF_FIRST_VARIABLE_ID, and so on.
#define HPROF_LAYOUT_ID ((uint64_t)1 << 62)
#define HPROF_FIRST_VARIABLE_ID (HPROF_LAYOUT_ID + 1)
#define HPROF_LAYOUT_NARROW "gari: 4-byte references"
#define HPROF_LAYOUT_WIDE "gari: 8-byte references"
