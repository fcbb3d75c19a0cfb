// Where the arguments and the result of a foreign function go.
//
// The JDK's Linker does most of its work in Java. It knows the C calling convention, takes each struct apart into the
// words that travel in registers or on the stack, and turns segments into addresses. What is left for the VM is a
// method type of ints, longs, floats and doubles, and for each of them a VMStorage, which names its place.
#pragma once

#include "native/x86_64/c_call.h"
#include "support/symbol.h"
#include "vm/natives.h"

typedef struct {
    char type;
    bool has_buffer;
    struct {
        uint8_t word, offset; // In a CResult, and in the buffer.
    } registers[2];
} ResultLayout;

typedef struct {
    uint16_t parameter_count;
    ResultLayout result;
    CSignature signature;
    NativeParameter parameters[UINT8_MAX];
    ffi_type *types[C_MOST_WORDS];
} Layout;

// The last two are arrays of VMStorage. It reaches no safepoint.
void layout_read(Thread *thread, Layout *layout, Symbol descriptor, Handle parameters, Handle results);
