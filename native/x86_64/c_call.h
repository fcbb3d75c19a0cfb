// Calling a C function whose signature is known only at run time.
//
// Any call is a row of words, which support/cpu.h draws.
// A function ignores the registers and the stack that it does not expect. So one C call that passes the whole row fits
// every function, and takes a few nanoseconds. libffi, which works out each argument's place anew at each call, takes
// fifty. It serves the calls that have a long stack part or a rare kind of result, and the calls from C to Java.
#pragma once

#include <ffi.h>

#include "support/base.h"
#include "support/cpu.h"

enum { C_DIRECT_STACK_WORDS = 10 };

// A narrow value lies in the low bits.
typedef union {
    uint64_t bits;
    double real;
} CWord;

// A function leaves its result in two registers at most.
typedef enum { C_INTEGER_AND_VECTOR, C_TWO_INTEGERS, C_TWO_VECTORS } CResultRegisters;

typedef struct {
    CWord words[2];
} CResult;

// How many words of each part a function takes. A zeroed one takes none.
typedef struct {
    uint8_t integers, vectors, stack_words;
    uint8_t result_registers; // A CResultRegisters.
    ffi_cif cif;
} CSignature;

// Adds a parameter, and returns its word.
unsigned c_signature_add(CSignature *signature, bool is_real);

// Add a parameter whose place is given: a register by its number in the processor's manual, or an offset on the stack.
// The first returns C_MOST_WORDS for a register that carries no parameter.
unsigned c_signature_add_register(CSignature *signature, bool is_vector, unsigned number);
unsigned c_signature_add_stack(CSignature *signature, unsigned offset);

// Completes the signature. It keeps `types`, which has room for c_signature_length.
size_t c_signature_length(const CSignature *signature);
void c_signature_finish(CSignature *signature, ffi_type **types);

// The word of libffi's argument number `position`.
unsigned c_signature_word(const CSignature *signature, unsigned position);

// Which word of a CResult has a result that takes one register.
static inline unsigned c_result_word(bool is_real) { return is_real; }

CResult c_call_through_libffi(const CSignature *signature, void *function, CWord *words);

// The words that the signature does not use may have any value.
ALWAYS_INLINE CResult c_call(const CSignature *signature, void *function, CWord *words) {
    typedef struct {
        uint64_t rax;
        double xmm0;
    } Registers;
    typedef struct {
        CWord words[C_DIRECT_STACK_WORDS];
    } Stack;
    // It is variadic, so that the compiler puts the number of vector registers where a variadic function looks for it.
    Registers (*any)(uint64_t, ...) = function;
    const CWord *v = words + C_INTEGER_WORDS;
#define INTEGERS words[0].bits, words[1].bits, words[2].bits, words[3].bits, words[4].bits, words[5].bits
#define VECTORS v[0].real, v[1].real, v[2].real, v[3].real, v[4].real, v[5].real, v[6].real, v[7].real
    if (UNLIKELY(signature->result_registers != C_INTEGER_AND_VECTOR || signature->stack_words > C_DIRECT_STACK_WORDS))
        return c_call_through_libffi(signature, function, words);
    // NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the function does not look at the words that were never set.
    Registers result = signature->stack_words ? any(INTEGERS, VECTORS, *(const Stack *)(words + C_FIRST_STACK_WORD))
                       : signature->vectors   ? any(INTEGERS, VECTORS)
                                              : any(INTEGERS);
    // NOLINTEND(clang-analyzer-core.CallAndMessage)
#undef INTEGERS
#undef VECTORS
    return (CResult){{{.bits = result.rax}, {.real = result.xmm0}}};
}
